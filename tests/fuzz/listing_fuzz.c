// The input is all that a Catch2 or GoogleTest program ever writes: its list of cases, and its
// report of the case `A.b`.
#include "suite/frameworks.h"

static bool answer(void *output, Words args, ListOutput *given) {
    (void)args;
    *given = *(ListOutput *)output;
    return true;
}

static void list(Arena *arena, Framework framework, ListOutput output) {
    const char *trouble;
    TestCases cases = framework_list(arena, &(Config){.framework = framework},
                                     (CaseProgram){"list.xml", &output, answer}, &trouble);
    VEC_EACH (each, &cases)
        BUG_UNLESS(framework_protocol(framework)->select(arena, each->name).count);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Str text = {(const char *)data, size};
    for (Framework framework = FRAMEWORK_CATCH2; framework <= FRAMEWORK_GTEST; framework++) {
        list(&arena, framework, (ListOutput){text, text});
        list(&arena, framework, (ListOutput){text, STR("")});
        for (const Protocol *each = framework_protocol(framework); each; each = each->older) {
            CaseReport report = each->read_report(&arena, "A.b", text, text);
            BUG_UNLESS(report.outcome != CASE_UNREADABLE || report.remark);
            // A name that the text lacks, and that no entity or colour code can make up.
            const char *other = str_printf(&arena, "%0*d", (int)size * 2 + 2, 0);
            BUG_UNLESS(each->read_report(&arena, other, text, text).outcome >= CASE_UNREPORTED);
        }
    }
    arena_release(&arena);
    return 0;
}
