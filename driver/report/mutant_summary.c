#include "report/mutant_summary.h"

#include "report/text.h"

static void print_line(Screen *screen, const char *indent, const char *text) {
    buf_puts(&screen->pending, indent);
    screen_add_name(screen, text);
    buf_putc(&screen->pending, '\n');
}

// The line as the mutant has it. NULL where the change is all of the line, or goes past it.
static const char *changed_line(Arena *arena, Str line, const MutantResult *mutant) {
    Str before = str_slice(line, 0, (size_t)mutant->column - 1), after = str_from(line, before.len);
    if (!str_skip(&after, mutant->from) || !mutant->to.len ||
        (!str_trim(before).len && !str_trim(after).len))
        return NULL;
    const char *changed =
        str_printf(arena, "%.*s%.*s%.*s", STR_ARG(before), STR_ARG(mutant->to), STR_ARG(after));
    return mutant_text(arena, str_of(changed));
}

static void print_survivors(Screen *screen, Arena *arena, const MutantScore *score) {
    Str rest = score->file->text, line = {0};
    int number = 0;
    VEC_EACH (each, &score->survivors) {
        const MutantResult *mutant = *each;
        while (number < mutant->line && str_next_line(&rest, &line))
            number++;
        const char *to = mutant->to.len
                             ? str_printf(arena, "became `%s`", mutant_text(arena, mutant->to))
                             : "was dropped";
        print_line(screen, "  ",
                   str_printf(arena, "%s:%d: %s: `%s` %s", mutant->file, mutant->line, mutant->kind,
                              mutant_text(arena, mutant->from), to));
        const char *changed = changed_line(arena, line, mutant);
        if (changed)
            print_line(screen, "      ", changed);
    }
}

static void print_table(Screen *screen, const MutantScores *scores) {
    Buf *out = &screen->pending;
    buf_puts(out, "\n   Score  Killed  Survived  Not built  Identical  File\n");
    VEC_EACH (score, &scores->files) {
        if (mutant_score_count(score))
            buf_printf(out, "  %5.1f%%", mutant_score_percent(score));
        else
            buf_printf(out, "  %6s", "-");
        buf_printf(out, "  %6zu  %8zu  %9zu  %9zu", score->counts[MUTANT_KILLED],
                   score->counts[MUTANT_SURVIVED], score->counts[MUTANT_NOT_BUILT],
                   score->counts[MUTANT_IDENTICAL]);
        print_line(screen, "  ", score->file->path);
    }
}

static void print_lists(Screen *screen, Arena *arena, const MutantResults *results,
                        const MutantScores *scores) {
    Buf *out = &screen->pending;
    if (results->unmutated.count)
        buf_printf(out, "\nTests With No Mutants (%zu):\n", results->unmutated.count);
    VEC_EACH (line, &results->unmutated)
        print_line(screen, "  ", *line);
    if (scores->total.counts[MUTANT_SURVIVED])
        buf_printf(out, "\nSurviving Mutants (%zu):\n", scores->total.counts[MUTANT_SURVIVED]);
    VEC_EACH (score, &scores->files)
        print_survivors(screen, arena, score);
    if (scores->files.count)
        print_table(screen, scores);
}

bool mutant_summary_falls_short(const ReportOptions *options, const MutantScores *scores) {
    size_t count = mutant_score_count(&scores->total);
    return count &&
           100 * (double)scores->total.counts[MUTANT_KILLED] / (double)count < options->min_score;
}

void mutant_summary_print(Screen *screen, const ReportOptions *options,
                          const MutantResults *results, const MutantScores *scores) {
    Arena arena = {0};
    Buf *out = &screen->pending;
    const MutantScore *total = &scores->total;
    size_t count = mutant_score_count(total);
    if (!options->terse)
        print_lists(screen, &arena, results, scores);
    buf_putc(out, '\n');
    size_t never = results->never_on_gpu, risky = results->withheld - never;
    if (results->withheld > never)
        buf_printf(out,
                   "Not run on a GPU without --max-risk: %zu mutant%s that could race or leave a "
                   "buffer.\n",
                   risky, text_plural(risky));
    if (never)
        buf_printf(
            out,
            "Never run on a GPU: %zu mutant%s that could hang, for all that gpulit can tell.\n",
            never, text_plural(never));
    if (results->unchosen)
        buf_printf(out, "Left out by --max-mutants: %zu.\n", results->unchosen);
    bool is_short = mutant_summary_falls_short(options, scores);
    const char *line = "Mutation Score: none, since no mutant counts";
    if (count)
        line = str_printf(
            &arena, "Mutation Score: %.1f%% (%zu of %zu killed)%s", mutant_score_percent(total),
            total->counts[MUTANT_KILLED], count,
            is_short ? str_printf(&arena, ", below --min-score %g", options->min_score) : "");
    screen_add_colored(screen, is_short ? COLOR_RED : count ? COLOR_BOLD : COLOR_YELLOW, line);
    buf_putc(out, '\n');
    arena_release(&arena);
}
