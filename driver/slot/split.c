#include "slot/split.h"
#include "base/path.h"

// What --build-only can predict about the whole test, assuming that every run which can pass does.
typedef struct Forecast {
    int status;              // within the line
    const LaunchUse *failed; // the launch behind that status
    const LaunchUse *fatal;  // the first that is sure to end the test
    const char *not_built;   // why a part is left to be built when it runs
} Forecast;

typedef struct Walk {
    Attempt *attempt;
    Arena *arena;
    const Phases *phases;
    Build *build;
    Shell *shell;
    const Piece *last;  // with work for this phase; no later one needs to set up the shell
    const Piece *done;  // the last that was run
    bool after_run;     // the status so far is a guess about a run
    bool leg_ended;     // the next build command may overwrite the files of a run
    bool met_build_end; // the run has come to where the build stopped
    Forecast forecast;
} Walk;

// `take` gets each piece with the status before it, and gives the status after it.
static int walk_pieces(Walk *walk, int (*take)(Walk *, const Piece *, int status)) {
    int status = 0;
    VEC_EACH (piece, &walk->phases->pieces) {
        bool starts_line = piece == walk->phases->pieces.items || piece->line != piece[-1].line;
        if ((starts_line && status) || shell_has_ended(walk->shell) || walk->met_build_end)
            break;
        status = take(walk, piece, status);
    }
    return status;
}

static bool is_repeated(const Walk *walk, const Piece *piece) {
    return piece->sets_up && walk->last && piece < walk->last;
}

static int end_with_error(Walk *walk, const Piece *piece, Diag *diag) {
    shell_note(walk->shell, buf_str(&diag->text));
    shell_end(walk->shell, ENDED_MALFORMED, piece->line->source.loc.line, NULL);
    diag_release(diag);
    return 1;
}

static ShellResult with_error(Arena *arena, ShellResult result, Diag *diag) {
    Buf log = {0};
    buf_add(&log, result.log);
    buf_add(&log, buf_finish(&diag->text, arena));
    result.log = buf_finish(&log, arena);
    result.ending = ENDED_MALFORMED;
    result.reason = NULL;
    return result;
}

// The launches of a piece, which follow each other in the attempt's list.
static LaunchUses launches_of(const Walk *walk, const Piece *piece) {
    LaunchUses all = walk->attempt->launches.uses, own = {0};
    const Node *first = nodes_find(piece->pipeline->nodes, NODE_BIT(NODE_LAUNCH));
    if (!first || !walk->build)
        return own;
    own.items = all.items + (launch_use_of(all, first) - all.items);
    VEC_EACH (node, &piece->pipeline->nodes)
        own.count += node->kind == NODE_LAUNCH;
    return own;
}

// Where a piece may write files, as far as its text shows.
typedef struct Writes {
    bool in_temp, elsewhere;
} Writes;

static void note_writes(const Walk *walk, const Command *command, Writes *writes) {
    const char *folder = path_folder(walk->arena, walk->attempt->source->paths.temp);
    bool only_reads = false;
    VEC_EACH (word, &command->words)
        only_reads |= nodes_find(word->nodes, NODE_BIT(NODE_LAUNCH)) ||
                      words_has(WORDS("FileCheck", "grep", "count", "diff"), path_base(word->text));
    writes->in_temp |= !only_reads;
    VEC_EACH (redirect, &command->redirects) {
        const char *target = redirect->target.text;
        writes->elsewhere |= !only_reads && redirect->fd > 0 && redirect->kind != REDIRECT_COPY &&
                             strcmp(target, "/dev/null") != 0 && !path_below(target, folder);
    }
}

// A source or a header that an earlier run command makes does not exist yet while the test builds.
static bool may_read_what_runs_write(const Walk *walk, const Piece *piece, const LaunchUse *use) {
    Writes writes = {0};
    bool moved = false;
    for (const Piece *earlier = walk->phases->pieces.items; earlier < piece; earlier++) {
        moved |= strcmp(earlier->pipeline->commands.items[0].words.items[0].text, "cd") == 0;
        VEC_EACH (command, &earlier->pipeline->commands)
            if (earlier->phase == PHASE_RUN && !earlier->sets_up)
                note_writes(walk, command, &writes);
    }
    return writes.elsewhere ||
           (writes.in_temp && (moved || launches_read_temp(&walk->attempt->launches, use)));
}

static bool is_built_ahead(const Walk *walk, const Piece *piece, const LaunchUse *use) {
    return use->has_options && !piece->is_late && !may_read_what_runs_write(walk, piece, use);
}

static PipelineList build_steps(Walk *walk) {
    PipelineList steps = {0};
    VEC_EACH (piece, &walk->phases->pieces) {
        if (piece->phase == PHASE_BUILD || piece->sets_up)
            VEC_PUSH(walk->arena, &steps, piece->pipeline);
        walk->last = piece->phase == PHASE_BUILD ? piece : walk->last;
        LaunchUses uses = launches_of(walk, piece);
        VEC_EACH (use, &uses) {
            if (is_built_ahead(walk, piece, use)) {
                VEC_PUSH(walk->arena, &steps, &use->alone);
                walk->last = piece;
            }
        }
    }
    return steps;
}

static int run_step(Walk *walk, const Piece *piece, const Pipeline *pipeline, int status) {
    walk->done = piece;
    return shell_step(walk->shell, piece->line, pipeline, status);
}

static void build_launches(Walk *walk, const Piece *piece) {
    LaunchUses uses = launches_of(walk, piece);
    VEC_EACH (use, &uses) {
        if (is_built_ahead(walk, piece, use) && !shell_has_ended(walk->shell)) {
            run_step(walk, piece, &use->alone, 0);
            continue;
        }
        bundle_leave_launch(walk->build, use);
        walk->forecast.not_built =
            str_printf(walk->arena,
                       "not built: how the launch at line %d is to be built shows only as it runs",
                       piece->line->source.loc.line);
    }
}

static void forecast_launch(Walk *walk, const LaunchUse *use) {
    Forecast *forecast = &walk->forecast;
    Ending ending = launches_state(&walk->attempt->launches, use)->ending;
    if (ending == ENDED_NOT_BUILT) {
        forecast->not_built =
            "not built: only the device's own compiler can, so it travels as source";
    } else if (ending == ENDED_FAILED && use->failure_counts) {
        forecast->status = 1;
        forecast->failed = use;
    } else if (ending == ENDED_FAILED && !launch_is_negated(use)) {
        forecast->not_built = "not built: the kernel does not compile, and only the run can tell "
                              "whether the test expects that";
    } else if (ending != ENDED_FAILED && ending != ENDED_PASSED && !forecast->fatal) {
        forecast->fatal = use;
    }
}

// `status` is what the build has made of the piece.
static void forecast_piece(Walk *walk, const Piece *piece, int status) {
    Forecast *forecast = &walk->forecast;
    if (syntax_reaches(piece->pipeline, forecast->status)) {
        forecast->status = piece->phase == PHASE_BUILD ? status : 0;
        forecast->failed = NULL;
        LaunchUses uses = launches_of(walk, piece);
        VEC_EACH (use, &uses)
            forecast_launch(walk, use);
    }
    if (piece->pipeline == VEC_LAST(&piece->line->pipelines) && !forecast->fatal)
        forecast->fatal = forecast->failed;
}

static int run_build_command(Walk *walk, const Piece *piece, int status) {
    Diag diag = {0};
    if (walk->build && walk->leg_ended &&
        !bundle_store_leg(walk->arena, walk->build, piece->place, &diag))
        return end_with_error(walk, piece, &diag);
    walk->leg_ended = false;
    status = run_step(walk, piece, piece->pipeline, status);
    if (walk->build && walk->phases->statuses == STATUSES_KEPT)
        bundle_store_status(walk->build, piece->place, status);
    return status;
}

// Each run is assumed to pass. That reaches every build command that a passing test can reach,
// since phases_sort has left the others to the run phase.
static int take_for_build(Walk *walk, const Piece *piece, int status) {
    bool reached = syntax_reaches(piece->pipeline, status);
    walk->after_run &= piece->pipeline->joint != JOINT_ALWAYS;
    walk->leg_ended |= piece->starts_leg;
    if (piece->phase == PHASE_BUILD) {
        status = reached ? run_build_command(walk, piece, status) : status;
    } else if (!reached && walk->phases->statuses == STATUSES_LOST && status) {
        // The run phase would take the failed command for a passed one.
        walk->met_build_end = true;
    } else if (reached || walk->after_run) {
        build_launches(walk, piece);
        if (reached && is_repeated(walk, piece))
            run_step(walk, piece, piece->pipeline, status);
        status = reached ? 0 : status;
        walk->after_run = true;
    }
    forecast_piece(walk, piece, status);
    return status;
}

static void apply_forecast(const Walk *walk, ShellResult *result) {
    const LaunchUse *fatal = walk->forecast.fatal;
    const char *not_built = walk->forecast.not_built;
    if (walk->phases->late_line)
        not_built = str_printf(
            walk->arena, "not built: from line %d on, what is built depends on how a run ends",
            walk->phases->late_line);
    if (fatal) {
        Launches *launches = &walk->attempt->launches;
        const LaunchState *state = launches_state(launches, fatal);
        result->ending = state->ending;
        result->reason = state->reason;
        result->line = launches->last_run_line = fatal->line->source.loc.line;
        launches->failed_line = state->line;
    } else if (not_built && result->ending == ENDED_PASSED) {
        result->ending = ENDED_NOT_BUILT;
        result->reason = not_built;
    }
}

ShellResult split_build(Attempt *attempt, const Phases *phases, Build *build) {
    Walk walk = {attempt, attempt->lease->arena, phases, build};
    attempt->launches.build = build;
    walk.shell = attempt_begin_steps(attempt, build_steps(&walk));
    int status = walk_pieces(&walk, take_for_build);
    bool stopped = status || shell_has_ended(walk.shell);
    // The log is to start with a failing exit code if a launch fails the test.
    const LaunchUse *fatal = walk.forecast.fatal;
    bool only_launch_fails =
        !stopped && fatal &&
        launches_state(&attempt->launches, fatal)->ending != ENDED_SELF_SKIPPED;
    ShellResult result = attempt_finish_steps(attempt, walk.shell, only_launch_fails ? 1 : status);
    if (!build || result.ending == ENDED_INTERRUPTED)
        return result;
    if (stopped)
        bundle_store_stop(build, walk.done ? walk.done->place : (Place){0});
    // The record says how the build commands ended. Each launch has an entry of its own there.
    ShellResult stored =
        only_launch_fails ? (ShellResult){ENDED_PASSED, .log = result.log} : result;
    Diag diag = {0};
    if (!bundle_store(walk.arena, build, &stored, &diag))
        return with_error(walk.arena, result, &diag);
    apply_forecast(&walk, &result);
    return result;
}

static PipelineList run_steps(Walk *walk) {
    PipelineList steps = {0};
    VEC_EACH (piece, &walk->phases->pieces) {
        if (piece->prelude)
            VEC_PUSH(walk->arena, &steps, piece->prelude);
        if (piece->phase == PHASE_RUN || piece->sets_up)
            VEC_PUSH(walk->arena, &steps, piece->pipeline);
        walk->last = piece->phase == PHASE_RUN ? piece : walk->last;
    }
    return steps;
}

static int take_for_run(Walk *walk, const Piece *piece, int status) {
    Build *build = walk->build;
    if (!syntax_reaches(piece->pipeline, status))
        return status;
    walk->met_build_end = build && bundle_has_stopped(build, piece->place);
    if (walk->met_build_end)
        return 0;
    if (piece->phase == PHASE_RUN || is_repeated(walk, piece)) {
        Diag diag = {0};
        if (build && !bundle_restore(walk->arena, build, &piece->place, &diag))
            return end_with_error(walk, piece, &diag);
        if (piece->prelude)
            shell_step(walk->shell, piece->line, piece->prelude, status);
        if (!shell_has_ended(walk->shell))
            status = shell_step(walk->shell, piece->line, piece->pipeline, status);
    }
    if (piece->phase == PHASE_BUILD)
        return build ? bundle_status(build, piece->place) : 0;
    walk->done = piece;
    return status;
}

// Gives the test the build's ending. The log has what ran before that point, and then the build's
// log.
static ShellResult end_as_built(const Walk *walk, ShellResult ran, ShellResult built) {
    Buf log = {0};
    buf_add(&log, walk->done ? ran.log : STR(""));
    buf_add(&log, built.log);
    built.log = buf_finish(&log, walk->arena);
    built.warnings = ran.warnings;
    built.stuck = ran.stuck;
    return built;
}

ShellResult split_run(Attempt *attempt, const Phases *phases, Build *build) {
    Walk walk = {attempt, attempt->lease->arena, phases, build};
    ShellResult built = {ENDED_PASSED};
    Diag diag = {0};
    if (build && (!bundle_open(walk.arena, build, &built, &diag) ||
                  (!phases->runs && !bundle_restore(walk.arena, build, NULL, &diag))))
        return with_error(walk.arena, (ShellResult){0}, &diag);
    if (build && !phases->runs)
        return built;
    attempt->launches.build = build;
    walk.shell = attempt_begin_steps(attempt, run_steps(&walk));
    int status = walk_pieces(&walk, take_for_run);
    bool went_through = !status && !shell_has_ended(walk.shell);
    ShellResult ran = attempt_finish_steps(attempt, walk.shell, status);
    // A program that skips itself by a marker does so only if the rest of the test passes.
    bool is_well = ran.ending == ENDED_PASSED || ran.ending == ENDED_SELF_SKIPPED;
    return went_through && is_well && built.ending != ENDED_PASSED ? end_as_built(&walk, ran, built)
                                                                   : ran;
}
