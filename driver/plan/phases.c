#include "plan/phases.h"

#include "base/path.h"
#include "shell/prefixes.h"

typedef struct Sorter {
    Arena *arena;
    const Config *config;
    Phases phases;
    const CommandLine *line;
    Place place;
    bool running;  // a pipeline with a node has been seen
    bool leg_ends; // the next build pipeline starts a new leg
} Sorter;

// A compiler's name counts anywhere in the text, as in `ccache cc` or `sh -c 'cd x && cc y'`.
static bool names_compiler(const Sorter *sorter, Str text) {
    for (Str word; str_next_word(&text, &word);)
        if (words_has(sorter->config->cached_programs, path_base(str_dup(sorter->arena, word))))
            return true;
    return false;
}

// Looks at the parsed words, since the compiler's path may be in quotes.
static bool starts_compiler(const Sorter *sorter, const Pipeline *pipeline) {
    VEC_EACH (command, &pipeline->commands)
        if (words_has(sorter->config->cached_programs, path_base(command->words.items[0].text)))
            return true;
    return false;
}

static bool calls_compiler(const Sorter *sorter, const Pipeline *from, const Pipeline *end) {
    for (const Pipeline *pipeline = from; pipeline < end; pipeline++)
        if (sorter->phases.statuses == STATUSES_KEPT && starts_compiler(sorter, pipeline))
            return true;
    const char *start = from->text.ptr;
    return names_compiler(sorter,
                          (Str){start, (size_t)(end[-1].text.ptr + end[-1].text.len - start)});
}

static bool only_assigns(const Command *command) {
    VEC_EACH (word, &command->words)
        if (!is_assignment(word->text))
            return false;
    return true;
}

static bool sets_up_shell(const Sorter *sorter, const Pipeline *pipeline) {
    if (sorter->line->is_compound || pipeline->commands.count != 1 ||
        nodes_find(pipeline->nodes, ~NODE_BIT(NODE_AUX)))
        return false;
    const Command *command = pipeline->commands.items;
    const char *name = command->words.items[0].text;
    return words_has(WORDS("cd", "pushd", "popd", "export", "umask", "ulimit"), name) ||
           (sorter->config->shell &&
            (words_has(WORDS("set", "unset", "shopt"), name) || only_assigns(command)));
}

static void add(Sorter *sorter, const Pipeline *pipeline, Phase phase) {
    bool builds = phase == PHASE_BUILD;
    sorter->place.part += builds && sorter->phases.statuses == STATUSES_KEPT;
    VEC_PUSH(sorter->arena, &sorter->phases.pieces,
             (Piece){sorter->line, pipeline, phase, sorter->place, sets_up_shell(sorter, pipeline),
                     .starts_leg = builds && sorter->leg_ends});
    sorter->leg_ends = !builds;
}

// Pipelines after a run are taken to read its output, and so belong to the run phase, unless they
// compile or the suite marks every run line.
static void add_without_nodes(Sorter *sorter, const Pipeline *from, const Pipeline *end) {
    if (from == end)
        return;
    bool only_sets_up = from + 1 == end && sets_up_shell(sorter, from);
    bool builds = !sorter->running || calls_compiler(sorter, from, end) ||
                  (sorter->config->unmarked_lines_build && !only_sets_up);
    for (; from < end; from++)
        add(sorter, from, builds ? PHASE_BUILD : PHASE_RUN);
}

// The first pipeline of the part of the line that cannot be split, or the line's end.
static const Pipeline *find_inseparable(const Sorter *sorter) {
    const CommandLine *line = sorter->line;
    const Pipeline *first = line->pipelines.items, *end = first + line->pipelines.count;
    const Pipeline *start = first;
    while (start < end && !start->nodes.count)
        start++;
    if (sorter->phases.statuses == STATUSES_KEPT || start == end)
        return end;
    if (sorter->config->shell && line->substitutes)
        return first;
    while (start->joint == JOINT_OR)
        start--;
    for (const Pipeline *pipeline = start; pipeline < end; pipeline++)
        if (pipeline->joint == JOINT_OR)
            return start;
    return end;
}

// A line alternates between pipelines that may build, and pipelines that run.
static void sort_line(Sorter *sorter) {
    const Pipeline *next = sorter->line->pipelines.items;
    const Pipeline *end = next + sorter->line->pipelines.count, *rest = find_inseparable(sorter);
    while (next < end) {
        const Pipeline *start = next;
        while (next < rest && !next->nodes.count)
            next++;
        add_without_nodes(sorter, start, next);
        sorter->running |= next < end;
        while (next < end &&
               (next >= rest || next->nodes.count || !calls_compiler(sorter, next, next + 1)))
            add(sorter, next++, PHASE_RUN);
        sorter->place.part += sorter->phases.statuses == STATUSES_LOST;
    }
}

// Finds the first piece that builds or sets up, and that a passing test reaches or skips depending
// on how a run ends. `run && build` with no `||` or `;` after it does not count: either the build
// is reached or the test fails.
static Piece *find_dependent(const Phases *phases) {
    Piece *found = NULL, *candidate = NULL;
    bool after_run = false;
    VEC_EACH (piece, &phases->pieces) {
        Joint joint = piece->pipeline->joint;
        if (piece->pipeline == piece->line->pipelines.items)
            candidate = NULL;
        after_run &= joint != JOINT_ALWAYS;
        if (!candidate && after_run && (piece->phase == PHASE_BUILD || piece->sets_up))
            candidate = piece;
        if (!found && joint != JOINT_AND)
            found = candidate;
        after_run |= piece->phase == PHASE_RUN && !piece->sets_up;
    }
    return found;
}

// Any later build may need what that piece makes, so all of them wait for the run phase too.
static void defer_dependent_builds(Phases *phases) {
    Piece *first = find_dependent(phases);
    for (Piece *piece = first; piece && piece <= VEC_LAST(&phases->pieces); piece++) {
        if (piece->phase == PHASE_BUILD && !phases->late_line)
            phases->late_line = piece->line->source.loc.line;
        *piece = (Piece){piece->line, piece->pipeline, PHASE_RUN, piece->place, .is_late = true};
    }
}

static bool is_read_by_other_phase(Arena *arena, const Phases *phases, const Piece *setter,
                                   const Word *assignment) {
    int length = (int)strcspn(assignment->text, "=");
    Words spellings = WORDS(str_printf(arena, "$%.*s", length, assignment->text),
                            str_printf(arena, "${%.*s", length, assignment->text));
    for (const Piece *piece = setter; piece <= VEC_LAST(&phases->pieces); piece++)
        if ((piece->phase != setter->phase || (piece > setter && piece->sets_up)) &&
            words_occur_in(spellings, piece->pipeline->text))
            return true;
    return false;
}

// An assignment such as `log=$(make)` runs a command, so the other phase repeats it only if it
// needs the value.
static void spare_substitutions(Arena *arena, Phases *phases) {
    VEC_EACH (piece, &phases->pieces) {
        if (!piece->sets_up || !only_assigns(piece->pipeline->commands.items))
            continue;
        bool works = false, needed = false;
        VEC_EACH (word, &piece->pipeline->commands.items->words)
            works |= word->varies && strpbrk(word->text, "(`");
        VEC_EACH (word, &piece->pipeline->commands.items->words)
            needed |= !works || is_read_by_other_phase(arena, phases, piece, word);
        piece->sets_up = needed;
    }
}

Phases phases_sort(Arena *arena, const Config *config, const Tree *tree, Statuses statuses) {
    Sorter sorter = {arena, config, {.statuses = statuses}};
    VEC_EACH (line, &tree->lines) {
        // A line that is empty or left out for this device may run on the device that uses this
        // build.
        bool follows_gap = line->source.number > sorter.place.command + 1;
        if (follows_gap || !line->pipelines.count)
            sorter.leg_ends |= sorter.phases.pieces.count > 0;
        sorter.line = line;
        sorter.place = (Place){line->source.number};
        if (line->pipelines.count)
            sort_line(&sorter);
    }
    Phases phases = sorter.phases;
    if (statuses == STATUSES_KEPT)
        defer_dependent_builds(&phases);
    spare_substitutions(arena, &phases);
    VEC_EACH (piece, &phases.pieces) {
        phases.builds |= piece->phase == PHASE_BUILD ||
                         nodes_find(piece->pipeline->nodes, NODE_BIT(NODE_LAUNCH));
        phases.runs |= piece->phase == PHASE_RUN;
    }
    return phases;
}
