// What the built-in functions of all the languages do with their arguments. Of any other function
// whose body we cannot see, the worst is assumed.
#pragma once

#include "base/str.h"

typedef enum IntrinsicKind {
    INTRINSIC_PURE,
    INTRINSIC_MEMORY, // it reads or writes memory
    INTRINSIC_OUTPUT,
    INTRINSIC_HINT, // no result can show whether it was called
    INTRINSIC_TRAP,
    INTRINSIC_ATOMIC,
    INTRINSIC_FENCE,
    INTRINSIC_BARRIER,    // of a whole work-group or sub-group, in one call
    INTRINSIC_COLLECTIVE, // all threads of a group have to call it
    INTRINSIC_BALLOT,     // a collective that gives a mask of lanes
} IntrinsicKind;

typedef enum Role {
    ROLE_VALUE = 'v',
    ROLE_POINTER = 'p', // it is passed on, and not followed
    ROLE_FIXED = 'c',   // a flag, an event or an assertion, which is never mutated
    ROLE_DIMENSION = 'd',
    ROLE_INDEX = 'x',
    ROLE_READ = 'r', // these three are pointers, or in a shader may be variables
    ROLE_WRITTEN = 'w',
    ROLE_UPDATED = 'm',
    ROLE_MEMBERS = 's', // the mask of the lanes that take part
    ROLE_LANE = 'l',    // the lane that a value comes from
} Role;

typedef struct Intrinsic {
    IntrinsicKind kind;
    const char *roles; // one for each argument; the last repeats. A method's object is the first
    const char *names;
} Intrinsic;

// NULL if there is none.
const Intrinsic *intrinsic_find(Str name, bool is_method);
Role intrinsic_role(const Intrinsic *intrinsic, size_t argument);
