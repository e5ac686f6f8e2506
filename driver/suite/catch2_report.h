// Reads the files in which Catch2 says how a case went. Its XML, JSON and JUnit reporters are not
// used, since they change the test. They redirect std::cout and std::cerr into buffers, which a
// crash loses, and which exit() flushes after freeing them. A forked child's exit(1) then dies by a
// signal, and WEXITSTATUS reads that as 0.
#pragma once

#include "suite/case_report.h"

// Version 3: `text` is from its automake reporter, a line for each case, and `details` from its
// console reporter.
CaseReport catch2_report_read(Arena *arena, const char *name, Str text, Str details);
// Version 2, which has only one reporter at a time and no automake one: `text` is from its console
// reporter, with durations. That version is no longer developed, so the format will not change.
CaseReport catch2_report_read_version_2(Arena *arena, const char *name, Str text, Str details);
