// What the shell keeps from one command of a script to the next.
#pragma once

#include "base/capture.h"
#include "shell/output_scan.h"
#include "shell/shell_job.h"

#include <sys/resource.h>
#include <sys/types.h>

typedef struct Limit {
    int resource;
    rlim_t value;
} Limit;

// A file that split-file has written.
typedef struct SplitPart {
    const char *path, *whole; // its own, and that of the file that it was cut from
    Str name;
    int leading_lines; // the empty ones that --leading-lines put before its text
} SplitPart;

struct Shell {
    Arena *arena; // lasts for the script
    const ShellJob *job;
    const CommandLine *line; // the one that is running
    Loc loc;                 // its place
    PipelineList steps;
    struct External *external;   // once an external shell has been started
    struct Listeners *listeners; // once one may be needed
    const char *cwd;
    Words folders; // pushd's
    Env env;
    int umask; // or -1
    VEC(Limit) limits;
    VEC(SplitPart) parts; // these two only under ShellJob.update_tests
    Words failed_diff;    // the arguments of a diff that failed in the latest pipeline

    Capture earlier; // the log of the lines before this one
    Buf log;
    Buf notes;            // text from shell_note that is not in the log yet
    bool stopped;         // nothing more runs, and `result.ending` says why
    const char *marker;   // the first line by which a program skipped itself
    bool met_skip_status; // a command exited with SKIP_USUAL_STATUS, which fails in this suite
    int unchecked_line;   // of a FileCheck whose checks are malformed, or 0
    Lack lack;            // the last missing thing that a failed command has shown
    int lack_line;
    bool lack_ended; // it has ended the script
    ShellResult result;
};

// The status of a command that the shell refuses or cannot find.
enum { STATUS_REFUSED = 127 };

// Ends the script with this ending, whatever `not`, `||` or a pipe would make of it. The first call
// wins.
void shell_stop(Shell *shell, Ending ending);
// Stops the script if its time is up or the run was interrupted. False once it is stopped.
bool shell_goes_on(Shell *shell);
// Call these around work in this process that may block, as on a FIFO, so that the deadline
// interrupts it. The second calls shell_goes_on.
void shell_begin_wait(const Shell *shell);
void shell_end_wait(Shell *shell);
// Kills the descendants that `spare` (or NULL) does not accept, and reports them as left behind.
void shell_sweep(Shell *shell, bool (*spare)(void *context, pid_t child), void *context);
// Stops the script because a command asks for what the shell cannot do. Gives STATUS_REFUSED.
int shell_refuse(Shell *shell, Buf *err, const char *format, ...) PRINTF_LIKE(3, 4);

// The architecture of the test's device, or NULL.
const char *shell_arch(const Shell *shell);
// Keeps the first line by which a program skips itself. It may be NULL.
void shell_note_marker(Shell *shell, const char *marker);
// Notes that something is missing. A compiler that cannot build for the device ends the script. A
// program that cannot start ends it if `insists` is set. Anything else only explains a failure of
// that line.
void shell_note_lack(Shell *shell, Lack lack, int line, bool insists);

// These call the hooks. Without a hook, a node stands for its own key. Each may stop the script.
NodeMeaning shell_meaning_of(Shell *shell, const Node *node);
void shell_reach(Shell *shell, const Node *node);
bool shell_enter(Shell *shell);
void shell_leave(Shell *shell, const Pipeline *pipeline, bool failed);
