// One run of one section of a script, with one combination's FOR values.
#pragma once

#include "base/hash.h"
#include "launch/combinations.h"
#include "launch/report.h"

typedef struct Buffer {
    BufferView view; // no name until its directive has run
    RuntimeMemory *memory;
    size_t size, guard;    // in bytes
    char *copy;            // a guard, the contents, and a guard
    const char *initial;   // if some expression asks for it
    bool stale;            // a kernel has had it since `copy` was read
    const Directive *user; // the last launch that had it
    RuntimeEvent *event;   // that launch's, where queues are used
    int queue;
    const char *taken_as; // that launch's parameter type, if it is not the buffer's
    // For a buffer that is watched:
    bool is_watched;
    Hash contents;                   // when it was last read
    VEC(const Directive *) changers; // the launches after which those differed
} Buffer;

// A launch's kernel and sizes. Each is zero until it is known.
typedef struct Geometry {
    const Directive *directive;
    const char *name;
    KernelInfo info;
    Dispatch dispatch;
} Geometry;

typedef struct Sighting {
    const Directive *directive;
    const char *buffer;
    PoisonWatch *watch;
} Sighting;

// What the first run of a section leaves for the second. See poison.h.
typedef struct PoisonRecord {
    Arena arena;
    VEC(Sighting) sightings;
    bool confirming;
} PoisonRecord;

typedef struct Execution {
    Scope scope; // first, so that its callbacks can find the execution
    Arena arena;
    Runtime *runtime;
    LaunchReport *report;
    Arena *report_arena;
    const Combinations *combinations;
    const Combination *combination;
    const Section *section;
    const Directive *directive; // the one at work
    Buffer *buffers;
    Geometry *geometry; // what `launch.NAME` refers to, or NULL
    const Directive *last_launch;
    bool uses_queues;
    bool device_failed; // a call of the runtime did, so nothing more is asked of it
    PoisonRecord *poison;
} Execution;

// Notes how a call of the runtime ended. True if it went well.
static inline bool execution_call(Execution *execution, Ending ending) {
    if (ending == ENDED_PASSED)
        return true;
    execution->scope.ending = ending;
    execution->device_failed = true;
    return false;
}

// Makes this the directive at work, for messages too.
static inline void execution_enter(Execution *execution, const Directive *directive) {
    execution->directive = directive;
    execution->scope.loc = execution->runtime->loc = directive->loc;
}
