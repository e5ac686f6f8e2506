// The reports that are JSON: -o, LUCI's ResultDB and Chrome's trace format.
#include "base/version.h"
#include "report/mutant_record.h"
#include "report/record.h"
#include "report/writer.h"

#include <math.h>
#include <time.h>

// One item a line, so that grep and diff work on the file.
static void next_line(Buf *out) {
    fields_separate(out);
    buf_putc(out, '\n');
}

static void begin_as_lit(Writer *writer, const char *opening) {
    buf_puts(&writer->out, opening);
    fields_add_key(&writer->out, "__version__");
    buf_puts(&writer->out, "[23,1,0]");
    fields_add_seconds(&writer->out, "elapsed", writer->elapsed);
}

void write_json(Writer *writer) {
    Buf *out = &writer->out;
    begin_as_lit(writer, RESULTS_OPENING);
    fields_add_name(out, "format", RESULTS_FORMAT);
    fields_add_count(out, "version", RESULTS_VERSION);
    fields_add_name(out, "gpulit", GPULIT_VERSION);
    fields_add_words(out, "incomplete", writer->tally->incomplete);
    fields_add_words(out, "expected", writer->tally->expected);
    fields_open(out, "runs", '[');
    VEC_EACH (run, &writer->tally->runs) {
        next_line(out);
        buf_putc(out, '{');
        record_add_run(out, run);
        buf_putc(out, '}');
    }
    buf_puts(out, "\n]");
    if (writer->tally->mutants)
        mutant_record_add(out, writer->tally->mutants, &writer->tally->scores);
    fields_open(out, "tests", '[');
    VEC_EACH (entry, &writer->entries) {
        Str record = writer_record(writer, *entry);
        next_line(out);
        buf_add(out, record);
    }
    buf_puts(out, "\n]}\n");
}

static void add_base64(Buf *out, Str bytes) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (; bytes.len; bytes = str_from(bytes, 3)) {
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++)
            bits = bits << 8 | (i < bytes.len ? (unsigned char)bytes.ptr[i] : 0);
        for (size_t i = 0; i < 4; i++)
            buf_putc(out, i <= bytes.len ? digits[bits >> (18 - 6 * i) & 63] : '=');
    }
}

static const char *resultdb_status(Verdict verdict) {
    static const char *const statuses[VERDICT_COUNT] = {
        [VERDICT_PASS] = "PASS",        [VERDICT_FLAKYPASS] = "PASS", [VERDICT_XPASS] = "PASS",
        [VERDICT_FAIL] = "FAIL",        [VERDICT_XFAIL] = "FAIL",     [VERDICT_TIMEOUT] = "ABORT",
        [VERDICT_UNRESOLVED] = "ABORT", [VERDICT_FIXED] = "PASS"};
    return statuses[verdict] ? statuses[verdict] : "SKIP";
}

static void add_resultdb_test(Writer *writer, const Entry *entry, TestResult result) {
    Buf *out = &writer->out;
    Runs runs = writer->tally->runs;
    const DeviceResult *first = result.devices.items;
    double start = runs.items[first->run].info.started + first->start;
    struct tm parts;
    char when[40];
    strftime(when, sizeof(when), "%FT%T", gmtime_r(&(time_t){(time_t)start}, &parts));

    next_line(out);
    buf_putc(out, '{');
    fields_add_name(out, "testId", entry->name);
    fields_add_name(out, "status", resultdb_status(result.verdict));
    buf_printf(out, ",\"expected\":%s,\"start_time\":\"%s.%06dZ\",\"duration\":\"%.9fs\"",
               entry->fails_run ? "false" : "true", when, (int)(fmod(start, 1) * 1e6),
               result.elapsed);
    fields_add_name(out, "summary_html",
                    "<p><text-artifact artifact-id=\"artifact-content-in-request\"></p>");
    buf_puts(out, ",\"artifacts\":{\"artifact-content-in-request\":{\"contents\":\"");
    add_base64(out, outcome_logs(&writer->scratch, &result, runs));
    buf_puts(out, "\"}}}");
}

static void add_resultdb_incomplete(Writer *writer) {
    DeviceResult cell = {.verdict = verdict_of((Judgement){ENDED_LOST}),
                         .reason = words_join(writer->arena, writer->tally->incomplete, "\n")};
    add_resultdb_test(writer, &(Entry){COMPLETENESS_NAME, .fails_run = true},
                      (TestResult){.verdict = cell.verdict, .devices = {&cell, 1}});
}

void write_resultdb(Writer *writer) {
    begin_as_lit(writer, "{");
    fields_open(&writer->out, "tests", '[');
    VEC_EACH (entry, &writer->entries)
        add_resultdb_test(writer, *entry, writer_result(writer, *entry));
    if (writer->tally->incomplete.count)
        add_resultdb_incomplete(writer);
    buf_puts(&writer->out, "\n]}\n");
}

// As in lit, each of the run's processes is a `pid`. Merged runs each have their own `tid`.
static void add_trace_event(Writer *writer, const char *name, const DeviceResult *device) {
    Buf *out = &writer->out;
    next_line(out);
    buf_printf(out, "{\"ph\":\"X\",\"pid\":%d,\"tid\":%d,\"ts\":%.0f,\"dur\":%.0f",
               device->slot + 1, device->run + 1, device->start * 1e6, device->elapsed * 1e6);
    fields_add_name(out, "name", name);
    fields_open(out, "args", '{');
    fields_add_name(out, "code", verdict_name(device->verdict));
    fields_add_name(out, "device", outcome_place(&writer->scratch, device, writer->tally->runs));
    buf_puts(out, "}}");
}

void write_time_trace(Writer *writer) {
    buf_puts(&writer->out, "{\"traceEvents\":[");
    VEC_EACH (entry, &writer->entries) {
        TestResult result = writer_result(writer, *entry);
        VEC_EACH (device, &result.devices)
            if (verdict_ran(device->verdict) || verdict_is_failure(device->verdict))
                add_trace_event(writer, (*entry)->name, device);
    }
    buf_puts(&writer->out, "\n]}\n");
}
