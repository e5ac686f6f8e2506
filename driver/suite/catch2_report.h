// The files in which Catch2 says how a case went.
//
// Its XML, JSON and JUnit reporters are of no use here, since they change the test. They point
// std::cout and std::cerr at buffers that a crash loses, and that exit() frees and then flushes. A
// forked child's exit(1) then becomes a signal, in which WEXITSTATUS finds a 0.
#pragma once

#include "suite/case_report.h"

// Version 3: `text` is from its automake reporter, a line for each case, and `details` from its
// console reporter.
CaseReport catch2_report_read(Arena *arena, const char *name, Str text, Str details);
// Version 2, which has only one reporter at a time and no automake one: `text` is from its console
// reporter, with durations. That version is closed, so the format is too.
CaseReport catch2_report_read_version_2(Arena *arena, const char *name, Str text, Str details);
