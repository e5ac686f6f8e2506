// Tells an element that was never written from one that the kernel set to poison's own value. One
// run cannot do that, since a byte has no value to spare. So if a script would pass on an element
// that holds poison, it runs again with another poison. Only an unwritten element holds both.
#pragma once

#include "formula/element.h"

// What one directive has seen of one buffer.
typedef struct PoisonWatch {
    Arena *arena;
    size_t count;         // of the buffer's scalars
    bool confirming;      // this is the second run
    uint8_t *held_poison; // a bit for each scalar that held poison in the first; NULL if none did
    bool was_read;        // an expression read one, first at `read_at`
    size_t read_at;
} PoisonWatch;

// For floating types a signalling NaN, which spreads through arithmetic.
uint64_t poison_bits(Scalar type, bool confirming);
// Whether a scalar that holds poison may be used. The watch is NULL if no kernel has had the
// buffer.
bool poison_excuses(PoisonWatch *watch, size_t index);
