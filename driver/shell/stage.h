// One command of a pipeline, from its words to its result.
#pragma once

#include "shell/prefixes.h"
#include "shell/state.h"
#include "shell/syntax.h"
#include "shell/tap.h"

// Where a command's output goes, if not to a file. These index Stage.streams.
typedef enum Outlet { TO_OUT, TO_ERR, TO_NEXT, OUTLET_COUNT } Outlet;
enum { OUTPUT_COUNT = 2 }; // standard output and standard error

// What one of a command's three descriptors is joined to.
typedef struct Port {
    enum { PORT_CHANNEL, PORT_PREVIOUS, PORT_FILE, PORT_NOTHING } kind;
    Outlet outlet;
    int fd;
} Port;

typedef struct OpenFile {
    const char *name, *path;
    int fd;
    bool written;
    off_t search_from; // where a program's output starts in a plain file; or -1
} OpenFile;

typedef struct Stream {
    int fd; // our end of its pipe, or -1
    Capture capture;
    OutputScan scan;
} Stream;

typedef struct Stage {
    const Command *command;
    Words shown; // every argument, prefixes too
    Words argv;  // without `env`, `not` and the like
    Env env;
    Negations negations;
    bool under_env, piped;
    bool rewritten; // a node has added words
    bool has_input; // from a pipe or a redirection

    const Node *node; // one of its words that stands for a builtin, or NULL
    const Builtin *node_builtin;

    const Builtin *builtin; // NULL if it is a program
    const char *program;
    Words wrapper; // a command that is to start that program, or none
    void *context; // the builtin's

    Port ports[3];
    VEC(OpenFile) files;
    Stream streams[OUTLET_COUNT];
    Tap taps[OUTPUT_COUNT]; // for outputs that must be scanned, but go to a file or a program
    OutputScan filed;       // the scan of what goes to files
    Buf handed;             // its output for the next command, where one of the two is a builtin
    size_t fed;             // how much of that has gone into `feed`
    int feed;               // the pipe from a builtin to a program, or -1
    bool cut_off;           // we closed its pipe, since nothing read it
    Buf problem;            // the shell's own message about it

    enum { STAGE_WAITING, STAGE_RUNNING, STAGE_DONE } state;
    pid_t pid;
    int exit_fd;
    int pause_fd; // borrowed, or -1. When it is readable, the program has paused
    bool paused;
    double ended_at; // when it ended, if a leftover child may hold its pipe open; else 0
    int status;      // its own, or minus a signal
} Stage;

Stage stage_of(const Command *command);
// Expands the words and the nodes. False once the script is stopped.
bool stage_expand(Shell *shell, Arena *arena, Stage *stage);
// Strips the prefixes, and finds the builtin or the program. False once the script is stopped.
bool stage_resolve(Shell *shell, Arena *arena, Stage *stage);
// Sets the ports, and opens the files. False once the script is stopped.
bool stage_redirect(Shell *shell, Arena *arena, Stage *stage, bool last);
void stage_close_files(Stage *stage);
void stage_release(Stage *stage);
