// The %{launch} nodes of one attempt, in the slot's process. One that the internal shell starts
// itself is a builtin, and uses the workers. Any other gets a process and a channel of its own.
#pragma once

#include "shell/shell.h"
#include "slot/channel.h"
#include "slot/lease.h"

// What has become of one node so far.
typedef struct LaunchState {
    LaunchChannel channel; // no path until one is needed
    int begun, ended;      // processes that have reported there
    // How it last ended.
    Ending ending;
    int line;
    const char *save_folder; // for --save-buffers, or NULL
    const char *reason;
} LaunchState;

typedef struct Launches {
    Lease *lease;
    const Source *source;
    const Device *device; // any twin of the lane, or NULL
    bool may_update;      // its kernels' results may be written to golden files
    Sanitize sanitize;    // the checks of this pass
    LaunchUses uses;
    LaunchState *states; // one for each use
    const Build *build;  // the one being made or run, or NULL

    Words warnings;
    LaunchDetails details;
    SanitizerFindings findings;
    bool retried;        // one of them passed only in a fresh worker
    Suspicion suspicion; // the worst that a channel has reported, until the cards are given back
    int last_run_line;   // of the last launch
    int failed_line;     // of the directive at which that failed, or 0
} Launches;

void launches_begin(Launches *launches, const Tree *tree);
const LaunchState *launches_state(const Launches *launches, const LaunchUse *use);
// Whether any of them has been carried out.
bool launches_any_ran(const Launches *launches);
// Whether its options or its SOURCE name a file in the folder of %t.
bool launches_read_temp(const Launches *launches, const LaunchUse *use);
// Whether the shell is to call launches_builtin for this node.
bool launches_is_builtin(const Launches *launches, const Node *node);
int launches_builtin(Launches *launches, ShellCall *call);
// The command that any other node stands for. It takes the cards, and may end the script.
Words launches_command(Launches *launches, Shell *shell, const Node *node);
// Reads the channels after a pipeline, and ends the script where a builtin would have.
// `failed` is whether any of its commands did.
void launches_collect(Launches *launches, Shell *shell, const Pipeline *pipeline, bool failed);
// Once the script is over.
void launches_end(const Launches *launches);
