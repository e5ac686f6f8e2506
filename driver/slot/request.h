// What a %{launch} is asked to do.
#pragma once

#include "cache/store.h"
#include "launch/model.h"
#include "model/config.h"
#include "model/result.h"
#include "os/message.h"
#include "plan/mutation.h"

typedef struct LaunchRequest {
    const char *path;    // absolute
    Str text;            // of that file, or nothing to have it read
    Str program;         // for a card check: what is loaded in place of that text, or nothing
    const char *format;  // see Config.launch_format
    const char *source;  // what SOURCE: names, after substitutions; NULL to take it as written
    Words options;       // for the compiler
    Compilers compilers; // see Config.compilers
    ScriptOptions script_options;
    LaunchMutation mutation;
    Env env;
    const char *cwd;
    const Device *device; // any twin of the pool; may be recorded, under MODE_BUILD_ONLY
    const double *deadline;
    Cache *cache;
    const char *scratch; // paths that begin with this are free for a compiler to use
    bool must_check;     // nothing else checks it: there is no `not`, and nothing reads its output
    bool is_strict;
    bool isolate;       // no worker that it gets has served another launch, or will
    bool is_card_check; // one new worker does everything
    bool unguarded;     // so that a sanitizer sees where buffers end
    Sanitize sanitize;  // the checks of one of the sanitizer's passes. It needs a lender
    RunMode mode;
    const char *artifact; // the file that MODE_BUILD_ONLY writes and MODE_RUN_ONLY reads
} LaunchRequest;

// For a launch in another process, which supplies the options, environment, folder, deadline and
// cache itself.
void launcher_put_request(Buf *body, const LaunchRequest *request);
LaunchRequest launcher_take_request(Arena *arena, Message *message);
