// The environment that confines a program to given devices, so that it sees them first or alone.
#pragma once

#include "model/device.h"

// The NAME=value entries for the devices that a command holds, which are of one back end.
// GPULIT_DEVICE lists their IDs.
Words pin_join(Arena *arena, Devices held);
