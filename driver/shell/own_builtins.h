// The builtins that every suite has. Their ShellCall.context is the Shell.
#pragma once

#include "shell/state.h"

typedef struct OwnBuiltin {
    Builtin is;
    bool alone; // as in lit, it cannot follow `env` or `not --crash`, or be part of a pipeline
    // If set, names a program to run in place of the builtin for these arguments, or returns NULL.
    const char *(*program_for)(Arena *arena, Words argv, const char *cwd);
} OwnBuiltin;

// NULL if there is none of that name.
const OwnBuiltin *own_builtin_find(const char *name, bool piped);

// builtin_state.c
int builtin_cd(ShellCall *call);
int builtin_pushd(ShellCall *call);
int builtin_popd(ShellCall *call);
int builtin_export(ShellCall *call);
int builtin_env(ShellCall *call);
int builtin_umask(ShellCall *call);
int builtin_ulimit(ShellCall *call);

// builtin_files.c
int builtin_mkdir(ShellCall *call);
int builtin_rm(ShellCall *call);
int builtin_cat(ShellCall *call);
const char *builtin_cat_program(Arena *arena, Words argv, const char *cwd);

// builtin_echo.c. In a pipeline lit runs the system's echo, which differs from its own.
int builtin_echo(ShellCall *call);
int builtin_piped_echo(ShellCall *call);

// builtin_split_file.c
int builtin_split_file(ShellCall *call);
// Finds the part of that name, as a view into the text.
bool split_file_find(Str text, Str name, Str *part);
