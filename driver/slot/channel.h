// How a launch in its own process reports to the slot. Such a launch runs behind another program or
// under an external shell, where its exit status may be lost or inverted.
//
// A channel is a file, since any wrapper lets that through. The slot writes an order into it, and
// each process that the node starts appends one note when it begins and another when it ends.
#pragma once

#include "bundle/bundle_launches.h"
#include "slot/launcher.h"

// `gpulit --launch CHANNEL OPTION...` is that process. See cli/wrapped_launch.c.
#define CHANNEL_COMMAND "--launch"

// What only the command that starts a launch knows.
typedef struct LaunchCall {
    Words options;
    Env env;
    const char *cwd;
} LaunchCall;

typedef struct ChannelOrder {
    LaunchRequest request;
    bool is_wrapped;
    // Under --run-only, the launch's build, and the options that the text gave it.
    BuiltLaunch built;
    Words options;
} ChannelOrder;

typedef struct ChannelNote {
    bool ended;
    LaunchCall call;     // if it has begun
    LaunchReport report; // if it has ended
    Str evidence;        // likewise; see cache/evidence.h
} ChannelNote;
typedef VEC(ChannelNote) ChannelNotes;

typedef struct LaunchChannel {
    const char *path;
    size_t taken; // how many bytes have been read
} LaunchChannel;

// In the slot's process. The file is removed when the arena is released.
bool channel_open(Arena *arena, const char *folder, const ChannelOrder *order,
                  LaunchChannel *channel, Diag *diag);
// The notes that have come since the last call.
bool channel_take_notes(Arena *arena, LaunchChannel *channel, ChannelNotes *notes, Diag *diag);

// In the launch's process.
bool channel_read_order(Arena *arena, const char *path, ChannelOrder *order, Diag *diag);
bool channel_add_note(const char *path, const ChannelNote *note, Diag *diag);
