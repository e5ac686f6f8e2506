#include "cli/show.h"

#include "plan/plan.h"

static void show_config(Arena *arena, const Config *config, Buf *out) {
    Words features = features_names(arena, &config->features), substitutions = {0};
    words_sort(&features);
    buf_printf(out, "    Available Features: %s\n", words_join(arena, features, " "));
    VEC_EACH (each, &config->substitutions)
        VEC_PUSH(arena, &substitutions, str_printf(arena, "%s => %s", each->key, each->value));
    words_sort(&substitutions);
    buf_printf(out, "    Available Substitutions: %s\n",
               words_join(arena, substitutions, str_printf(arena, "%-30s", "\n")));
}

void show_suites(Arena *arena, const Discovery *discovery, Buf *out) {
    buf_puts(out, "-- Test Suites --\n");
    VEC_EACH (suite, &discovery->suites) {
        size_t count = 0;
        const Test *topmost = NULL;
        VEC_EACH (test, &discovery->tests) {
            if ((*test)->config->suite != *suite)
                continue;
            count++;
            if (!topmost || !strchr((*test)->file, '/'))
                topmost = *test;
        }
        if (!topmost)
            continue;
        buf_printf(out, "  %s - %zu tests\n    Source Root: %s\n    Exec Root  : %s\n",
                   (*suite)->name, count, (*suite)->source_root, (*suite)->exec_root);
        show_config(arena, topmost->config, out);
    }
}

void show_tests(Arena *arena, Tests tests, Buf *out) {
    Words names = {0};
    VEC_EACH (test, &tests)
        VEC_PUSH(arena, &names, test_name(arena, *test));
    words_sort(&names);
    buf_puts(out, "-- Available Tests --\n");
    VEC_EACH (name, &names)
        buf_printf(out, "  %s\n", *name);
}

bool show_used_features(Arena *arena, Tests tests, Buf *out, Diag *diag) {
    Words used = {0};
    VEC_EACH (test, &tests) {
        Arena scratch = {0};
        Source source;
        Words names = {0};
        Clauses conditions = {0};
        // As in lit, a file with no RUN line is not an error here.
        Config config = *(*test)->config;
        config.run = (Clauses){&(Clause){STR(":")}, 1};
        Test lenient = **test;
        lenient.config = &config;
        if (source_load(&scratch, &lenient, &source, diag))
            conditions = source_conditions(&scratch, &source);
        VEC_EACH (condition, &conditions)
            expr_names_and_patterns(&scratch, *condition, &names, diag);
        VEC_EACH (name, &names)
            if (!words_has(used, *name))
                VEC_PUSH(arena, &used, str_dup(arena, str_of(*name)));
        arena_release(&scratch);
    }
    words_sort(&used);
    buf_printf(out, "%s\n", words_join(arena, used, " "));
    return !diag->errors;
}

void show_discovery(const Discovery *discovery, Buf *out) {
    VEC_EACH (suite, &discovery->suites) {
        buf_printf(out, "note: suite '%s' is configured by %s\n", (*suite)->name, (*suite)->file);
        VEC_EACH (device, &(*suite)->devices)
            buf_printf(out, "note:   it has %s (%s): card %d, pool %d\n", (*device)->id,
                       (*device)->name, (*device)->card, (*device)->pool);
    }
}
