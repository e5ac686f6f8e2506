#include "slot/built_for.h"

#include "plan/phases.h"

static bool has_piece(const Phases *phases, const Piece *wanted) {
    VEC_EACH (piece, &phases->pieces)
        if (piece->line->source.number == wanted->line->source.number &&
            str_eq(piece->pipeline->text, wanted->pipeline->text))
            return true;
    return false;
}

// The first build command that only `these` have, or NULL.
static const Piece *find_own_build(const Phases *these, const Phases *those) {
    VEC_EACH (piece, &these->pieces)
        if (piece->phase == PHASE_BUILD && !has_piece(those, piece))
            return piece;
    return NULL;
}

// Finds a line whose launch options differ. A line with more or fewer launches is skipped:
// bundle_find_launch rejects it if the test reaches it.
static const CommandLine *find_other_options(Arena *arena, LaunchUses these, LaunchUses those) {
    VEC_EACH (use, &these) {
        const LaunchUse *other = launch_use_of(those, &use->node);
        if (other && launch_count_in_line(use) == launch_count_in_line(other) && use->has_options &&
            other->has_options &&
            strcmp(words_quote(arena, use->options), words_quote(arena, other->options)) != 0)
            return use->line;
    }
    return NULL;
}

typedef struct Commands {
    Tree tree;
    Phases phases;
    LaunchUses launches;
} Commands;

// The test's commands on the target, or NULL if they do not expand.
static const Commands *commands_on(Arena *arena, const Source *source, Target target) {
    const Config *config = source->test->config;
    RunLines lines;
    Diag unheard = {0};
    bool expands = commands_expand(arena, source, &target, &lines, &unheard);
    diag_release(&unheard);
    if (!expands)
        return NULL;
    Commands *commands = ARENA_NEW(arena, Commands);
    commands->tree = tree_parse(arena, config, lines);
    commands->phases = phases_sort(arena, config, &commands->tree, STATUSES_KEPT);
    commands->launches = launch_uses(arena, config, &commands->tree);
    return commands;
}

static const CommandLine *find_difference(Arena *arena, const Commands *wanted,
                                          const Commands *built) {
    const Piece *piece = find_own_build(&wanted->phases, &built->phases);
    piece = piece ? piece : find_own_build(&built->phases, &wanted->phases);
    return piece ? piece->line : find_other_options(arena, wanted->launches, built->launches);
}

// Both sets of commands are expanded here, since paths and compilers' names differ on the machine
// that built.
bool built_for_check(Arena *arena, const Build *build, Target target, Diag *diag) {
    Device then;
    if (build->source->test->config->shared_build || !bundle_built_for(arena, build, &then))
        return true;
    const Commands *wanted = commands_on(arena, build->source, target);
    target.device = &then;
    const Commands *built = commands_on(arena, build->source, target);
    const CommandLine *line = wanted && built ? find_difference(arena, wanted, built) : NULL;
    if (!line)
        return true;
    diag_report_error(diag, line->source.loc,
                      "the bundle's build is for %s, whose features gave this line another command",
                      then.kind);
    diag_hint(diag, "run --build-only with a --profile of this device");
    return false;
}
