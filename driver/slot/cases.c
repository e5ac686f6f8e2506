#include "slot/cases.h"

#include "base/bounds.h"
#include "base/path.h"
#include "os/file.h"
#include "plan/case_builds.h"
#include "slot/split.h"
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

static bool has_option_or_output(const CommandLine *line) {
    VEC_EACH (pipeline, &line->pipelines) {
        VEC_EACH (command, &pipeline->commands) {
            VEC_EACH (redirect, &command->redirects)
                if (redirect->fd > 0)
                    return true;
            VEC_EACH (word, &command->words)
                if (word->text[0] == '-')
                    return true;
        }
    }
    return false;
}

// Whether the case's report can go nowhere but to the log: it has no option, pipe or redirection.
static bool reports_to_log(const Tree *tree) {
    VEC_EACH (line, &tree->lines) {
        if (!line->pipelines.count || line->is_compound)
            continue;
        const Command *last = VEC_LAST(&VEC_LAST(&line->pipelines)->commands);
        const Node *node = syntax_bare_node(VEC_LAST(&last->words));
        if (node && node->kind == NODE_CASE)
            return !has_option_or_output(line);
    }
    return false;
}

ShellResult cases_run_one(Attempt *attempt, const Phases *phases) {
    Arena *arena = attempt->lease->arena;
    const Test *test = attempt->source->test;
    Framework framework = test->config->framework;
    ShellResult result = {0};
    if (test->test_case->trouble.len) {
        add_error(attempt, &result, ENDED_MALFORMED, test->test_case->trouble.ptr);
        return result;
    }
    const char *name = test->test_case->name;
    if (name)
        attempt->case_words = framework_select(arena, framework, name);
    result = test->test_case->prebuilt ? attempt_run(attempt) : split_run(attempt, phases, NULL);
    if (!name)
        return result;
    Ending ending = framework_judge(arena, framework, result.ending, result.log,
                                    reports_to_log(&attempt->tree), &result.reason);
    if (ending != result.ending && ending != ENDED_SELF_SKIPPED)
        add_error(attempt, &result, ending, result.reason);
    result.ending = ending;
    return result;
}

typedef struct Asking {
    Attempt *attempt;
    const char *file; // for the program's answer
    Phases phases;
    ShellResult last;
} Asking;

// What follows %{case} is about a case's output, so it is left out.
static Phases up_to_case(Arena *arena, const Phases *phases, const char *file) {
    Phases cut = *phases;
    cut.pieces.count = 0;
    VEC_EACH (piece, &phases->pieces) {
        Piece kept = *piece;
        bool is_last = nodes_find(piece->pipeline->nodes, NODE_BIT(NODE_CASE));
        if (is_last) {
            Pipeline *asking = ARENA_NEW(arena, Pipeline);
            *asking = tree_cut_pipeline(arena, piece->line, piece->pipeline, NODE_CASE, file);
            kept.pipeline = asking;
        }
        VEC_PUSH(arena, &cut.pieces, kept);
        if (is_last)
            break;
    }
    return cut;
}

static bool ask_program(void *context, Words args, Str *out) {
    Asking *asking = context;
    Attempt *attempt = asking->attempt;
    folder_remove(asking->file, NULL);
    attempt->case_words = args;
    asking->last = split_run(attempt, &asking->phases, NULL);
    Ending ending = asking->last.ending;
    return (ending == ENDED_PASSED || ending == ENDED_FAILED || ending == ENDED_SELF_SKIPPED) &&
           asking->last.status >= 0 &&
           file_read(attempt->lease->arena, asking->file, MAX_SOURCE_BYTES, out, NULL);
}

ShellResult cases_list(Attempt *attempt, const Phases *phases) {
    Arena *arena = attempt->lease->arena;
    const Test *test = attempt->source->test;
    const char *file = str_printf(arena, "%s.cases", attempt->source->paths.temp);
    Asking asking = {attempt, file, up_to_case(arena, phases, file)};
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
