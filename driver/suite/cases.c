#include "suite/cases.h"

#include "base/bounds.h"
#include "base/path.h"
#include "model/test_files.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/process.h"
#include "suite/ctest/entry.h"
#include "suite/frameworks.h"

#include <ctype.h>
#include <errno.h>
#include <strings.h>

Test *cases_make_test(Arena *arena, const Test *parent, TestCase test_case) {
    TestCase *kept = ARENA_NEW(arena, TestCase);
    *kept = test_case;
    kept->tags = words_copy(arena, test_case.tags);
    kept->trouble = str_copy(arena, test_case.trouble);
    Test *test = ARENA_NEW(arena, Test);
    *test = (Test){parent->config, parent->file, parent->file, kept};
    test->xfail = parent->xfail;
    test->xfail_not = parent->xfail_not;
    if (test_case.name) {
        test->path = str_printf(arena, "%s/%s", parent->file, test_case.name);
        kept->name = test->path + strlen(parent->file) + 1;
    }
    return test;
}

Test cases_one_of_source(Arena *arena, Test source, const char *name) {
    return *cases_make_test(arena, &source, (TestCase){name, .wanted = true});
}

typedef struct Program {
    Arena *arena;
    const char *path;
    Env env;
    const char *list_file;
    const char *account; // a description of its last run, for error messages
} Program;

static bool run_program(void *context, Words args, ListOutput *answer) {
    Program *program = context;
    Arena *arena = program->arena;
    Spawn spawn = {.argv = words_copy(arena, WORDS(program->path)),
                   .env = program->env,
                   .cwd = path_folder(arena, program->path)};
    VEC_APPEND(arena, &spawn.argv, &args);
    Ran ran;
    if (!process_run(arena, spawn, clock_now() + MAX_QUERY_SECONDS, &ran)) {
        program->account = str_printf(arena, "it cannot be started: %s", strerror(errno));
        return false;
    }
    enum { SHOWN = 2000 };
    program->account =
        str_printf(arena, "`%s` %s\n%.*s%.*s", words_quote(arena, spawn.argv),
                   process_describe(arena, ran.exit), STR_ARG(str_slice(ran.out, 0, SHOWN)),
                   STR_ARG(str_slice(ran.err, 0, SHOWN)));
    *answer = (ListOutput){ran.out, framework_take_file(arena, program->list_file)};
    return !ran.exit.timed_out;
}

// If there are no cases, `trouble` says why.
static TestCases list_program(Arena *arena, const Test *test, const char **trouble) {
    const char *folder = framework_make_folder(arena, NULL);
    if (!folder) {
        *trouble = str_printf(arena, "cannot make a folder for its list: %s", strerror(errno));
        return (TestCases){0};
    }
    Program program = {arena, test_paths(arena, test).source,
                       framework_config(arena, test->config)->env,
                       path_join(arena, folder, "list.xml"), ""};
    TestCases cases = framework_list(
        arena, test->config, (CaseProgram){program.list_file, &program, run_program}, trouble);
    *trouble = str_printf(arena, "it %s\n%s", *trouble, program.account);
    return cases;
}

Tests cases_of_program(Arena *arena, const Test *program) {
    const Config *config = program->config;
    Arena scratch = {0};
    TestCases cases = {0};
    const char *trouble = NULL;
    // With no framework the whole program is one test, judged by its status.
    if (config->framework && !config->disabled.text.ptr && !config->broken)
        cases = list_program(&scratch, program, &trouble);
    if (!cases.count)
        VEC_PUSH(&scratch, &cases, (TestCase){.trouble = str_of(trouble)});
    Tests tests = {0};
    VEC_EACH (each, &cases) {
        each->prebuilt = true;
        VEC_PUSH(arena, &tests, cases_make_test(arena, program, *each));
    }
    arena_release(&scratch);
    return tests;
}

static bool has_tag(const TestCase *test_case, const char *tag) {
    VEC_EACH (own, &test_case->tags)
        if (strcasecmp(*own, tag) == 0)
            return true;
    return false;
}

RegexFound cases_rule_fits(const CaseRule *rule, const TestCase *test_case, Diag *diag) {
    VEC_EACH (tag, &rule->tags)
        if (!has_tag(test_case, *tag))
            return REGEX_NO;
    return rule->name ? regex_search(rule->name, str_of(test_case->name), 0, diag) : REGEX_YES;
}

static bool apply_rule(Arena *arena, const CaseRule *rule, const TestCase *test_case,
                       Script *script, Diag *diag) {
    RegexFound found = cases_rule_fits(rule, test_case, diag);
    if (found != REGEX_YES)
        return found == REGEX_NO;
    VEC_APPEND(arena, &script->required, &rule->required);
    VEC_APPEND(arena, &script->unsupported, &rule->unsupported);
    VEC_APPEND(arena, &script->xfail, &rule->xfail);
    if (rule->devices == RULE_NO_DEVICE && !test_case->entry)
        return diag_error(diag, rule->loc, "`devices: none` is only for the tests of a CTest tree");
    if (rule->devices != RULE_KEEPS_DEVICES)
        script->devices = rule->devices;
    script->exclusive |= rule->exclusive;
    return true;
}

static bool apply_rules(Arena *arena, const Config *config, const TestCase *test_case,
                        Script *script, Diag *diag) {
    VEC_EACH (rule, &config->case_rules)
        if (!apply_rule(arena, rule, test_case, script, diag))
            return false;
    return true;
}

static bool parse_program(Arena *arena, const char *file, const Test *test, Script *script,
                          Diag *diag) {
    Config config = *test->config;
    // For a test that ctest lists, this RUN line is never run. It only shows whether a device is
    // needed.
    if (test_entry(test))
        config.framework = FRAMEWORK_NONE;
    const char *line =
        str_printf(arena, "cd %%S && %s%%s%s", config.suite->backends.count ? "%{run} " : "",
                   config.framework ? " " CASE_KEY : "");
    config.run = (Clauses){0};
    VEC_PUSH(arena, &config.run, (Clause){str_of(line), {file, 0}});
    return script_parse(arena, file, STR(""), &config, script, diag);
}

bool cases_load_script(Arena *arena, const Test *test, Str *text, Script *script, Diag *diag) {
    const TestCase *test_case = test->test_case;
    const char *file = path_join(arena, test->config->suite->source_root, test->file);
    bool has_directives = test_files_has_directives(test->config, file);
    *text = STR("");
    if (test->config->broken)
        return diag_error(diag, (Loc){file, 0}, "its folder's configuration is broken:\n%s",
                          test->config->broken);
    if (!(test_case && test_case->prebuilt
              ? parse_program(arena, file, test, script, diag)
              : file_read_text(arena, file, MAX_SOURCE_BYTES, text, diag) &&
                    script_parse(arena, file, has_directives ? *text : STR(""), test->config,
                                 script, diag)))
        return false;
    // The rules say what such a file cannot say itself.
    if (!test_case && !has_directives)
        return apply_rules(arena, test->config, &(TestCase){.name = test->file}, script, diag);
    if (!test_case || !test_case->name || test_case->wanted)
        return true;
    if (test_case->entry) {
        *text = str_of(test_case->entry->summary);
        script->devices = test_case->entry->cards.count ? (int)test_case->entry->cards.count : 1;
    }
    if (!apply_rules(arena, test->config, test_case, script, diag))
        return false;
    if (script->devices == RULE_NO_DEVICE)
        script->steps.count = 0;
    if (script->devices == RULE_NO_DEVICE ||
        (test_case->entry && !test->config->suite->backends.count))
        script->devices = 1;
    return true;
}

bool cases_are_pending(const Test *test, const Script *script) {
    if (!test->config->framework || (test->test_case && !test->test_case->wanted))
        return false;
    VEC_EACH (step, &script->steps)
        if (str_has(step->text, STR(CASE_KEY)))
            return true;
    VEC_EACH (substitution, &test->config->substitutions)
        if (strstr(substitution->value, CASE_KEY))
            return true;
    return false;
}

// The next string literal, without its quotes, or identifier.
static bool next_token(Str *rest, Str *token) {
    for (; rest->len; *rest = str_from(*rest, 1)) {
        if (rest->ptr[0] == '"')
            return str_cut(str_from(*rest, 1), '"', token, rest);
        size_t len = 0;
        while (len < rest->len && (isalnum((unsigned char)rest->ptr[len]) || rest->ptr[len] == '_'))
            len++;
        if (len) {
            *token = str_slice(*rest, 0, len);
            *rest = str_from(*rest, len);
            return true;
        }
    }
    return false;
}

// Whether the macro, which starts at `start`, is used within the definition of another.
static bool is_in_definition(Str text, size_t start) {
    while (start && (text.ptr[start - 1] != '\n' ||
                     str_ends(str_trim_right(str_slice(text, 0, start)), STR("\\"))))
        start--;
    return str_starts(str_trim_left(str_from(text, start)), STR("#"));
}

// Collects the first two arguments of each macro such as TEST_CASE, alone and joined as GoogleTest
// joins them. False if the text generates names, or may get all of its cases from headers.
static bool guess_from_text(Arena *arena, Str whole, Words *names) {
    Words generators = WORDS("TEST_P", "TYPED_TEST", "TEMPLATE_", "METHOD_AS_", "REGISTER_");
    Str text = whole;
    for (size_t at; (at = str_find(text, STR("("))) != STR_NONE;) {
        size_t start = at;
        while (start &&
               (isupper((unsigned char)text.ptr[start - 1]) || strchr("_ ", text.ptr[start - 1])))
            start--;
        Str macro = str_slice(text, start, at), first, second = {0};
        text = str_from(text, at + 1);
        Str arguments = str_slice(text, 0, 1000);
        bool is_scenario = str_has(macro, STR("SCENARIO"));
        if ((!str_has(macro, STR("TEST")) && !is_scenario) || !next_token(&arguments, &first))
            continue;
        if (words_occur_in(generators, macro) ||
            is_in_definition(whole, (size_t)(macro.ptr - whole.ptr)))
            return false;
        next_token(&arguments, &second);
        const char *prefix = is_scenario ? "Scenario: " : "";
        VEC_PUSH(arena, names, str_printf(arena, "%s%.*s", prefix, STR_ARG(first)));
        VEC_PUSH(arena, names, str_printf(arena, "%s%.*s", prefix, STR_ARG(second)));
        VEC_PUSH(arena, names, str_printf(arena, "%.*s.%.*s", STR_ARG(first), STR_ARG(second)));
    }
    return (names->count || !str_has(whole, STR("#include"))) &&
           !str_has(whole, STR("RegisterTest"));
}

bool cases_guess_names(Arena *arena, const Test *test, Words *names) {
    *names = (Words){0};
    Str text;
    Script script;
    Diag ignored = {0};
    bool is_source = test->config->framework && !test->test_case &&
                     cases_load_script(arena, test, &text, &script, &ignored) &&
                     cases_are_pending(test, &script);
    diag_release(&ignored);
    return !is_source || guess_from_text(arena, text, names);
}
