// Growable arrays in an arena. A zeroed one is empty. Growing moves the items.
//
// A copy by value shares the items until its first change, which gives it its own. So a struct of
// vectors may be copied with `=`, and appended to without harm to the original or to other copies.
#pragma once

#include "base/arena.h"

#define VEC(Type)                                                                                  \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count, capacity;                                                                    \
        const void *owner; /* the address of the vector that allocated the items */                \
    }

// In all of these, `vec` is a pointer and is evaluated more than once.
#define VEC_OWNS_ITEMS(vec) ((vec)->owner == (vec))

// Gives the vector items of its own, with room for one more.
#define VEC_GROW(arena, vec)                                                                       \
    ((vec)->items = vec_grow(arena, (vec)->items, (vec)->count, &(vec)->capacity,                  \
                             sizeof(__typeof__(*(vec)->items))),                                   \
     (void)((vec)->owner = (vec)))

// Call this before changing or removing the items of a vector that may be a copy.
#define VEC_OWN(arena, vec) (VEC_OWNS_ITEMS(vec) ? (void)0 : VEC_GROW(arena, vec))

// Initialises a vector that is a constant.
#define CONSTANT_LIST(Item, ...)                                                                   \
    { (Item[]){__VA_ARGS__}, sizeof((Item[]){__VA_ARGS__}) / sizeof(Item) }

// Appends a value.
#define VEC_PUSH(arena, vec, ...)                                                                  \
    (VEC_OWNS_ITEMS(vec) && (vec)->count < (vec)->capacity ? (void)0 : VEC_GROW(arena, vec),       \
     (vec)->items[(vec)->count] = (__VA_ARGS__), (void)(vec)->count++)

// Loops with `item` pointing at each element in turn.
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name to declare
#define VEC_EACH(item, vec)                                                                        \
    for (__typeof__(*(vec)->items) *item = (vec)->items;                                           \
         item && item < (vec)->items + (vec)->count; item++)
// NOLINTEND(bugprone-macro-parentheses)

// Appends every element of another vector.
#define VEC_APPEND(arena, vec, other)                                                              \
    do {                                                                                           \
        VEC_EACH (appended_, other)                                                                \
            VEC_PUSH(arena, vec, *appended_);                                                      \
    } while (0)

#define VEC_LAST(vec) (&(vec)->items[(vec)->count - 1])

// A copy of `items` with room for more. For VEC_GROW.
void *vec_grow(Arena *arena, const void *items, size_t count, size_t *capacity, size_t size)
    __attribute__((returns_nonnull));
