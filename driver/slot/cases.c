#include "slot/cases.h"

#include "base/bounds.h"
#include "base/path.h"
#include "os/file.h"
#include "plan/case_builds.h"
#include "plan/commands.h"
#include "suite/frameworks.h"

void cases_place_build(Arena *arena, Source *source, const Device *device) {
    const CaseBuild *build = case_build_for(source->test, device);
    if (!device || !source->test->config->framework || (build && !build->kind))
        return;
    Str temp = str_of(source->paths.temp);
    source->paths.temp =
        str_printf(arena, "%.*s.%s-%.8s.tmp", (int)(temp.len - strlen(".tmp")), temp.ptr,
                   device->backend, hash_hex(hash_of(str_of(device->kind))).text);
}

bool cases_are_named(Clauses commands) {
    VEC_EACH (command, &commands)
        if (str_has(command->text, STR(MARK_CASE)))
            return true;
    return false;
}

bool cases_is_built(const Test *test) {
    return test->test_case && !test->test_case->wanted;
}

static void add_error(Attempt *attempt, ShellResult *result, Ending ending, const char *cause) {
    Buf log = {0};
    buf_add(&log, result->log);
    buf_end_line(&log);
    buf_printf(&log, "%s: error: %s", attempt->source->paths.source, cause);
    buf_end_line(&log);
    result->log = buf_finish(&log, attempt->lease->arena);
    result->ending = ending;
    result->reason = NULL;
}

// Whether the case's report can go nowhere but to the log: it has no option, pipe or redirection.
static bool reports_to_log(Clauses commands) {
    VEC_EACH (command, &commands) {
        Str text = str_trim(command->text);
        if (str_ends(text, STR(MARK_CASE)))
            return !str_has(text, STR(">")) && !str_has(text, STR(" -"));
    }
    return false;
}

ShellResult cases_run_one(Attempt *attempt, Clauses commands) {
    Arena *arena = attempt->lease->arena;
    const Test *test = attempt->source->test;
    Framework framework = test->config->framework;
    ShellResult result = {0};
    if (test->test_case->trouble.len) {
        add_error(attempt, &result, ENDED_MALFORMED, test->test_case->trouble.ptr);
        return result;
    }
    if (!test->test_case->name)
        return attempt_run(attempt, commands);
    Str args =
        str_of(words_quote(arena, framework_select(arena, framework, test->test_case->name)));
    bool logged = reports_to_log(commands);
    VEC_EACH (command, &commands)
        command->text = str_replace(arena, command->text, STR(MARK_CASE), args);
    result = attempt_run(attempt, commands);
    Ending ending =
        framework_judge(arena, framework, result.ending, result.log, logged, &result.reason);
    if (ending != result.ending && ending != ENDED_SELF_SKIPPED)
        add_error(attempt, &result, ending, result.reason);
    result.ending = ending;
    return result;
}

typedef struct Asking {
    Attempt *attempt;
    Clauses commands;
    ShellResult last;
} Asking;

// What follows %{case} is about a case's output, so it is left out.
static bool ask_program(void *context, Words args, Str *out) {
    Asking *asking = context;
    Arena *arena = asking->attempt->lease->arena;
    const char *file = str_printf(arena, "%s.cases", asking->attempt->source->paths.temp);
    Clauses commands = {0};
    VEC_EACH (command, &asking->commands) {
        size_t at = str_find(command->text, STR(MARK_CASE));
        VEC_PUSH(arena, &commands, *command);
        if (at == STR_NONE)
            continue;
        VEC_LAST(&commands)->text =
            str_of(str_printf(arena, "%.*s%s > %s", (int)at, command->text.ptr,
                              words_quote(arena, args), words_quote(arena, WORDS(file))));
        break;
    }
    folder_remove(file, NULL);
    asking->last = attempt_run(asking->attempt, commands);
    Ending ending = asking->last.ending;
    bool crashed = str_starts(asking->last.log, STR("Exit Code: -"));
    return (ending == ENDED_PASSED || ending == ENDED_FAILED || ending == ENDED_SELF_SKIPPED) &&
           !crashed && file_read(arena, file, MAX_SOURCE_BYTES, out, NULL);
}

ShellResult cases_list(Attempt *attempt, Clauses commands) {
    Arena *arena = attempt->lease->arena;
    const Test *test = attempt->source->test;
    Asking asking = {attempt, commands};
    TestCases cases = {0};
    if (!framework_list(arena, test->config, (Lister){&asking, ask_program}, &cases))
        cases.count = 0;
    Buf listing = {0};
    VEC_EACH (each, &cases) {
        if (test->test_case && strcmp(test->test_case->name, each->name) != 0)
            continue;
        message_put_name(&listing, each->name);
        message_put_words(&listing, each->tags);
        message_put_int(&listing, each->is_off);
    }
    attempt->cases = buf_finish(&listing, arena);
    ShellResult result = asking.last;
    if (attempt->cases.len)
        return (ShellResult){ENDED_PASSED, .warnings = result.warnings, .stuck = result.stuck};
    if (cases.count && test->test_case)
        add_error(attempt, &result, ENDED_MALFORMED,
                  str_printf(arena, "it has no case named '%s'", test->test_case->name));
    else if (result.ending == ENDED_PASSED || result.ending == ENDED_FAILED)
        add_error(attempt, &result, ENDED_MALFORMED,
                  str_printf(arena, "its program lists no %s cases",
                             framework_name(test->config->framework)));
    return result;
}
