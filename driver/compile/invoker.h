// Runs a described compiler's command, through the build cache. Runs in a slot.
#pragma once

#include "compile/recipe.h"

typedef struct Invoker {
    const Recipe *recipe;
    Compilation *compilation;
    const char *folder; // for its files, and with a plain path that is the same in every run
    const char *kernel; // what %{kernel} stands for, or NULL
    struct InvokerTrace *trace;
    bool has_registers; // see DefaultOption
} Invoker;

// Some compilers, such as nvcc, pass their arguments to a shell or split them at commas. True if
// the path has no byte that this would break.
bool invoker_is_plain(const char *path);

// Makes the folder, which invoker_close removes. False after a diagnostic.
bool invoker_open(Invoker *invoker);
void invoker_close(Invoker *invoker);
// Writes a file there, named after its text. NULL after a diagnostic.
const char *invoker_write(const Invoker *invoker, Str text, const char *suffix);
// What its commands have depended on, but for its own files and the source. None if that is not
// known, or if the source is no longer as the build has it.
Inputs invoker_inputs(const Invoker *invoker);

// The command for a source. False after a diagnostic.
bool invoker_command(const Invoker *invoker, const char *source, Words options, Words *argv);
// Runs it, and gives the binary and the log. Ends as Compiler.compile does.
Ending invoker_run(const Invoker *invoker, const char *source, Words options, Program *program);
// Runs the recipe's check on the file of a program. Ends likewise.
Ending invoker_check(const Invoker *invoker, const char *path, Str *log);
// Shows the log, and reports that the compiler cannot be used on this machine. `trouble` says why.
Ending invoker_report_missing(const Invoker *invoker, const char *trouble, Str log);
