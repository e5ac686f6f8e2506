// JUnit XML, named as lit names it, with a case for each test on each device. Retries follow Maven
// Surefire's elements, which CI systems know.
#include "base/escape.h"
#include "base/path.h"
#include "report/record.h"
#include "report/writer.h"

enum { MESSAGE_BYTES = 1000 };

static void add_attribute(Buf *out, const char *key, Str value) {
    buf_printf(out, " %s=\"", key);
    escape_add(out, value, ESCAPE_XML_ATTRIBUTE);
    buf_putc(out, '"');
}

static void add_element(Buf *out, const char *tag, Str text) {
    buf_printf(out, "<%s>", tag);
    escape_add(out, text, ESCAPE_XML);
    buf_printf(out, "</%s>", tag);
}

// CI systems take a dot for the end of a package's name.
static Str suite_name(Arena *arena, Str suite) {
    return str_replace(arena, suite, STR("."), STR("-"));
}

// CI systems follow a case from run to run by its name, so the name has the kind of device. It
// names the device itself only if the test ran on several of that kind.
static const char *case_name(Writer *writer, const TestResult *result, const DeviceResult *device) {
    Runs runs = writer->tally->runs;
    const char *name = path_base(result->path), *run = outcome_run_name(device, runs);
    bool has_twin = false;
    VEC_EACH (other, &result->devices)
        has_twin |= other != device && other->run == device->run &&
                    strcmp(outcome_kind(other), outcome_kind(device)) == 0;
    Arena *arena = &writer->scratch;
    if (has_twin)
        return str_printf(arena, "%s [%s]", name, outcome_place(arena, device, runs));
    if (run)
        return str_printf(arena, "%s [%s in %s]", name, outcome_kind(device), run);
    return device->kind ? str_printf(arena, "%s [%s]", name, device->kind) : name;
}

static Str class_name(Arena *arena, const TestResult *result) {
    Str suite = suite_name(arena, str_of(result->suite));
    size_t base = (size_t)(path_base(result->path) - result->path);
    Str folder =
        base ? str_replace(arena, (Str){result->path, base - 1}, STR("."), STR("_")) : suite;
    return str_of(str_printf(arena, "%.*s.%.*s", STR_ARG(suite), STR_ARG(folder)));
}

static void add_attempts(Buf *out, const char *tag, const DeviceResult *device) {
    for (size_t i = 0; i < device->attempts.count; i++) {
        buf_printf(out, "  <%s type=\"FAIL\" message=\"Attempt %zu failed\">", tag, i + 1);
        add_element(out, "stackTrace", device->attempts.items[i]);
        buf_printf(out, "</%s>\n", tag);
    }
}

static Str log_with_command(Arena *arena, const DeviceResult *device) {
    Buf log = {0};
    buf_add(&log, outcome_log(device));
    VEC_EACH (combination, &device->launches.failed_combinations) {
        buf_end_line(&log);
        buf_printf(&log, "Failed for: %s\n", *combination);
    }
    if (device->reproduce) {
        buf_end_line(&log);
        buf_printf(&log, "Reproduce: %s\n", device->reproduce);
    }
    return buf_finish(&log, arena);
}

static void add_failure(Writer *writer, const DeviceResult *device) {
    Arena *arena = &writer->scratch;
    Buf *out = &writer->out;
    Str message = outcome_first_error(arena, device);
    if (!message.len)
        message = str_of(device->line ? str_printf(arena, "%s at line %d",
                                                   verdict_label(device->verdict), device->line)
                                      : verdict_label(device->verdict));
    buf_printf(out, "  <failure type=\"%s\"", verdict_name(device->verdict));
    add_attribute(out, "message", message);
    buf_putc(out, '>');
    escape_add(out, log_with_command(arena, device), ESCAPE_XML);
    buf_puts(out, "</failure>\n");
    add_attempts(out, "rerunFailure", device);
}

static const char *skip_message(Arena *arena, const DeviceResult *device) {
    if (device->excuse)
        return str_printf(arena, "%s, excused by the %s", verdict_name(device->verdict),
                          device->excuse);
    if (device->forced)
        return str_printf(arena, "Unsupported; %s when tried anyway",
                          verdict_name(device->verdict));
    if (device->verdict == VERDICT_UPDATED)
        return str_printf(arena, "Updated, and not checked: %s",
                          words_join(arena, device->launches.updated, ", "));
    if (device->reason)
        return device->reason;
    if (device->verdict == VERDICT_EXCLUDED)
        return "Test not selected (--filter, --max-tests)";
    return verdict_label(device->verdict);
}

// A failure that does not fail the run must not fail the CI system's check either.
static void add_skipped(Writer *writer, const DeviceResult *device) {
    Buf *out = &writer->out;
    buf_puts(out, "  <skipped");
    add_attribute(out, "message",
                  str_slice(str_of(skip_message(&writer->scratch, device)), 0, MESSAGE_BYTES));
    buf_puts(out, "/>\n");
    if (verdict_is_failure(device->verdict)) {
        buf_puts(out, "  ");
        add_element(out, "system-out", log_with_command(&writer->scratch, device));
        buf_putc(out, '\n');
    }
}

// Adds a warning to a pass for which the test did not really run.
static Words warnings_of(Writer *writer, const DeviceResult *device) {
    const RunInfo *run = &writer->tally->runs.items[device->run].info;
    Words warnings = device->warnings;
    if (outcome_passed(device) && run->no_execute)
        VEC_PUSH(&writer->scratch, &warnings, "It did not run, because of --no-execute.");
    else if (outcome_passed(device) && run->mode == MODE_BUILD_ONLY)
        VEC_PUSH(&writer->scratch, &warnings, "It was built, and did not run.");
    if (outcome_passed(device) && run->with.count)
        VEC_PUSH(&writer->scratch, &warnings,
                 str_printf(&writer->scratch, "It ran under %s.",
                            outcome_narrowing(&writer->scratch, run)));
    return warnings;
}

static void add_warnings(Writer *writer, Words warnings) {
    if (!warnings.count)
        return;
    buf_puts(&writer->out, "  ");
    add_element(&writer->out, "system-err", str_of(words_join(&writer->scratch, warnings, "\n")));
    buf_putc(&writer->out, '\n');
}

static void add_case(Writer *writer, const TestResult *result, const DeviceResult *device) {
    Buf *out = &writer->out;
    buf_puts(out, "<testcase");
    add_attribute(out, "classname", class_name(&writer->scratch, result));
    add_attribute(out, "name", str_of(case_name(writer, result, device)));
    buf_printf(out, " time=\"%.3f\"", device->elapsed);
    Words warnings = warnings_of(writer, device);
    if (outcome_passed(device) && !device->attempts.count && !warnings.count) {
        buf_puts(out, "/>\n");
        return;
    }
    buf_puts(out, ">\n");
    if (outcome_passed(device))
        add_attempts(out, "flakyFailure", device);
    else if (outcome_fails_run(device))
        add_failure(writer, device);
    else
        add_skipped(writer, device);
    add_warnings(writer, warnings);
    buf_puts(out, "</testcase>\n");
}

static Str suite_of(const Entry *entry) {
    return (Str){entry->name, entry->suite_size};
}

// Writes the suite that begins at `first`, and gives the position of the next.
static size_t add_suite(Writer *writer, size_t first) {
    const Entry **entries = writer->entries.items;
    Str suite = suite_of(entries[first]);
    size_t end = first, cases = 0, failures = 0, passes = 0;
    double elapsed = 0;
    for (; end < writer->entries.count && str_eq(suite_of(entries[end]), suite); end++) {
        cases += entries[end]->record.size ? entries[end]->cases : 1;
        failures += entries[end]->failures;
        passes += entries[end]->passes;
        elapsed += entries[end]->elapsed;
    }
    buf_puts(&writer->out, "<testsuite");
    add_attribute(&writer->out, "name", suite_name(writer->arena, suite));
    buf_printf(&writer->out,
               " tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\" time=\"%.3f\">\n",
               cases, failures, cases - failures - passes, elapsed);
    for (size_t i = first; i < end; i++) {
        TestResult result = writer_result(writer, entries[i]);
        VEC_EACH (device, &result.devices)
            add_case(writer, &result, device);
    }
    // JUnit has no place for notices about the whole run, so they go in the first suite.
    if (!first)
        add_warnings(writer, writer->tally->notices);
    buf_puts(&writer->out, "</testsuite>\n");
    return end;
}

// Adds a failing case to an incomplete run. Otherwise a lost shard would look green to anything
// that reads only this file.
static void add_incomplete(Writer *writer) {
    Buf *out = &writer->out;
    buf_puts(out, "<testsuite name=\"" COMPLETENESS_SUITE
                  "\" tests=\"1\" failures=\"0\" errors=\"1\" skipped=\"0\" "
                  "time=\"0.000\">\n"
                  "<testcase classname=\"gpulit.gpulit\" name=\"" COMPLETENESS_PATH "\" "
                  "time=\"0.000\">\n"
                  "  <error type=\"INCOMPLETE\" message=\"The run is incomplete\">");
    escape_add(out, str_of(words_join(writer->arena, writer->tally->incomplete, "\n")), ESCAPE_XML);
    buf_puts(out, "</error>\n</testcase>\n</testsuite>\n");
}

void write_junit(Writer *writer) {
    buf_printf(&writer->out,
               "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites time=\"%.3f\">\n",
               writer->elapsed);
    for (size_t next = 0; next < writer->entries.count;)
        next = add_suite(writer, next);
    if (writer->tally->incomplete.count)
        add_incomplete(writer);
    buf_puts(&writer->out, "</testsuites>\n");
}
