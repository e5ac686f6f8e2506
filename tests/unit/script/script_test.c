// Directives, the gate and expansion together, where a suite would need devices or SYCL.
#include "base/hash.h"
#include "script/expand.h"
#include "script/gate.h"
#include "script/rewrite.h"

#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

static Arena arena;

static const Config *config_using(const char *preset) {
    Config *config = ARENA_NEW(&arena, Config);
    config->suite = ARENA_NEW(&arena, Suite);
    if (preset)
        VEC_PUSH(&arena, &config->suite->backends, "opencl");
    if (preset && strcmp(preset, "sycl") == 0) {
        config->extra_directives = config->shared_build = config->expand_run_twice = true;
        VEC_PUSH(&arena, &config->all_twins_features, "two-or-more-gpu-devices");
    }
    return config;
}

// Each entry is a name, or NAME:VALUE.
static const Features *features_of(const char *entries) {
    Features *features = ARENA_NEW(&arena, Features);
    Str entry, name, value;
    for (Str rest = str_of(entries); str_next_word(&rest, &entry);) {
        if (str_cut(entry, ':', &name, &value))
            features_set_value(&arena, features, str_dup(&arena, name), str_dup(&arena, value));
        else
            features_add(&arena, features, str_dup(&arena, name));
    }
    return features;
}

static Script parsed(const char *preset, const char *text) {
    Script script;
    Diag diag = {0};
    if (!script_parse(&arena, "t.cpp", str_of(text), config_using(preset), &script, &diag))
        fail_msg("%s", diag.text.ptr);
    return script;
}

static Gate gate_on(const char *device, const char *directives) {
    Script script = parsed("sycl", str_printf(&arena, "%s\nRUN: true", directives));
    Gate gate;
    assert_true(gate_decide(&arena, &script, (FeatureView){.device = features_of(device)}, &gate,
                            &(Diag){0}));
    return gate;
}

static const char *expanded(const char *preset, const char *device, const char *text) {
    Script script = parsed(preset, text);
    Expansion expansion = {config_using(preset),
                           {"/s/t.cpp", "/b", "/b/Output/t.cpp.tmp"},
                           .features = {.device = features_of(device)}};
    VEC_PUSH(&arena, &expansion.device_substitutions, (Substitution){"%{run}", "go"});
    VEC_PUSH(&arena, &expansion.device_substitutions, (Substitution){"%{build}", "%{cc} %s"});
    VEC_PUSH(&arena, &expansion.device_substitutions, (Substitution){"%{cc}", "cc"});
    RunLines commands;
    assert_true(script_expand(&arena, &script, &expansion, &commands, &(Diag){0}));
    Words lines = {0};
    VEC_EACH (command, &commands)
        VEC_PUSH(&arena, &lines, command->text.ptr);
    return words_join(&arena, lines, "|");
}

static void devices_and_exclusive(void **state) {
    (void)state;
    assert_int_equal(parsed("opencl", "RUN: a").devices, 1);
    assert_int_equal(parsed("opencl", "// DEVICES: 2\nRUN: a").devices, 2);
    assert_int_equal(parsed("opencl", "// DEVICES: all\nRUN: a").devices, 0);
    assert_true(parsed("opencl", "// EXCLUSIVE: it is timed\nRUN: a").exclusive);
    assert_int_equal(
        parsed("opencl", "// CHECK: DEVICES: 2\n// CUDA_VISIBLE_DEVICES: 3\nRUN: a").devices, 1);
    assert_int_equal(parsed(NULL, "// DEVICES: many\nRUN: a").devices, 1);
}

static void a_skip_names_its_directive_and_features(void **state) {
    (void)state;
    Gate gate = gate_on("gpu sm:80", "\nREQUIRES: gpu && fp64 && sm >= 90");
    assert_false(gate.runs);
    assert_string_equal(gate.reason,
                        "REQUIRES: gpu && fp64 && sm >= 90 (t.cpp:2): lacks fp64, sm is 80");
    assert_string_equal(words_join(&arena, gate.missing, ","), "fp64,sm >= 90");
    gate = gate_on("gpu", "UNSUPPORTED: cpu || gpu");
    assert_string_equal(gate.reason, "UNSUPPORTED: cpu || gpu (t.cpp:1): has gpu");
    assert_string_equal(words_join(&arena, gate.missing, ","), "!gpu");
    assert_true(gate_on("gpu", "XFAIL:*").expected_to_fail);
    assert_false(gate_on("gpu", "XFAIL: cpu\nXFAIL-TRACKER: gpu").expected_to_fail);
}

static void driver_versions(void **state) {
    (void)state;
    const char *combined = "REQUIRES-INTEL-DRIVER: lin: 27501, win: 101.4943";
    assert_true(gate_on("intel intel-driver-lin:27501", combined).runs);
    assert_false(gate_on("intel intel-driver-lin:27500", combined).runs);
    assert_false(gate_on("intel intel-driver-win:101.999", combined).runs);
    assert_true(gate_on("intel intel-driver-cpu:2025.1", combined).runs);
    assert_true(gate_on("intel-driver-lin:1", combined).runs);
    const char *single = "REQUIRES-L0-DRIVER: 26918\nREQUIRES-INTEL-CPU-DRIVER: 2026";
    assert_true(gate_on("intel intel-driver-cpu:2026.20.1", single).runs);
    assert_false(gate_on("intel intel-driver-cpu:2025.20.1", single).runs);
    assert_false(gate_on("intel intel-driver-win:101.5000", single).runs);
    assert_true(gate_on("cuda", single).runs);
}

static void a_build_lets_the_unknown_through(void **state) {
    (void)state;
    static const struct {
        const char *text;
        bool runs;
    } cases[] = {{"REQUIRES: gpu", true},
                 {"UNSUPPORTED: !gpu", true},
                 {"REQUIRES: gpu && target-amd", false},
                 {"UNSUPPORTED: gpu || target-spir", false},
                 {"UNSUPPORTED: gpu && target-spir", true}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Script script = parsed("sycl", str_printf(&arena, "%s\nRUN: a", cases[i].text));
        Gate gate;
        assert_true(gate_decide_build(&arena, &script, (FeatureView){features_of("target-spir")},
                                      &(Vocabulary){.prefixes = WORDS("target-")}, &gate,
                                      &(Diag){0}));
        assert_int_equal(gate.runs, cases[i].runs);
    }
}

static void sycl_lines(void **state) {
    (void)state;
    const char *text = "RUN: %{build} %if gpu %{-g%}\nRUN: %{run} %if gpu %{g%}";
    assert_string_equal(expanded("opencl", "gpu", text), "cc /s/t.cpp -g|go g");
    assert_string_equal(expanded("sycl", "gpu", text), "cc /s/t.cpp|go g");
    text = "RUN-IF: gpu, %{run} a,b\nRUN: first\nRUN-IF: !gpu, %{ %{run} c %}";
    assert_string_equal(expanded("sycl", "gpu", text), "first|go a,b|");
    assert_string_equal(expanded("sycl", "cpu", text), "first||go c");
    assert_string_equal(expanded("opencl", "gpu", text), "first");
}

static void malformed_directives_name_their_line(void **state) {
    (void)state;
    Words malformed = WORDS("DEVICES: 0", "DEVICES: two", "RUN-IF: gpu", "RUN-IF: gpu, a \\",
                            "REQUIRES-L0-DRIVER: 1234", "REQUIRES-INTEL-DRIVER: mac: 1",
                            "REQUIRES-INTEL-DRIVER: lin: 11111, lin: 22222",
                            "REQUIRES-INTEL-WINDOWS-DRIVER: 1014953", "ALLOW_RETRIES: x");
    VEC_EACH (line, &malformed) {
        Diag diag = {0};
        Script script;
        Str text = str_of(str_printf(&arena, "RUN: a\n%s\n", *line));
        assert_false(script_parse(&arena, "t.cpp", text, config_using("sycl"), &script, &diag));
        assert_true(str_starts(buf_str(&diag.text), STR("t.cpp:2: error: ")));
        diag_release(&diag);
    }
}

static Str random_text(uint64_t *seed, Arena *scratch, Words pieces) {
    Buf text = {0};
    for (size_t count = 1 + random_next(seed) % 7; count--;)
        buf_puts(&text, pieces.items[random_next(seed) % pieces.count]);
    return buf_finish(&text, scratch);
}

// The shortcut that spares compiling a pattern must never hide a match.
static void needed_text_is_in_every_match(void **state) {
    (void)state;
    Words parts =
        WORDS("a", "b", "ab", "\\.", ".", "*", "+", "?", "|", "(", ")", "(?:", "(?!", "(?i)",
              "[ab]", "[]a]", "[^)]", "{0}", "{0,1}", "{", "}", "\\b", "\\x61", "^", "$");
    uint64_t seed = 3;
    int matches = 0;
    for (int i = 0; i < 20000; i++) {
        Arena scratch = {0};
        Diag diag = {0};
        Str pattern = random_text(&seed, &scratch, parts);
        Regex *regex = regex_compile(&scratch, (Clause){pattern}, 0, &diag);
        Str needed = rewrite_needed_text(&scratch, pattern);
        for (int k = 0; regex && needed.len && k < 10; k++) {
            Str line = random_text(&seed, &scratch, WORDS("a", "b", "A", ".", "{", "}", " "));
            bool found = regex_search(regex, line, 0, &diag) == REGEX_YES;
            if (found && !str_has(line, needed))
                fail_msg("'%s' matches '%s' without '%.*s'", pattern.ptr, line.ptr,
                         STR_ARG(needed));
            matches += found;
        }
        diag_release(&diag);
        arena_release(&scratch);
    }
    assert_true(matches > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(devices_and_exclusive),
        cmocka_unit_test(a_skip_names_its_directive_and_features),
        cmocka_unit_test(driver_versions),
        cmocka_unit_test(a_build_lets_the_unknown_through),
        cmocka_unit_test(sycl_lines),
        cmocka_unit_test(malformed_directives_name_their_line),
        cmocka_unit_test(needed_text_is_in_every_match),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    arena_release(&arena);
    return failed;
}
