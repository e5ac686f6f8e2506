// `gpulit mutate PATH...`: a run whose passing launch tests then meet the mutants of their kernels.
#include "cli/commands.h"
#include "cli/option_tables.h"
#include "cli/run.h"
#include "plan/mutation.h"

#include <sys/resource.h>

static const char INTRO[] =
    "usage: gpulit mutate [options] PATH...\n"
    "Breaks each kernel in many small ways, and lists the changes that its tests do not notice.\n"
    "Your files stay as they are.\n"
    "\n"
    "  gpulit mutate tests/scan.cl                        what does this test miss?\n"
    "  gpulit mutate --html mutants.html tests/           the survivors beside the source\n"
    "  gpulit mutate --max-mutants 200 --min-score 90 tests/\n"
    "  gpulit mutate --sanitize=race --operators barrier tests/\n"
    "\n"
    "Exit status: 0 all well, 1 the score is below --min-score, 2 bad usage, 3 a test does not "
    "pass\n"
    "unchanged, no mutant counts, or the run is incomplete.\n";

typedef struct MutateRequest {
    MutationOptions options;
    int risk; // a MutantRisk, or NONE
} MutateRequest;

static bool add_operator(Arena *arena, MutationOptions *options, const char *name, Diag *diag) {
    Words known = {(const char **)mutation_operator_names, MUTATE_COUNT};
    for (MutationOperator kind = 0; kind < MUTATE_COUNT; kind++) {
        if (strcmp(name, known.items[kind]) == 0) {
            options->operators |= OPERATOR_BIT(kind);
            return true;
        }
    }
    return diag_error(diag, NOWHERE, "--operators takes some of %s, not '%s'",
                      words_join(arena, known, ", "), name);
}

static bool add_operators(void *target, const char *value, Diag *diag) {
    Arena arena = {0};
    MutationOptions *options = &((MutateRequest *)target)->options;
    Words names = words_split(&arena, str_of(value), ",");
    bool ok = names.count || add_operator(&arena, options, value, diag);
    VEC_EACH (name, &names)
        ok &= add_operator(&arena, options, *name, diag);
    arena_release(&arena);
    return ok;
}

// In the order of MutantRisk.
#define RISKS "value|race|stray"
#define FIELD(name) offsetof(MutateRequest, name)

static const Arg mutate_args[] = {
    {"--operators", ARG_CALL, 0, "NAME,...",
     "only these kinds of change: arithmetic, comparison, bound, constant, statement, branch, "
     "barrier, fence, atomic, index, lane-mask",
     .apply = add_operators},
    {"--max-mutants", ARG_COUNT, FIELD(options.max_mutants), "N",
     "try a sample of N mutants, in each shard"},
    {"--seed", ARG_NUMBER, FIELD(options.seed), "N", "which sample that is (default: 0)"},
    {"--max-risk", ARG_CHOICE, FIELD(risk), RISKS,
     "what a mutant may do on a GPU: store wrong values (the default), also race, or also use "
     "wrong addresses and loop bounds"},
    {0},
};

// A run's options that would write to the user's files, judge tests in other ways, or run nothing.
static const char LEFT_OUT[] =
    "--baseline --quarantine --resume --resume-passed --resume-since --report-failures-only "
    "--filter-failed --failed-in --max-failures --max-retries-per-test --repeat --run-unsupported "
    "--ignore-fail --update-tests --update-golden --save-buffers --per-test-coverage "
    "--skip-test-time-recording --profile";

static const Arg *without_others(Arena *arena, const Arg *table) {
    Words left_out = words_split(arena, str_of(LEFT_OUT), " ");
    VEC(Arg) kept = {0};
    for (const Arg *arg = table; arg->names; arg++)
        if (!words_has(left_out, arg->names))
            VEC_PUSH(arena, &kept, *arg);
    VEC_PUSH(arena, &kept, (Arg){0});
    return kept.items;
}

// Whoever names an operator that makes races wants those mutants.
static MutantRisk default_risk(const MutationOptions *options) {
    OperatorSet racing = OPERATOR_BIT(MUTATE_BARRIER) | OPERATOR_BIT(MUTATE_FENCE) |
                         OPERATOR_BIT(MUTATE_ATOMIC) | OPERATOR_BIT(MUTATE_LANE_MASK);
    return options->operators & racing ? RISK_RACE : RISK_VALUE;
}

// What all the shards of a run must share.
static Words describe(Arena *arena, const MutationOptions *options) {
    Words names = {0}, words = {0};
    for (MutationOperator kind = 0; kind < MUTATE_COUNT; kind++)
        if (options->operators & OPERATOR_BIT(kind))
            VEC_PUSH(arena, &names, mutation_operator_names[kind]);
    if (options->operators != ALL_OPERATORS)
        VEC_PUSH(arena, &words, str_printf(arena, "--operators=%s", words_join(arena, names, ",")));
    if (options->most_on_gpu != RISK_VALUE)
        VEC_PUSH(arena, &words,
                 str_printf(arena, "--max-risk=%s",
                            words_split(arena, STR(RISKS), "|").items[options->most_on_gpu]));
    if (options->max_mutants)
        VEC_PUSH(
            arena, &words,
            str_printf(arena, "--max-mutants=%d --seed=%d", options->max_mutants, options->seed));
    return words;
}

static void settle(Arena *arena, MutateRequest *own, RunRequest *request) {
    MutationOptions *options = &own->options;
    options->is_risk_given = own->risk != NONE;
    options->most_on_gpu = options->is_risk_given ? (MutantRisk)own->risk : default_risk(options);
    options->operators = options->operators ? options->operators : ALL_OPERATORS;
    options->allows_none = request->allow_empty || request->select.shard_count;
    request->run.mutation = options;
    request->own_options = describe(arena, options);
    request->keep_times = true;
    if (request->report.results == SHOWN_DEFAULT && request->report.outputs < SHOWN_ALL)
        request->report.results = SHOWN_FAILED_OR_FLAKY;
}

int command_mutate(Arena *arena, Words args) {
    MutateRequest own = {.risk = NONE};
    RunRequest request;
    const ArgGroup groups[] = {
        {"Mutants", mutate_args, &own},
        {"The score", score_args, &request.report},
        {"Output", without_others(arena, report_args), &request.report},
        {"Choosing tests", without_others(arena, select_args), &request.select},
        {"Choosing devices", without_others(arena, device_args), &request.devices},
        {"Running", without_others(arena, running_args), &request},
        {"Choosing combinations", without_others(arena, debug_args), &request.run.debug},
        {"Configuration", suite_args, &request.suite},
        {0},
    };
    int status = EXIT_WELL;
    bool parsed =
        run_args_parse_as(arena, &(Usage){"gpulit mutate", INTRO, groups}, args, &request, &status);
    settle(arena, &own, &request);
    // Mutants crash by design, and a core file would land beside the tests.
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    return run_carry_out(arena, &request, parsed, status);
}
