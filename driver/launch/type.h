// The types of buffers and of kernels' parameters, as trees. A back end's Layout places them.
#pragma once

#include "base/vec.h"
#include "formula/element.h"
#include "os/message.h"

// Bundles store these numbers, so a new kind goes last.
typedef enum TypeKind {
    TYPE_UNKNOWN, // a value or a pointer, as in PTX
    TYPE_OPAQUE,  // a value that the compiler does not describe
    TYPE_SCALAR,
    TYPE_VECTOR,
    TYPE_STRUCT,
    TYPE_ARRAY, // a shape is an array of arrays
    TYPE_POINTER,
    TYPE_LOCAL_POINTER, // to a work-group's memory, which the launch gives a size
    TYPE_IMAGE,
    TYPE_SAMPLER,
    TYPE_KIND_COUNT,
} TypeKind;

typedef struct Type Type;

typedef struct StructMember {
    const char *name;
    const Type *type;
    size_t offset; // in a placed struct
} StructMember;

struct Type {
    TypeKind kind;
    const char *name;    // as the source has it, or NULL
    Scalar scalar;       // of a scalar or a vector
    size_t count;        // of a vector's components or an array's elements
    const Type *element; // of an array; what a pointer points to, or NULL if that is not known
    VEC(StructMember) members; // of a struct; none if only its size is known
    size_t size;               // what the compiler or the driver reports, or 0
    // Only a STRUCT sets these two, and they are not stored.
    size_t least_alignment;
    bool is_packed; // no padding comes before its members
    // Only a shader's types have these two, which are not stored either. A matrix is an array of
    // vectors, in the order of memory. A placed struct's `size` ends with its last member.
    bool is_placed; // a struct whose members have their offsets
    size_t stride;  // of an array, in bytes; 0 if it is the size of the element
};
typedef VEC(const Type *) Types;

// How a back end's compilers place types in memory.
typedef struct Layout {
    bool pads_triples;        // three components take the room and the alignment of four
    size_t largest_alignment; // of a vector
    size_t pointer_size;
} Layout;

// A copy in the arena.
Type *type_new(Arena *arena, Type type);
// The scalar or vector of a name such as "uint" or "float4". Any other name gives an opaque type.
Type *type_named(Arena *arena, const char *name);
Type *type_of_element(Arena *arena, ElementType element);
// False unless it is a scalar or a vector. The type may be NULL.
bool type_to_element(const Type *type, const Layout *layout, ElementType *element);

// In bytes, with the padding at its end. 0 if it is not known, and SIZE_MAX if it is too large.
size_t type_size(const Type *type, const Layout *layout);
size_t type_alignment(const Type *type, const Layout *layout);
// Where a member of a struct starts.
size_t type_offset(const Type *type, size_t member, const Layout *layout);
// The bytes from one element of an array to the next.
size_t type_stride(const Type *array, const Layout *layout);

// NULL comes back as NULL.
void type_put(Buf *body, const Type *type);
const Type *type_take(Arena *arena, Message *message);
// What an array of any number of dimensions holds; or the type itself, if it is no array.
const Type *type_innermost(const Type *type);
