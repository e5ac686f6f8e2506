// The HTML report: the page of config/report/, with its style, its script and the results inlined.
// The results are JSON in a script element that does not run; config/report/page.js describes their
// shape. Only the figures of mismatches are HTML.
#include "base/embedded.h"
#include "base/escape.h"
#include "report/html_figure.h"
#include "report/launch_record.h"
#include "report/mutant_record.h"
#include "report/record.h"
#include "report/text.h"
#include "report/writer.h"

enum { LOG_BYTES = 64 << 10, LATE_LOG_BYTES = 2 << 10, ALL_LOGS_BYTES = 32 << 20 };
enum { ALL_FIGURES_BYTES = 4 << 20 };

typedef struct Page {
    Writer *writer;
    Buf json, figures;
    Map strings; // the strings that results share, each to its size_t position
    size_t log_bytes;
} Page;

// Escapes each '<', so that it cannot end the script element. In JSON it can only occur in a
// string, where the escape means the same.
static void move_to_page(Page *page) {
    Str before, rest = buf_str(&page->json);
    for (; str_cut(rest, '<', &before, &rest); buf_puts(&page->writer->out, "\\u003c"))
        buf_add(&page->writer->out, before);
    buf_add(&page->writer->out, before);
    buf_set_len(&page->json, 0);
}

static void add_shared(Page *page, const char *text) {
    Arena *arena = page->writer->arena;
    size_t *position = map_get(&page->strings, str_of(text));
    if (!position) {
        position = ARENA_NEW(arena, size_t);
        *position = page->strings.entries.count;
        map_put(arena, &page->strings, str_copy(arena, str_of(text)), position);
    }
    fields_add_count(&page->json, NULL, *position);
}

static void add_log(Page *page, const char *key, Str log) {
    size_t limit = page->log_bytes < ALL_LOGS_BYTES ? LOG_BYTES : LATE_LOG_BYTES;
    log = text_shorten(&page->writer->scratch, log, limit);
    page->log_bytes += log.len;
    Buf shown = {0};
    escape_add(&shown, log, ESCAPE_LINES);
    fields_add_text(&page->json, key, buf_str(&shown));
    buf_release(&shown);
}

// Returns the ID of the element that holds the figures, or NULL if they are left out.
static const char *add_figures(Page *page, const TestResult *result, const DeviceResult *device) {
    Arena *arena = &page->writer->scratch;
    Buf *out = &page->figures;
    size_t start = buf_str(out).len;
    if (!device->launches.mismatches.count || start >= ALL_FIGURES_BYTES)
        return NULL;
    const char *id = str_printf(arena, "figures-%zu", start);
    const char *title = str_printf(arena, "%s on %s", outcome_name(arena, result),
                                   outcome_place(arena, device, page->writer->tally->runs));
    buf_puts(out, "<h2>");
    escape_add(out, str_of(title), ESCAPE_XML);
    buf_printf(out, "</h2><div id=\"%s\">", id);
    VEC_EACH (expect, &device->launches.mismatches)
        html_figure_add(out, expect);
    buf_puts(out, "</div>\n");
    return id;
}

static void add_launches(Page *page, const TestResult *result, const DeviceResult *device) {
    LaunchDetails rest = device->launches;
    Words findings = {0};
    VEC_EACH (finding, &rest.findings)
        VEC_PUSH(&page->writer->scratch, &findings,
                 outcome_finding(&page->writer->scratch, finding));
    fields_add_words(&page->json, "findings", findings);
    rest.mismatches.count = rest.findings.count = 0;
    if (page->log_bytes >= ALL_LOGS_BYTES && rest.failed_combinations.count)
        rest.failed_combinations.count = 1;
    size_t before = buf_str(&page->json).len;
    launch_record_add(&page->json, &rest);
    page->log_bytes += buf_str(&page->json).len - before;
    fields_add_name(&page->json, "figures", add_figures(page, result, device));
    if (rest.mismatch_count)
        fields_add_count(&page->json, "mismatch_count", rest.mismatch_count);
}

// Only a result with a problem keeps its log, so that the page of a large run stays small.
static void add_details(Page *page, const TestResult *result, const DeviceResult *device) {
    Buf *json = &page->json;
    bool failed = verdict_is_failure(device->verdict);
    if (!failed && !device->attempts.count && !device->warnings.count && !device->forced &&
        !device->launches.updated.count)
        return;
    fields_open(json, NULL, '{');
    if (failed || device->attempts.count)
        add_log(page, "output", device->output);
    fields_open(json, "attempts", '[');
    VEC_EACH (attempt, &device->attempts)
        add_log(page, NULL, *attempt);
    buf_putc(json, ']');
    if (failed && result->source && device->line)
        fields_add_name(json, "at",
                        str_printf(&page->writer->scratch, "%s:%d", result->source, device->line));
    fields_add_name(json, "reproduce", device->reproduce);
    fields_add_words(json, "warnings", device->warnings);
    add_launches(page, result, device);
    fields_add_name(json, "excuse", device->excuse);
    fields_add_name(json, "forced", device->forced ? verdict_name(device->verdict) : NULL);
    buf_putc(json, '}');
}

static void add_milliseconds(Buf *json, double seconds) {
    fields_separate(json);
    buf_printf(json, seconds > 0 ? "%.1f" : "0", seconds * 1000);
}

static void add_cell(Page *page, const TestResult *result, const DeviceResult *device) {
    Buf *json = &page->json;
    fields_open(json, NULL, '[');
    fields_add_count(json, NULL, (size_t)device->run);
    add_shared(page, outcome_kind(device));
    add_shared(page, outcome_id(device));
    fields_add_count(json, NULL, device_result_verdict(device));
    add_milliseconds(json, device->start);
    add_milliseconds(json, device->elapsed);
    add_shared(page, device->reason);
    fields_open(json, NULL, '[');
    VEC_EACH (feature, &device->missing)
        add_shared(page, *feature);
    buf_puts(json, "],[");
    VEC_EACH (span, &device->held) {
        add_shared(page, span->device);
        add_milliseconds(json, span->start);
        add_milliseconds(json, span->end);
    }
    buf_putc(json, ']');
    add_details(page, result, device);
    buf_putc(json, ']');
}

static void add_head(Page *page) {
    const Tally *tally = page->writer->tally;
    Buf *json = &page->json;
    buf_putc(json, '{');
    fields_add_seconds(json, "elapsed", page->writer->elapsed);
    fields_add_flag(json, "anyTried", tally->any_tried);
    fields_add_words(json, "incomplete", tally->incomplete);
    fields_add_words(json, "notices", tally->notices);
    if (tally->mutants)
        mutant_record_add_for_page(json, page->writer->arena, tally->mutants, &tally->scores);
    fields_open(json, "verdicts", '[');
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        fields_add_name(json, NULL, verdict_name(verdict));
    buf_puts(json, "],\"runs\":[");
    VEC_EACH (run, &tally->runs) {
        fields_open(json, NULL, '{');
        record_add_run(json, run);
        buf_putc(json, '}');
    }
    buf_puts(json, "],\"listings\":{");
    for (Listing listing = 0; listing < LISTING_COUNT; listing++)
        fields_add_words(json, tally_listing_title(listing), tally->listings[listing]);
    buf_puts(json, "},\"tests\":[");
}

// Writes the results, and returns the HTML of their figures.
static Str add_data(Writer *writer) {
    Page page = {writer};
    Buf *json = &page.json;
    add_head(&page);
    VEC_EACH (entry, &writer->entries) {
        move_to_page(&page);
        TestResult result = writer_result(writer, *entry);
        buf_puts(json, entry == writer->entries.items ? "\n[" : ",\n[");
        fields_add_name(json, NULL, (*entry)->name);
        VEC_EACH (device, &result.devices)
            add_cell(&page, &result, device);
        buf_putc(json, ']');
    }
    buf_puts(json, "],\"strings\":[");
    VEC_EACH (string, &page.strings.entries)
        fields_add_text(json, NULL, string->key);
    buf_puts(json, "]}");
    move_to_page(&page);
    buf_release(json);
    return buf_finish(&page.figures, writer->arena);
}

// In the page, @NAME@ stands for the file of that name beside it, @data@ for the results, and
// @figures@, which must come later, for their figures.
void write_html(Writer *writer) {
    Str rest, before, name, part, figures = {0};
    BUG_UNLESS(embedded_find("report/page.html", &rest));
    while (str_cut(rest, '@', &before, &rest) && str_cut(rest, '@', &name, &rest)) {
        buf_add(&writer->out, before);
        if (embedded_find(str_printf(writer->arena, "report/%.*s", STR_ARG(name)), &part))
            buf_add(&writer->out, part);
        else if (str_is(name, "data"))
            figures = add_data(writer);
        else
            buf_add(&writer->out, figures);
    }
    buf_add(&writer->out, before);
}
