// The Runtime that a script uses in its slot. It passes the calls to the worker that has the
// device. Calls that return nothing are queued until one that returns something, and the card is
// not taken until then.
#pragma once

#include "launch/runtime.h"
#include "os/shared_memory.h"
#include "worker/read_ahead.h"
#include "worker/tenancy.h"

typedef struct Remote {
    Runtime runtime;
    Tenancy tenancy;
    SharedMemory *shared;
    size_t reserved; // bytes of host memory
    Buf calls;       // not sent yet
    bool shares;     // one of those needs the shared memory's descriptor
    bool is_pending; // a queued call, or work on the device, may still fail
    bool is_used;    // a call has been made since the last reset
    bool was_large;  // shared memory has been used since the card was taken
    ReadAhead ahead;
    Arena arena; // released at each reset
    int64_t memory_made, events_made;
    VEC(SharedRegion) regions; // that the worker has mapped
} Remote;

// The loan is prepared, and has no worker yet. Those programs that have no binary are compiled by
// the worker that loads them.
void remote_open(Remote *remote, Loan *loan, const Task *task, const Program *programs);
// Loads the programs, unless they are loaded. If loading failed, now or during one of the script's
// calls, returns how.
Ending remote_load(Remote *remote, const char **reason);
// Unloads the task. `is_sound` means that the card needs no check, and so is given back. Returns
// the programs that may be cached, one for each build, or NULL if none may.
const Program *remote_close(Remote *remote, bool is_sound);
