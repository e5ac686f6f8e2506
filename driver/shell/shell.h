// Runs a test's commands, in the internal shell or an external one. All of shell/ runs in a slot's
// process, except the parser, which planning uses too, and shell/tools.c.
#pragma once

#include "shell/shell_job.h"

// The caller must be a subreaper with no other children: every descendant is ended on return.
ShellResult shell_run(Arena *arena, const ShellJob *job);

// The same a step at a time, for a caller that picks the pipelines. All of them run in one shell.
// `steps` lists in order those that may be asked for, since an external shell's script holds them.
Shell *shell_begin(Arena *arena, const ShellJob *job, PipelineList steps);
// Gives the pipeline's status. `status` is that of the one before it in the line, or 0.
int shell_step(Shell *shell, const CommandLine *line, const Pipeline *pipeline, int status);
// Whether something other than a status has ended the script.
bool shell_has_ended(const Shell *shell);
// Ends the script with this ending, replacing any earlier one except an interruption.
void shell_end(Shell *shell, Ending ending, int line, const char *reason);
// Explains a failure of that line, should the script end with one.
void shell_note_missing_header(Shell *shell, const char *reason, int line);
// Adds text to the log, after the output of the last pipeline.
void shell_note(Shell *shell, Str text);
// `status` is that of the last line.
ShellResult shell_finish(Shell *shell, int status);
