// The one parser of command lines. For the internal shell, words are read as lit reads them.
#pragma once

#include "script/nodes.h"

typedef struct Word {
    const char *text;    // without its quotes
    const char *pattern; // for glob(3), if it has an unquoted `*` or `?`; else NULL
    Str written;         // as it stands in the line
    Nodes nodes;         // with their offsets in `text`
    bool varies;         // only an external shell knows its value, as with `$n`
} Word;

typedef enum RedirectKind {
    REDIRECT_READ,
    REDIRECT_WRITE,
    REDIRECT_APPEND,
    REDIRECT_UPDATE, // <>
    REDIRECT_COPY,   // the target is a descriptor's number, or `-`
} RedirectKind;

typedef struct Redirect {
    int fd;
    RedirectKind kind;
    Word target;
} Redirect;

typedef struct Command {
    VEC(Word) words; // at least one
    VEC(Redirect) redirects;
} Command;

// The operator in front of a pipeline. All have equal precedence, and group from the left.
typedef enum Joint { JOINT_ALWAYS, JOINT_AND, JOINT_OR } Joint;

typedef struct Pipeline {
    Joint joint;
    VEC(Command) commands;
    Str text;    // as it stands in the line
    Nodes nodes; // with their offsets there
} Pipeline;

typedef struct CommandLine {
    RunLine source;
    VEC(Pipeline) pipelines; // none for an empty line
    // It has `&`, or an external shell's loop, group or the like, and cannot be taken apart. Its
    // one pipeline has all of its text, and the commands that could be made out in it.
    bool is_compound;
    bool substitutes; // it has `$(...)` or a backquote outside quotes
} CommandLine;

// For the internal shell. Warns of text that lit takes literally and a real shell would not. False
// after an error.
bool syntax_parse(Arena *arena, RunLine source, CommandLine *line, Diag *diag);
// For an external shell. It never fails, since that shell judges the syntax: a line that is not
// understood here is marked as compound.
CommandLine syntax_outline(Arena *arena, RunLine source);
// The node, if the word is one and nothing else, and has no quotes. Or NULL.
const Node *syntax_bare_node(const Word *word);
// Whether the pipeline runs, given the status of the last one that did.
bool syntax_reaches(const Pipeline *pipeline, int status);
// For an error message: the name of the shell feature that a command starting with this word uses
// and the internal shell lacks, such as "loops". Or NULL.
const char *syntax_lacking(const char *word);
