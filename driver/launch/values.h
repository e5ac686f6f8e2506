// The values that fill a buffer or that it must hold, as bit patterns, a batch at a time.
#pragma once

#include "formula/term.h"
#include "launch/model.h"
#include "launch/npy.h"

// `count` scalars of a buffer, `step` apart.
typedef struct Slice {
    size_t from, step, count;
} Slice;

typedef struct ValueStream {
    Arena arena;
    Scope *scope;
    const Values *values;
    const BufferView *target;
    Slice slice;
    size_t done;
    Term *term;
    NpyArray file;

    // The latest batch.
    size_t count;
    Cell index[MAX_LANES];
    uint64_t bits[MAX_LANES];
} ValueStream;

// Release the stream whether or not this succeeds. Of the target, the bytes are not used.
bool value_stream_init(ValueStream *stream, Scope *scope, const Values *values,
                       const BufferView *target, Slice slice);
// Makes the next batch. Call it while `done` is below the slice's count.
bool value_stream_next(ValueStream *stream);
void value_stream_release(ValueStream *stream);

// Whether the values say outright that a NaN is meant: a list, a file, or an expression that spells
// one. Otherwise a NaN comes out of arithmetic, or out of another buffer.
bool values_spell_nan(const Values *values, const Scope *scope);
