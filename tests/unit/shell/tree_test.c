// What the tree says of a command line: its nodes, its launches, and its two phases.
#include "plan/phases.h"
#include "script/expand.h"
#include "shell/launch_uses.h"

#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

static Arena arena;
static const char *compilers[] = {"cc"};
static const Config internal = {.pipefail = true, .cached_programs = {compilers, 1}};
static const Config bash = {.shell = "bash", .pipefail = true, .cached_programs = {compilers, 1}};

static Expansion expansion_for(const Config *config) {
    return (Expansion){config,
                       {"/a b/t.cu", "/", "/a b/t.tmp"},
                       .after_node = {[NODE_RUN] = "", [NODE_AUX] = "", [NODE_LAUNCH] = ""}};
}

static Script script_of(const Config *config, const char *text) {
    Script script;
    assert_true(script_parse(&arena, "t", str_of(text), config, &script, &(Diag){0}));
    return script;
}

static Tree tree_of(const Config *config, const char *commands) {
    Script script = script_of(config, str_printf(&arena, "RUN: %s", commands));
    Expansion expansion = expansion_for(config);
    RunLines lines;
    assert_true(script_expand(&arena, &script, &expansion, &lines, &(Diag){0}));
    return tree_parse(&arena, config, lines);
}

// For each launch: its numbers, a letter for each thing that holds of it, and how it runs alone.
static const char *launches_in(const Config *config, const char *commands) {
    Tree tree = tree_of(config, commands);
    LaunchUses uses = launch_uses(&arena, config, &tree);
    Buf text = {0};
    VEC_EACH (use, &uses)
        buf_printf(&text, "[%d.%d %s%s%s%s%s %.*s]", use->node.command, use->node.number,
                   use->is_wrapped ? "w" : "", use->is_hidden ? "h" : "",
                   launch_is_negated(use) ? "n" : "", use->output_kept ? "o" : "",
                   use->failure_counts ? "f" : "", STR_ARG(str_trim(use->alone.text)));
    return buf_finish(&text, &arena).ptr;
}

static void launches_are_described(void **state) {
    (void)state;
    static const struct {
        const Config *config;
        const char *commands, *wanted;
    } cases[] = {
        {&internal, "echo %%{launch} gpulit:launch", ""},
        {&internal, "%{launch} -A && %{launch}\nRUN: %{run-aux} %{launch} > x -B",
         "[1.1 f %{launch} -A][1.2 f %{launch}][2.1 of %{launch} -B]"},
        {&internal, "A=1 not env -u B %{launch} | cat", "[1.1 no A=1 env -u B %{launch}]"},
        {&internal, "timeout 1 env A=1 %{launch} '-D a'", "[1.1 wf env A=1 %{launch} '-D a']"},
        {&internal, "%{run} %{launch}", "[1.1 wf %{launch}]"},
        {&internal, "sh -c 'cd x && %{launch} -A'", "[1.1 whf %{launch} -A]"},
        {&internal, "sh -c '%{launch} || true'", "[1.1 wh %{launch}]"},
        {&internal, "sh -c 'sh -c \"! %{launch}\"'", "[1.1 whn %{launch}]"},
        {&internal, "sh -c '%{launch} -D$v'", "[1.1 whf ]"},
        {&internal, "tool --run=%{launch}", "[1.1 whf ]"},
        {&bash, "for v in 1; do %{launch} -A; done # %%{launch}", "[1.1 who %{launch} -A]"},
        {&bash, "test \"$(%{launch} -A)\" = x", "[1.1 who %{launch} -A]"},
        {&bash, "! true | %{launch} # %{launch}", "[1.1 n %{launch}]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(launches_in(cases[i].config, cases[i].commands), cases[i].wanted);
}

// A letter for each pipeline: it builds, runs, or is late. In upper case, both phases run it.
static const char *phases_of(const Config *config, Statuses statuses, const char *commands) {
    Tree tree = tree_of(config, commands);
    Phases phases = phases_sort(&arena, config, &tree, statuses);
    Buf text = {0};
    VEC_EACH (piece, &phases.pieces) {
        const char *letters = piece->is_late ? "ll" : piece->phase == PHASE_BUILD ? "bB" : "rR";
        buf_putc(&text, letters[piece->sets_up]);
    }
    return buf_finish(&text, &arena).ptr;
}

static void pipelines_are_sorted(void **state) {
    (void)state;
    static const struct {
        const Config *config;
        const char *commands, *kept, *lost;
    } cases[] = {
        {&internal, "cd x && cc && %{run} a && grep b && cc\nRUN: grep c", "Bbrrbr", "Bbrrbr"},
        {&internal, "cc && %{run} a || true; cc", "brrb", "brrr"},
        {&internal, "cc || %{run} a", "br", "rr"},
        {&internal, "%{run} a || cc\nRUN: cc", "rll", "rrb"},
        {&internal, "%{run} a && cd x; true\nRUN: cc", "rlll", "rRrb"},
        {&internal, "%{run} a\nRUN: '/a b/cc'", "rb", "rr"},
        {&bash, "a=1; b=$(x;y); c=`z`; cc \"$(echo \"a;b\")\" ${a/|/;} && %{run} $b;", "BBbbr",
         "Rrrrr"},
        {&bash, "[[ a && b ]] && %{run} a # && cc", "br", "br"},
        {&bash, "cc; if a; then %{run} b; fi", "r", "r"},
        {&bash, "cc & %{run} b", "r", "r"},
        {&bash, "cc && %{run} b <<< c", "br", "br"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(phases_of(cases[i].config, STATUSES_KEPT, cases[i].commands),
                            cases[i].kept);
        assert_string_equal(phases_of(cases[i].config, STATUSES_LOST, cases[i].commands),
                            cases[i].lost);
    }
}

static const char *text_at_line_2(const char *text) {
    Script script = script_of(&internal, "DEFINE: %{x} = %t.o\n\nREDEFINE: %{x} = late\nRUN: a");
    Expansion expansion = expansion_for(&internal);
    Clause clause = {str_of(text), {"t", 2}};
    Diag diag = {0};
    bool ok = script_expand_text(&arena, &script, &expansion, &clause, &diag);
    Str said = buf_finish(&diag.text, &arena);
    return ok ? clause.text.ptr : said.ptr;
}

static void text_is_expanded_without_quotes(void **state) {
    (void)state;
    assert_string_equal(text_at_line_2("%{x} it's %%t"), "/a b/t.tmp.o it's %t");
    assert_non_null(strstr(text_at_line_2("%{y}"), "t:2: error: undefined substitution '%{y}'"));
    assert_non_null(strstr(text_at_line_2("%{run}"), "t:2: error: '%{run}' has a meaning only"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(launches_are_described),
        cmocka_unit_test(pipelines_are_sorted),
        cmocka_unit_test(text_is_expanded_without_quotes),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    arena_release(&arena);
    return failed;
}
