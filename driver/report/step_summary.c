// The summary is Markdown, which passes HTML through up to the next empty line. So it is all HTML
// with no empty line. Users' text goes in <code> or <pre>, where GitHub does not make links.
#include "report/step_summary.h"

#include "base/escape.h"
#include "os/file.h"
#include "report/text.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

enum {
    STEP_BYTES = 1 << 20, // GitHub shows nothing of a step that writes more
    SPARE_BYTES = 8192,   // for the headings, closing tags and counts of what is left out
    MOST_LISTED = 200,    // of one list
    MOST_LOGS = 50,
    LINE_BYTES = 1000,
    LOG_BYTES = 8000,
};

typedef struct Summary {
    const Tally *tally;
    const Journal *journal;
    Buf out;
    size_t room;
    Arena scratch;
} Summary;

static void add_text(Summary *summary, const char *tag, Str text, size_t limit) {
    buf_printf(&summary->out, "<%s>", tag);
    escape_add(&summary->out, text_shorten(&summary->scratch, text, limit), ESCAPE_XML_ATTRIBUTE);
    buf_printf(&summary->out, "</%s>", tag);
}

static void add_code(Summary *summary, const char *text) {
    add_text(summary, "code", str_of(text), LINE_BYTES);
}

// Takes back what was added since `start`, if the summary has become too long.
static bool fits(Summary *summary, size_t start) {
    arena_release(&summary->scratch);
    if (summary->out.len <= summary->room)
        return true;
    buf_set_len(&summary->out, start);
    return false;
}

static void add_left_out(Summary *summary, size_t count) {
    if (count)
        buf_printf(&summary->out, "<p>And %zu more, which the step's log lists.</p>\n", count);
}

static void add_list(Summary *summary, const char *title, Words lines, bool is_open) {
    if (!lines.count)
        return;
    Buf *out = &summary->out;
    buf_printf(out, "<details%s><summary>%s (%zu)</summary><ul>\n", is_open ? " open" : "", title,
               lines.count);
    size_t shown = 0;
    for (; shown < lines.count && shown < MOST_LISTED; shown++) {
        size_t start = out->len;
        buf_puts(out, "<li>");
        add_code(summary, lines.items[shown]);
        buf_puts(out, "</li>\n");
        if (!fits(summary, start))
            break;
    }
    buf_puts(out, "</ul>\n");
    add_left_out(summary, lines.count - shown);
    buf_puts(out, "</details>\n");
}

static void add_heading(Summary *summary, const char *caution) {
    const Tally *tally = summary->tally;
    Buf *out = &summary->out;
    size_t excused = 0;
    VEC_EACH (entry, &tally->entries)
        excused += verdict_is_failure((*entry)->verdict) && !(*entry)->fails_run;
    buf_puts(out, "\n<h3>gpulit: ");
    if (tally->failing)
        buf_printf(out, "%zu test%s failed%s", tally->failing, text_plural(tally->failing),
                   tally->incomplete.count ? ", and the run is incomplete" : "");
    else if (tally->incomplete.count)
        buf_puts(out, "the run is incomplete");
    else if (tally->mutants)
        buf_printf(out, "%.1f%% of %zu mutants killed", mutant_score_percent(&tally->scores.total),
                   mutant_score_count(&tally->scores.total));
    else
        buf_puts(out, excused ? "no new failure" : caution ? "nothing failed" : "passed");
    if (excused)
        buf_printf(out, ", %zu excused", excused);
    if (tally->verdicts[VERDICT_FLAKYPASS])
        buf_printf(out, ", %zu flaky", tally->verdicts[VERDICT_FLAKYPASS]);
    buf_puts(out, "</h3>\n");
    if (caution)
        buf_printf(out, "<p>%s</p>\n", caution);
}

static void add_counts_row(Summary *summary, const size_t *counts, const bool *has_column) {
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (has_column[verdict])
            buf_printf(&summary->out, "<td align=\"right\">%zu</td>", counts[verdict]);
    buf_puts(&summary->out, "</tr>\n");
}

static void add_counts(Summary *summary) {
    const Tally *tally = summary->tally;
    Buf *out = &summary->out;
    bool has_column[VERDICT_COUNT];
    buf_puts(out, "<table>\n<tr><th></th>");
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        has_column[verdict] = tally->verdicts[verdict] > 0;
        VEC_EACH (kind, &tally->kinds.entries)
            has_column[verdict] |= ((const KindCounts *)kind->value)->verdicts[verdict] > 0;
        if (has_column[verdict])
            buf_printf(out, "<th>%s</th>", verdict_label(verdict));
    }
    buf_puts(out, "</tr>\n<tr><th align=\"left\">All tests</th>");
    add_counts_row(summary, tally->verdicts, has_column);
    VEC_EACH (kind, &tally->kinds.entries) {
        size_t start = out->len;
        buf_puts(out, "<tr><td>");
        add_code(summary, kind->key.ptr);
        buf_puts(out, "</td>");
        add_counts_row(summary, ((const KindCounts *)kind->value)->verdicts, has_column);
        if (!fits(summary, start))
            break;
    }
    buf_puts(out, "</table>\n");
}

static void add_log(Summary *summary, const TestResult *result, const DeviceResult *device) {
    Arena *arena = &summary->scratch;
    Buf *out = &summary->out;
    buf_printf(out, "<details><summary>%s: ", verdict_name(device->verdict));
    add_code(summary, outcome_name(arena, result));
    buf_puts(out, " on ");
    add_code(summary, outcome_place(arena, device, summary->tally->runs));
    if (device->line)
        buf_printf(out, ", line %d", device->line);
    buf_puts(out, "</summary>");
    add_text(summary, "pre", str_trim(outcome_log(device)), LOG_BYTES);
    if (device->reproduce) {
        buf_puts(out, "<p>Reproduce:</p>");
        add_text(summary, "pre", str_of(device->reproduce), LOG_BYTES);
    }
    buf_puts(out, "</details>\n");
}

static void add_logs(Summary *summary) {
    const Tally *tally = summary->tally;
    size_t shown = 0;
    if (tally->failing)
        buf_puts(&summary->out, "<h4>Logs of the failures</h4>\n");
    VEC_EACH (entry, &tally->entries) {
        TestResult result;
        if (!(*entry)->fails_run || shown == MOST_LOGS ||
            !journal_read_result(summary->journal, &summary->scratch, (*entry)->record, &result))
            continue;
        size_t start = summary->out.len;
        VEC_EACH (device, &result.devices)
            if (outcome_fails_run(device))
                add_log(summary, &result, device);
        if (!fits(summary, start))
            break;
        shown++;
    }
    add_left_out(summary, tally->failing - shown);
}

// What matters most comes first, since the room may run out.
static void compose(Summary *summary, const char *caution) {
    const Tally *tally = summary->tally;
    Arena arena = {0};
    Words failed = {0}, retried = {0}, narrowings = {0};
    VEC_EACH (entry, &tally->entries) {
        if ((*entry)->fails_run)
            VEC_PUSH(&arena, &failed, (*entry)->shown);
        else if ((*entry)->verdict == VERDICT_FLAKYPASS)
            VEC_PUSH(&arena, &retried, (*entry)->shown);
    }
    VEC_EACH (run, &tally->runs)
        if (run->info.with.count)
            words_add_once(&arena, &narrowings, outcome_narrowing(&arena, &run->info));
    add_heading(summary, caution);
    add_list(summary, "Why the Run Is Incomplete", tally->incomplete, true);
    if (tally->entries.count)
        add_counts(summary);
    add_list(summary, "Only These Combinations Ran", narrowings, true);
    add_list(summary, "Failed Tests", failed, true);
    for (int listing = LISTING_COUNT - 1; listing >= 0; listing--)
        add_list(summary, tally_listing_title(listing), tally->listings[listing],
                 listing == LISTING_FLAKY);
    if (retried.count > tally->listings[LISTING_FLAKY].count)
        add_list(summary, "Tests That Passed With Retry", retried, false);
    add_list(summary, "Notices", tally->notices, false);
    add_logs(summary);
    buf_putc(&summary->out, '\n');
    arena_release(&arena);
}

void step_summary_write(const Tally *tally, const Journal *journal, const char *caution,
                        Diag *diag) {
    const char *path = getenv("GITHUB_STEP_SUMMARY");
    if (!path || !*path)
        return;
    Summary summary = {tally, journal};
    struct stat status;
    int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    bool ok = fd >= 0 && fstat(fd, &status) == 0;
    if (ok && status.st_size > STEP_BYTES - SPARE_BYTES) {
        errno = EFBIG;
        ok = false;
    } else if (ok) {
        summary.room = (size_t)(STEP_BYTES - SPARE_BYTES - status.st_size);
        buf_puts(&summary.out, status.st_size ? "\n" : "");
        compose(&summary, caution);
        ok = file_write_fd(fd, buf_str(&summary.out));
    }
    if (!ok)
        diag_warning(diag, (Loc){path, 0}, "cannot write the step summary: %s", strerror(errno));
    file_close(&fd);
    buf_release(&summary.out);
    arena_release(&summary.scratch);
}
