#include "slot/code_hash.h"

#include <elf.h>
#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

#define BYTES(object) ((Str){(const char *)&(object), sizeof(object)})

typedef struct Object {
    Elf64_Ehdr header;
    Elf64_Shdr sections[3];
    char code[8], note[8], lines[8];
} Object;

static Object object(char code, char note, char lines) {
    return (Object){{.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64},
                     .e_shoff = offsetof(Object, sections),
                     .e_shentsize = sizeof(Elf64_Shdr),
                     .e_shnum = 3},
                    {{0, SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR, 0, offsetof(Object, code), 8},
                     {0, SHT_NOTE, SHF_ALLOC, 0, offsetof(Object, note), 8},
                     {0, SHT_PROGBITS, 0, 0, offsetof(Object, lines), 8}},
                    {code},
                    {note},
                    {lines}};
}

static bool is_same(Str a, Str b) {
    return hash_eq(code_hash(a), code_hash(b));
}

static void only_what_is_loaded_counts_in_elf(void **state) {
    (void)state;
    Object one = object(1, 1, 1), renamed = object(1, 2, 2), other = object(2, 1, 1);
    assert_true(is_same(BYTES(one), BYTES(renamed)));
    assert_false(is_same(BYTES(one), BYTES(other)));
}

static void a_container_counts_for_the_code_in_it(void **state) {
    (void)state;
    struct {
        char source[16];
        Object code;
        char name[32];
        Object more;
    } one = {"x + 0", object(1, 1, 1), "/k/64-1-1-goffs0-smallgrid/k.so", object(5, 1, 1)},
      two = one;
    two.source[2] = '-';
    two.more = object(6, 1, 1);
    assert_true(is_same(BYTES(one), BYTES(two)));
    memset(one.name, 0, sizeof(one.name));
    memset(two.name, 0, sizeof(two.name));
    assert_false(is_same(BYTES(one), BYTES(two)));
}

static void names_and_lines_do_not_count_in_spirv(void **state) {
    (void)state;
    enum { MAGIC = 0x07230203, NAME = 3 << 16 | 5, LINE = 4 << 16 | 8 };
    enum { ADD = 5 << 16 | 128, SUBTRACT = 5 << 16 | 130 };
    uint32_t one[] = {MAGIC, 1, 0, 9, 0, NAME, 1, 'a', ADD, 1, 2, 3, 4};
    uint32_t moved[] = {MAGIC, 1, 0, 9, 0, NAME, 1, 'b', LINE, 1, 7, 0, ADD, 1, 2, 3, 4};
    uint32_t other[] = {MAGIC, 1, 0, 9, 0, NAME, 1, 'a', SUBTRACT, 1, 2, 3, 4};
    assert_true(is_same(BYTES(one), BYTES(moved)));
    assert_false(is_same(BYTES(one), BYTES(other)));
}

static void comments_and_lines_do_not_count_in_ptx(void **state) {
    (void)state;
    Str one = STR("// a\n.target sm_90\n.loc 1 2 3\nadd.s32 %r1, %r2, 1;\n");
    assert_true(is_same(one, STR("// b\n.target sm_90\n.loc 1 2 4\nadd.s32 %r1, %r2, 1;\n")));
    assert_false(is_same(one, STR("// a\n.target sm_90\n.loc 1 2 3\nadd.s32 %r1, %r2, 2;\n")));
}

// Under the sanitizers this shows any read past the end.
static void any_bytes_have_a_hash(void **state) {
    (void)state;
    uint64_t seed = 1;
    assert_true(hash_is_zero(code_hash(STR(""))));
    for (int round = 0; round < 5000; round++) {
        Arena arena = {0};
        Object damaged = object(1, 1, 1);
        for (int i = 0; i < 4; i++)
            ((char *)&damaged)[random_next(&seed) % sizeof(damaged)] = (char)random_next(&seed);
        Str cut = str_slice(BYTES(damaged), 0, 1 + random_next(&seed) % sizeof(damaged));
        assert_false(hash_is_zero(code_hash(str_copy(&arena, cut))));
        arena_release(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_is_loaded_counts_in_elf),
        cmocka_unit_test(a_container_counts_for_the_code_in_it),
        cmocka_unit_test(names_and_lines_do_not_count_in_spirv),
        cmocka_unit_test(comments_and_lines_do_not_count_in_ptx),
        cmocka_unit_test(any_bytes_have_a_hash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
