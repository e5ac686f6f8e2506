// A test's own program under the sanitizer. gpulit stands on both sides of the tool:
//
//     gpulit --sanitized BACKEND CHECKS LOG COMMAND...   collects the tool's log
//         the tool
//             gpulit --sanitized-inside PIPE COMMAND...  tells how the command ended
//
// That is because a tool may exit with 0 after the command has crashed, and may start its log anew
// for each context that the command makes.
#pragma once

#include "model/sanitize.h"

#define SANITIZED_COMMAND "--sanitized"
#define SANITIZED_INSIDE_COMMAND "--sanitized-inside"

// In the slot: the words that go in front of the command. The tool's reports are added to `log`.
Words sanitized_program_prefix(Arena *arena, const char *backend, Sanitize checks, const char *log);
// The file that says why, if the tool did not run a command to its end. `not` would hide a status.
const char *sanitized_program_failure_file(Arena *arena, const char *log);

// The two processes. Each ends as the command did.
int sanitized_program_main(Arena *arena, Words args);
int sanitized_program_inside_main(Arena *arena, Words args);
