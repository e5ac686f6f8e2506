// The frameworks whose cases are tests: Catch2 2 and 3, and GoogleTest.
#pragma once

#include "suite/protocol.h"

// The values of the key `framework`, in the order of Framework.
Words framework_keys(Arena *arena);
// The functions below take any framework but FRAMEWORK_NONE.
const Protocol *framework_protocol(Framework framework);
// A copy of the configuration for running the framework's programs, without the variables that turn
// on the framework's own sharding.
Config *framework_config(Arena *arena, const Config *config);

// Lists the program's cases, each name once. If there are none, `trouble` says why, as in "lists no
// Catch2 cases...".
TestCases framework_list(Arena *arena, const Config *config, CaseProgram program,
                         const char **trouble);
// Reads and removes what a program wrote to CaseProgram.file.
Str framework_take_file(Arena *arena, const char *path);
// The worst of the reports that runs of a case left.
CaseReport framework_read_reports(Arena *arena, const Protocol *protocol, const char *name,
                                  ReportPlace place);
// A new folder for such files, which is removed with the arena. It is in `parent` if that is not
// NULL and can be written, and otherwise among the temporary files. NULL with errno.
const char *framework_make_folder(Arena *arena, const char *parent);
