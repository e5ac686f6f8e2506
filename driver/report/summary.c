#include "base/escape.h"
#include "report/console.h"
#include "report/histogram.h"
#include "report/mutant_summary.h"
#include "report/text.h"

enum { MOST_FEATURES = 20 };

static const Verdict lit_order[] = {
    VERDICT_EXCLUDED,  VERDICT_SKIPPED, VERDICT_UNSUPPORTED, VERDICT_WOULD_RUN, VERDICT_PASS,
    VERDICT_FLAKYPASS, VERDICT_FIXED,   VERDICT_XFAIL,       VERDICT_UPDATED,   VERDICT_UNRESOLVED,
    VERDICT_TIMEOUT,   VERDICT_FAIL,    VERDICT_XPASS,
};

static void print_group(Screen *screen, const char *title, Words names) {
    if (!names.count)
        return;
    buf_printf(&screen->pending, CONSOLE_STARS "\n%s (%zu):\n", title, names.count);
    VEC_EACH (name, &names) {
        buf_puts(&screen->pending, "  ");
        screen_add_name(screen, *name);
        buf_putc(&screen->pending, '\n');
    }
    buf_putc(&screen->pending, '\n');
}

// Excused failures are in lists of their own.
static void print_groups(Console *console, Arena *arena) {
    const Tally *tally = console->tally;
    for (size_t i = 0; i < COUNT_OF(lit_order); i++) {
        Verdict verdict = lit_order[i];
        bool listed = console->options->listed[verdict];
        if (!tally->verdicts[verdict] || !(listed || verdict_is_failure(verdict)))
            continue;
        Words names = {0};
        VEC_EACH (entry, &tally->entries)
            if ((*entry)->verdict == verdict && (listed || (*entry)->fails_run))
                VEC_PUSH(arena, &names, (*entry)->shown);
        print_group(&console->screen, str_printf(arena, "%s Tests", verdict_label(verdict)), names);
    }
    for (Listing listing = 0; listing < LISTING_COUNT; listing++)
        print_group(&console->screen, tally_listing_title(listing), tally->listings[listing]);
}

static int wider(int width, int other) {
    return other > width ? other : width;
}

static int digits(size_t count) {
    return snprintf(NULL, 0, "%zu", count);
}

static void print_counts(Console *console, Arena *arena) {
    const Tally *tally = console->tally;
    size_t total =
        console->discovered > tally->entries.count ? console->discovered : tally->entries.count;
    size_t counts[VERDICT_COUNT];
    memcpy(counts, tally->verdicts, sizeof(counts));
    size_t unreported =
        console->expected > tally->reported ? console->expected - tally->reported : 0;
    counts[VERDICT_SKIPPED] += unreported;
    if (total > tally->reported + unreported)
        counts[VERDICT_EXCLUDED] = total - tally->reported - unreported;

    int label_width = 0, count_width = 0;
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        if (console->options->terse && !verdict_is_failure(verdict))
            counts[verdict] = 0;
        if (counts[verdict]) {
            label_width = wider(label_width, (int)strlen(verdict_label(verdict)));
            count_width = wider(count_width, digits(counts[verdict]));
        }
    }
    Screen *screen = &console->screen;
    buf_printf(&screen->pending, "\nTotal Discovered Tests: %zu\n", total);
    for (size_t i = 0; i < COUNT_OF(lit_order); i++) {
        Verdict verdict = lit_order[i];
        if (!counts[verdict])
            continue;
        screen_add_colored(screen, screen_verdict_color(verdict),
                           str_printf(arena, "  %-*s", label_width, verdict_label(verdict)));
        buf_printf(&screen->pending, ": %*zu (%.2f%%)\n", count_width, counts[verdict],
                   (double)counts[verdict] / (double)total * 100);
    }
}

static void print_kinds(Screen *screen, const Tally *tally) {
    if (tally->kinds.entries.count)
        buf_puts(&screen->pending, "\nBy Device:\n");
    VEC_EACH (kind, &tally->kinds.entries) {
        buf_puts(&screen->pending, "  ");
        screen_add_name(screen, kind->key.ptr);
        const KindCounts *counts = kind->value;
        const char *separator = ":";
        for (size_t i = 0; i < COUNT_OF(lit_order); i++) {
            size_t count = counts->verdicts[lit_order[i]];
            if (count) {
                buf_printf(&screen->pending, "%s %zu %s", separator, count,
                           verdict_name(lit_order[i]));
                separator = ",";
            }
        }
        buf_putc(&screen->pending, '\n');
    }
}

static int costliest_first(const void *a, const void *b) {
    const MapEntry *left = a, *right = b;
    size_t left_count = *(size_t *)left->value, right_count = *(size_t *)right->value;
    if (left_count != right_count)
        return left_count < right_count ? 1 : -1;
    return strcmp(left->key.ptr, right->key.ptr);
}

static void print_missing(Console *console, Arena *arena) {
    VEC(MapEntry) features = {0};
    VEC_APPEND(arena, &features, &console->tally->missing.entries);
    if (!features.count)
        return;
    qsort(features.items, features.count, sizeof(MapEntry), costliest_first);
    size_t shown = features.count;
    if (shown > MOST_FEATURES && !console->options->listed[VERDICT_UNSUPPORTED])
        shown = MOST_FEATURES;
    Buf *out = &console->screen.pending;
    buf_puts(out, "\nSkips by Feature:\n");
    for (size_t i = 0; i < shown; i++) {
        const char *feature = features.items[i].key.ptr;
        buf_printf(out, "  %*zu %s ", digits(*(size_t *)features.items->value),
                   *(size_t *)features.items[i].value,
                   *feature == '!' ? "unsupported with" : "missing");
        screen_add_name(&console->screen, feature + (*feature == '!'));
        buf_putc(out, '\n');
    }
    if (shown < features.count)
        buf_printf(out, "  and %zu more, which --show-unsupported lists\n", features.count - shown);
}

static void print_unlisted(Console *console, Arena *arena) {
    if (!console->unlisted)
        return;
    words_sort(&console->unlisted_backends);
    buf_printf(&console->screen.pending,
               "\nNot listed above: %zu test%s for other back ends (%s). --show-unsupported lists "
               "them.\n",
               console->unlisted, text_plural(console->unlisted),
               words_join(arena, console->unlisted_backends, ", "));
}

static void print_remarks(Screen *screen, Color color, const char *title, Words remarks) {
    if (!remarks.count)
        return;
    buf_putc(&screen->pending, '\n');
    screen_add_colored(screen, color, title);
    buf_putc(&screen->pending, '\n');
    VEC_EACH (remark, &remarks)
        screen_add_lines(screen, str_of(*remark), "  ");
}

const char *console_what_did_not_run(const Console *console) {
    const Tally *tally = console->tally;
    if (console->mode == MODE_DRY_RUN)
        return "Dry run: nothing was built or run.";
    if (!tally->any_tried && tally->runs.items->info.no_execute)
        return "No test ran: under --no-execute, a pass means that the test would have.";
    if (!tally->any_tried)
        return "No test ran.";
    if (console->mode == MODE_BUILD_ONLY)
        return "Build only: nothing ran on a device, and a pass means that the test built.";
    return NULL;
}

static void print_caution(Screen *screen, const char *caution) {
    buf_putc(&screen->pending, '\n');
    screen_add_colored(screen, COLOR_YELLOW, caution);
    buf_putc(&screen->pending, '\n');
}

static void print_narrowings(Console *console, Arena *arena) {
    Words narrowings = {0};
    VEC_EACH (run, &console->tally->runs)
        if (run->info.with.count)
            words_add_once(arena, &narrowings, outcome_narrowing(arena, &run->info));
    VEC_EACH (narrowing, &narrowings)
        print_caution(&console->screen,
                      str_printf(arena, "Under %s, other combinations did not run.",
                                 escape_utf8(arena, *narrowing)));
}

static void print_closing(Console *console, Arena *arena) {
    const Tally *tally = console->tally;
    Screen *screen = &console->screen;
    size_t excused = 0;
    VEC_EACH (entry, &tally->entries)
        excused += verdict_is_failure((*entry)->verdict) && !(*entry)->fails_run;
    if (excused)
        buf_printf(&screen->pending, "\nNot failing the run: %zu known or quarantined failure%s.\n",
                   excused, text_plural(excused));
    const char *caution = console_what_did_not_run(console);
    if (caution)
        print_caution(screen, caution);
    print_narrowings(console, arena);
    if (!console->options->no_warnings)
        print_remarks(screen, COLOR_YELLOW, "Notices:", tally->notices);
    print_remarks(screen, COLOR_RED, "The run is incomplete:", tally->incomplete);
}

void console_summary(Console *console, double elapsed) {
    Arena arena = {0};
    Screen *screen = &console->screen;
    screen_end_bar(screen);
    if (console->options->slowest)
        histogram_print(screen, &arena, console->tally, (size_t)console->options->slowest);
    print_groups(console, &arena);
    if (!console->options->terse)
        buf_printf(&screen->pending, "\nTesting Time: %.2fs\n", elapsed);
    print_counts(console, &arena);
    if (!console->options->terse) {
        print_kinds(screen, console->tally);
        print_missing(console, &arena);
        print_unlisted(console, &arena);
    }
    if (console->tally->mutants)
        mutant_summary_print(screen, console->options, console->tally->mutants,
                             &console->tally->scores);
    print_closing(console, &arena);
    arena_release(&arena);
}
