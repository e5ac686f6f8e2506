// The commands that gpulit derives from a test's own, to list its cases and to run one of them.
#pragma once

#include "plan/phases.h"
#include "slot/case_uses.h"

// The run phase up to the first %{case}, whose output goes to a file. Later commands check a case's
// output, so they are left out, and so are the command's own report options.
Phases case_commands_for_listing(Arena *arena, const Config *config, const Phases *phases,
                                 CaseUses uses, const char *out_file);
// A copy of a pipeline that runs the case only to get its report. It lacks the commands that read
// the output, and the command's own report options. `uses` are all of the test's.
const Pipeline *case_commands_copy(Arena *arena, const Config *config, CaseUses uses,
                                   const Pipeline *pipeline);
// The node that takes the place of this one in such a copy.
Node case_commands_copied_node(Node node);
// The pipeline itself, for a run in which it writes the report.
const Pipeline *case_commands_reporting(Arena *arena, const Config *config, CaseUses uses,
                                        const Pipeline *pipeline);
// The cases of a file run at the same time. So if the run phase sends output to a %t file and later
// names that file, each case gets its own name for it. False if there is no such file.
bool case_commands_own_files(Arena *arena, const Source *source, const Tree *tree,
                             const Phases *phases, RunLines *lines);
