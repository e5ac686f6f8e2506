// What the names in an expression mean at one moment of a script.
#pragma once

#include "formula/formula.h"
#include "formula/poison.h"
#include "formula/shape.h"
#include "model/device.h"
#include "model/verdict.h"

// The value of one FOR in one combination.
typedef struct Binding {
    const char *name;
    const char *text; // as the macro has it
    bool is_word;     // a type or a kernel's name, and so not a number
    Number number;
} Binding;
typedef VEC(Binding) Bindings;

// A buffer's contents on the host.
typedef struct BufferView {
    const char *name;
    ElementType type;
    size_t count; // of scalars
    const char *bytes;
    bool poisoned; // it began as `poison`
    uint64_t poison;
    PoisonWatch *watch;
    bool was_given_nan; // its declaration has a NaN that no arithmetic made
    Shape shape;        // of the scalars: a vector's components are one more dimension
} BufferView;

typedef struct Scope Scope;
struct Scope {
    Diag *diag;
    Loc loc;
    Ending ending; // why a step failed; ENDED_PASSED means an error in the script
    const Device *device;
    bool packs_triples; // a vector of three takes the room of three
    Bindings bindings;
    size_t unasked;      // lanes evaluated since `may_go_on` was last asked
    int64_t terms;       // that reductions have computed for this directive
    bool read_given_nan; // set when an expression reads a NaN from such a buffer
    // Both are NULL before there is a device to run on.
    bool (*view)(Scope *, size_t buffer, bool initial, BufferView *view);
    bool (*launch_property)(Scope *, const char *name, int64_t *value);
    // NULL where only the cost of an expression is wanted.
    bool (*size_of)(Scope *, const Formula *formula, size_t *size);
    // Optional. Asked now and then, so that a long computation ends at the test's deadline.
    // It may be asked on any thread, but on one at a time.
    bool (*may_go_on)(Scope *);
    const struct Vectors *vectors; // NULL for the widest that the processor has
};

// Reports a fault of the script at the scope's line, and is false.
#define scope_error(scope, ...) diag_error((scope)->diag, (scope)->loc, __VA_ARGS__)
// The same for a wrong result, which `not` inverts.
#define scope_failure(scope, ...) ((scope)->ending = ENDED_FAILED, scope_error(scope, __VA_ARGS__))

// The ending for a step that has failed.
Ending scope_ending(const Scope *scope);
// Counts lanes of work, and is false if the computation has to stop.
bool scope_spend(Scope *scope, size_t lanes);
// A type by its own name or by a FOR's, laid out as on the device.
bool scope_type(Scope *scope, const char *name, ElementType *type);
// The text with each FOR name replaced by its value.
const char *scope_expand(Arena *arena, const Scope *scope, const char *text);
// The numbers in device.NAME.
typedef VEC(Number) NumberList;
bool scope_device_numbers(Arena *arena, Scope *scope, const char *name, NumberList *numbers);
