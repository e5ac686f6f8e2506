// The languages whose kernels can be mutated, and the words that they use for types.
#pragma once

#include "base/str.h"

typedef struct Dialect {
    bool has_templates;
    bool has_operators; // a program can overload them
    bool has_host_code; // so a function may be for the host, for the device or for both
    bool is_shader;     // no pointers; buffers are global variables, and arrays are values
    // Statements that end a launch with an error, on any device and on a CPU. NULL for none.
    const char *trap, *trap_on_cpu;
    const char *counter_type;
    const char *defined; // the macros that its compilers always define, as a list of names
} Dialect;

typedef enum BaseType { BASE_UNKNOWN, BASE_INTEGER, BASE_REAL, BASE_VECTOR } BaseType;

// By the suffix, or else by the text. NULL, with a reason, for a program that is no such source.
const Dialect *dialect_of(const char *path, Str source, const char **reason);

// BASE_UNKNOWN unless the word is a built-in type, such as `uint`, `float4` or `mat3`.
BaseType dialect_base_type(Str word);
// Whether it is a word such as `const` or `__shared__`, which comes with a type.
bool dialect_is_qualifier(const Dialect *dialect, Str word);
// Whether it takes arguments that say nothing about values, as `__launch_bounds__` does.
bool dialect_is_attribute(Str word);
// Whether it is the type of an image, or of a shader's buffer.
bool dialect_is_resource(Str word);

// Whether a word is in a list of names between blanks. A `*` at a name's end stands for any text.
bool names_have(const char *names, Str word);
