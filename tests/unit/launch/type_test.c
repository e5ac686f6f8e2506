#include "launch/type.h"

#include "base/hash.h"
#include "base/words.h"

#include <setjmp.h>
#include <stdalign.h>

#include <cmocka.h>

static const Layout padded = {true, 128, 8}, packed = {false, 16, 8};

static Type *struct_of(Arena *arena, Words names) {
    Type *type = type_new(arena, (Type){TYPE_STRUCT});
    VEC_EACH (name, &names)
        VEC_PUSH(arena, &type->members, (StructMember){*name, type_named(arena, *name)});
    return type;
}

// The figures are those of the OpenCL C specification and of CUDA's vector_types.h.
static void vectors_follow_the_layout(void **state) {
    (void)state;
    static const struct {
        const char *name;
        size_t padded_size, padded_alignment, packed_size, packed_alignment;
    } rows[] = {
        {"char", 1, 1, 1, 1},        {"half2", 4, 4, 4, 4},      {"uchar3", 4, 4, 3, 1},
        {"float3", 16, 16, 12, 4},   {"float4", 16, 16, 16, 16}, {"double3", 32, 32, 24, 8},
        {"double4", 32, 32, 32, 16},
    };
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const Type *type = type_named(&arena, rows[i].name);
        assert_int_equal(type_size(type, &padded), rows[i].padded_size);
        assert_int_equal(type_alignment(type, &padded), rows[i].padded_alignment);
        assert_int_equal(type_size(type, &packed), rows[i].packed_size);
        assert_int_equal(type_alignment(type, &packed), rows[i].packed_alignment);
    }
    arena_release(&arena);
}

static void structs_are_placed_as_c_places_them(void **state) {
    (void)state;
    struct Inner {
        char a;
        double b;
        short c;
    };
    struct Outer {
        char first;
        struct Inner grid[2][3];
        float *pointer;
        char last;
    };
    Arena arena = {0};
    const Type *inner = struct_of(&arena, WORDS("char", "double", "short"));
    const Type *row = type_new(&arena, (Type){TYPE_ARRAY, .count = 3, .element = inner});
    Type *outer = struct_of(&arena, WORDS("char", "grid", "pointer", "char"));
    outer->members.items[1].type = type_new(&arena, (Type){TYPE_ARRAY, .count = 2, .element = row});
    outer->members.items[2].type = type_new(&arena, (Type){TYPE_POINTER});
    assert_int_equal(type_offset(outer, 1, &packed), offsetof(struct Outer, grid));
    assert_int_equal(type_offset(outer, 2, &packed), offsetof(struct Outer, pointer));
    assert_int_equal(type_offset(outer, 3, &packed), offsetof(struct Outer, last));
    assert_int_equal(type_size(outer, &packed), sizeof(struct Outer));
    assert_int_equal(type_alignment(outer, &packed), alignof(struct Outer));

    const Type *triple = struct_of(&arena, WORDS("float", "float3"));
    assert_int_equal(type_size(triple, &packed), 16);
    assert_int_equal(type_size(triple, &padded), 32);
    assert_int_equal(type_size(&(Type){TYPE_ARRAY, .count = SIZE_MAX / 2, .element = row}, &packed),
                     SIZE_MAX);
    arena_release(&arena);
}

static const Type *draw_type(Arena *arena, uint64_t *seed, int depth) {
    static const char *const names[] = {"char", "half", "int3", "double2", "float", "ulong"};
    uint64_t choice = depth ? random_next(seed) % 4 : 0, count = 1 + random_next(seed) % 4;
    if (choice == 0)
        return type_named(arena, names[random_next(seed) % COUNT_OF(names)]);
    if (choice < 3)
        return type_new(arena, (Type){choice == 1 ? TYPE_ARRAY : TYPE_POINTER, .count = count,
                                      .element = draw_type(arena, seed, depth - 1)});
    Type *type = type_new(arena, (Type){TYPE_STRUCT, "drawn"});
    while (count--)
        VEC_PUSH(arena, &type->members, (StructMember){"m", draw_type(arena, seed, depth - 1)});
    return type;
}

static void a_type_survives_a_message_and_half_of_one_is_refused(void **state) {
    (void)state;
    for (uint64_t round = 0; round < 500; round++) {
        Arena arena = {0};
        uint64_t seed = round;
        const Type *type = draw_type(&arena, &seed, 4);
        Buf first = {0}, second = {0};
        type_put(&first, type);
        Message whole = {.rest = buf_finish(&first, &arena)};
        Str sent = whole.rest;
        const Type *taken = type_take(&arena, &whole);
        type_put(&second, taken);
        assert_true(str_eq(buf_finish(&second, &arena), sent));
        assert_int_equal(type_size(taken, &padded), type_size(type, &padded));
        assert_int_equal(type_size(type, &padded) % type_alignment(type, &padded), 0);
        Message cut = {.rest = str_slice(sent, 0, random_next(&seed) % sent.len)};
        assert_null(type_take(&arena, &cut));
        assert_true(cut.broken);
        arena_release(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vectors_follow_the_layout),
        cmocka_unit_test(structs_are_placed_as_c_places_them),
        cmocka_unit_test(a_type_survives_a_message_and_half_of_one_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
