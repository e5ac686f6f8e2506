// One run of one section of a script, with one combination's values.
#pragma once

#include "base/hash.h"
#include "launch/combinations.h"
#include "launch/placement.h"
#include "launch/report.h"

// Where a pointer, a texture or a tensor map has to be put, once the device can give its bytes.
typedef struct Link {
    size_t at;
    const Operand *operand;
    size_t offset; // of a pointer, in bytes from the start of the whole buffer
} Link;
typedef VEC(Link) Links;

// What a whole buffer holds at one point of the script, and which launches changed it.
typedef struct BufferState {
    char *copy;            // a guard, the contents, and a guard
    unsigned version;      // counts the times that `copy` was read from the device
    bool stale;            // a kernel has taken it since then
    bool is_unsent;        // the host has changed `copy` since it was last written to the device
    bool is_unhashed;      // `contents` is older than the copy
    bool has_new_guards;   // they were read from the device, and have not been checked
    const Directive *user; // the last launch that took it
    const char *taken_as;  // that launch's parameter type, if it is not the buffer's
    // For a buffer that is watched:
    Hash contents;
    VEC(const Directive *) changers; // the launches after which the contents differed
} BufferState;

// The dense copy of a part that is spread over its whole buffer.
typedef struct Gathered {
    char *bytes;
    unsigned version; // of the whole buffer, plus one
} Gathered;

typedef struct Buffer {
    const BufferPlan *plan;
    BufferView view;     // no name until its directive has run; its bytes are not kept here
    Placement placement; // of its scalars or structs in the whole buffer
    ImageShape image;
    RuntimeMemory *memory; // NULL until a launch needs it
    Gathered now, first;

    // For a whole buffer.
    bool is_declared;
    const Type *type;   // as it lies in memory
    size_t size, guard; // in bytes
    BufferState state;
    bool is_pinned;      // a check that was put off needs `state.copy` as it is
    const char *initial; // if something asks for it
    Links links;
    uint64_t address;    // if it is addressed
    RuntimeEvent *event; // the last launch's, where queues are used
    int queue;
} Buffer;

// A launch's kernel and sizes. Each is zero until it is known.
typedef struct Geometry {
    const Directive *directive;
    const char *name;
    KernelInfo info;
    Dispatch dispatch;
    size_t sub_group;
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

// What all the executions of a script share.
typedef struct Sweep {
    Arena *arena; // the report's
    const LaunchScript *script;
    const Combinations *combinations;
    bool device_failed;             // so no other combination is tried
    bool has_card;                  // the runtime has been called since it last gave the card back
    size_t reserved;                // bytes of the host's memory
    const Combination **last_users; // of each build
    size_t saved;                   // failures whose buffers were written
    Map goldens;                    // from a path to the Str that --update-golden will write there
    Map inputs;                     // the files that declarations have read
} Sweep;

typedef struct Execution {
    Scope scope; // first, so that its callbacks can find the execution
    Arena arena;
    Sweep *sweep;
    Runtime *runtime;
    LaunchReport *report;
    const Combination *combination;
    const Section *section;
    const Directive *directive; // the current one
    Buffer *buffers;
    size_t host_bytes;  // the total size of the buffers
    Geometry *geometry; // what `launch.NAME` refers to, or NULL
    const Directive *last_launch;
    bool uses_queues;
    bool is_open;       // the device is ready for this execution
    bool device_failed; // a runtime call failed, so no more are made
    PoisonRecord *poison;
    // After a mismatch, for --save-buffers.
    size_t failed_buffer;
    const char *wanted; // in that buffer's shape, or NULL
} Execution;

// Notes how a call of the runtime ended. True if it went well.
bool execution_call(Execution *execution, Ending ending);
// Ends the execution as unsupported, and returns false.
bool execution_skip(Execution *execution, const char *format, ...) PRINTF_LIKE(2, 3);
// Makes this the current directive, for messages too.
void execution_enter(Execution *execution, const Directive *directive);

// Call it before any call that needs the device.
bool execution_open(Execution *execution);
// Frees what the execution has on the device.
void execution_close(Execution *execution);
// Whether the card should go to another test during this many nanoseconds of work on the host.
bool execution_is_long(const Execution *execution, double nanoseconds);
// Lets another test have the card. It does nothing between the first launch and the closing.
void execution_give_back(Execution *execution);
// Waits until the machine can hold buffers of this size, with what checking them takes.
bool execution_reserve(Execution *execution, size_t bytes);

// The whole buffer that this one is, or is a part of.
static inline Buffer *execution_root(const Execution *execution, size_t place) {
    return &execution->buffers[execution->section->buffers.items[place]->root];
}
