// A test file: directives, the gate, substitutions and lint.
#include "script/expand.h"
#include "script/gate.h"
#include "script/lint.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Diag diag = {0};
    Str text = {(const char *)data, size};
    Suite suite = {.backends = WORDS("opencl")};
    Config config = {&suite, .recursion_limit = (int)(size % 3)};
    config.extra_directives = config.shared_build = config.expand_run_twice = size % 2;
    features_add(&arena, &config.features, "gpu");
    VEC_PUSH(&arena, &config.substitutions,
             (Substitution){"%x\\((.)(.*)\\)", "\\2\\1", .is_regex = true});
    Expansion expansion = {
        &config, {"/a b/t'.c", "/b", "/b/t.tmp"}, .features = {&config.features}};
    VEC_PUSH(&arena, &expansion.device_substitutions, (Substitution){"%{build}", "cc %s"});
    Script script;
    RunLines lines = {0};
    expansion.after_node[NODE_LAUNCH] = " -I%S";
    expansion.every_branch = size % 5 == 0;
    if (script_parse(&arena, "t.c", text, &config, &script, &diag)) {
        gate_decide(&arena, &script, expansion.features, &(Gate){0}, &diag);
        lint_features(&arena, &script, &config, &(Vocabulary){WORDS("level_zero"), WORDS("sg-")},
                      &diag);
        script_expand(&arena, &script, &expansion, &lines, &diag);
    }
    Clauses commands = {0};
    VEC_EACH (line, &lines) {
        BUG_UNLESS(!str_has(line->text, STR("\0")));
        VEC_EACH (node, &line->nodes)
            BUG_UNLESS(str_starts(str_from(line->text, node->at), STR("%{launch}")));
        VEC_PUSH(&arena, &commands, (Clause){line->text, line->loc});
    }
    lint_text(&arena, "t.c", text, &config, commands, size % 2, &diag);
    diag_release(&diag);
    arena_release(&arena);
    return 0;
}
