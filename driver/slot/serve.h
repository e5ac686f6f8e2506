// The life of a slot's process: it carries out the coordinator's orders, one at a time.
#pragma once

#include "plan/plan.h"

#include <signal.h>

// Makes a slot end its descendants and itself at once. It also gets this if the coordinator dies.
enum { SLOT_ABORT_SIGNAL = SIGUSR1 };

// For a child that the coordinator has just forked. It exits when the socket closes.
_Noreturn void slot_serve(const Run *run, Jobs jobs, int socket, pid_t coordinator);
