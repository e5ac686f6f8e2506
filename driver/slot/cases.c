#include "slot/cases.h"

#include "base/path.h"
#include "plan/case_builds.h"
#include "slot/case_commands.h"
#include "slot/case_run.h"
#include "slot/split.h"
#include "suite/frameworks.h"

#include <errno.h>

void cases_place_build(Arena *arena, Source *source, const Device *device) {
    const CaseBuild *build = case_build_for(source->test, device);
    if (!device || !source->test->config->framework || (build && !build->kind))
        return;
    Str temp = str_of(source->paths.temp);
    source->paths.temp =
        str_printf(arena, "%.*s.%s-%.8s.tmp", (int)(temp.len - strlen(".tmp")), temp.ptr,
                   device->backend, hash_hex(hash_of(str_of(device->kind))).text);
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

ShellResult cases_run_one(Attempt *attempt) {
    const Test *test = attempt->source->test;
    ShellResult result = {0};
    if (test->test_case->trouble.len) {
        add_error(attempt, &result, ENDED_MALFORMED, test->test_case->trouble.ptr);
        return result;
    }
    if (!test->test_case->name)
        return attempt_run(attempt);
    const CaseBuild *build = case_build_for(test, attempt->device);
    const Test *listed = build ? map_get(&build->names, str_of(test->test_case->name)) : NULL;
    return case_run(attempt, (listed ? listed : test)->test_case);
}

typedef struct Asking {
    Attempt *attempt;
    const char *out_file, *list_file;
    Phases phases;
    ShellResult last;
} Asking;

// An external shell takes exit status 127 for a missing program, but here it may be a count of
// cases.
static bool has_exited(Ending ending) {
    return ending == ENDED_PASSED || ending == ENDED_FAILED || ending == ENDED_SELF_SKIPPED ||
           ending == ENDED_TOOL_MISSING;
}

static bool ask_program(void *context, Words args, ListOutput *answer) {
    Asking *asking = context;
    Attempt *attempt = asking->attempt;
    attempt->case_words = args;
    asking->last = split_run(attempt, &asking->phases, NULL);
    answer->out = framework_take_file(attempt->lease->arena, asking->out_file);
    answer->file = framework_take_file(attempt->lease->arena, asking->list_file);
    return has_exited(asking->last.ending);
}

// For coordinator/listings.c. A test that is one wanted case lists only that.
static Str encode_cases(Arena *arena, const Test *test, TestCases cases) {
    Buf listing = {0};
    VEC_EACH (each, &cases) {
        if (test->test_case && strcmp(test->test_case->name, each->name) != 0)
            continue;
        message_put_name(&listing, each->name);
        message_put_words(&listing, each->tags);
        message_put_int(&listing, each->is_off);
        message_put_int(&listing, each->is_older);
    }
    return buf_finish(&listing, arena);
}

ShellResult cases_list(Attempt *attempt, const Phases *phases) {
    Arena *arena = attempt->lease->arena;
    const Source *source = attempt->source;
    const Test *test = source->test;
    ShellResult result = {0};
    const char *folder = framework_make_folder(arena, path_folder(arena, source->paths.temp));
    if (!folder) {
        add_error(attempt, &result, ENDED_MALFORMED,
                  str_printf(arena, "cannot make a folder for its list: %s", strerror(errno)));
        return result;
    }
    Asking asking = {attempt, path_join(arena, folder, "out"),
                     path_join(arena, folder, "list.xml")};
    asking.phases = case_commands_for_listing(
        arena, test->config, phases, case_uses(arena, source, &attempt->tree), asking.out_file);
    attempt->config = framework_config(arena, test->config);
    const char *trouble;
    TestCases cases = framework_list(
        arena, test->config, (CaseProgram){asking.list_file, &asking, ask_program}, &trouble);
    attempt->cases = encode_cases(arena, test, cases);
    result = asking.last;
    if (attempt->cases.len)
        return (ShellResult){ENDED_PASSED, .warnings = result.warnings, .stuck = result.stuck};
    if (cases.count && test->test_case)
        add_error(attempt, &result, ENDED_MALFORMED,
                  str_printf(arena, "it has no case named '%s'", test->test_case->name));
    else if (result.ending == ENDED_PASSED || result.ending == ENDED_FAILED)
        add_error(attempt, &result, ENDED_MALFORMED, str_printf(arena, "its program %s", trouble));
    return result;
}
