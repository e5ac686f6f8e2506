// Which of the device's limits a launch exceeds. Drivers say only that some size is invalid.
#pragma once

#include "backend/opencl/opencl_state.h"

// Each gives the cause with the limit, or NULL. The kernel must have its arguments.

// Checks the limits that a driver might not enforce.
const char *opencl_check_launch(Session *session, const Dispatch *dispatch);
// Checks the other limits, after the driver has rejected the launch.
const char *opencl_explain_refusal(Session *session, const Dispatch *dispatch, cl_int status);
