// The process in which vendors' libraries run, so that their crashes and hangs cost one test.
#pragma once

#include "base/arena.h"

// Answers the questions of worker/questions.h until the socket closes.
void worker_serve(Arena *arena, int socket);
