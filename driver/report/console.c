#include "report/console.h"

#include "os/clock.h"
#include "report/github.h"

typedef struct Printer {
    Console *console;
    Screen *screen;
    Buf *out;
    Arena *arena;
    const TestResult *result;
    const char *name;
    bool with_output;
} Printer;

static bool is_shown_on(Shown level, const DeviceResult *device) {
    Verdict verdict = device_result_verdict(device);
    bool is_flaky = verdict == VERDICT_FLAKYPASS || (device->attempts.count && !device->forced);
    return level == SHOWN_ALL || (level >= SHOWN_FAILED && verdict_is_failure(verdict)) ||
           (level == SHOWN_FAILED_OR_FLAKY && is_flaky);
}

static bool is_shown(Shown level, const TestResult *result) {
    VEC_EACH (device, &result->devices)
        if (is_shown_on(level, device))
            return true;
    return false;
}

void console_heading(Console *console, int workers) {
    console->screen.progress.total = console->expected;
    if (console->options->results == SHOWN_NONE && console->options->bar != BAR_ALWAYS)
        return;
    Buf *out = &console->screen.pending;
    buf_printf(out, "-- Testing: %zu", console->expected);
    if (console->expected != console->discovered)
        buf_printf(out, " of %zu", console->discovered);
    buf_printf(out, " tests, %d workers --\n", workers);
}

void console_mutants_heading(Console *console, size_t trials) {
    Screen *screen = &console->screen;
    screen_clear_bar(screen);
    screen->progress = (Progress){.total = trials};
    screen->started = clock_now();
    if (!console->options->terse)
        buf_printf(&screen->pending, "-- Trying: %zu mutants --\n", trials);
}

static void print_verdict(Printer *printer, Verdict verdict) {
    screen_add_colored(printer->screen, screen_verdict_color(verdict), verdict_name(verdict));
}

static void print_result_line(Printer *printer) {
    print_verdict(printer, printer->result->verdict);
    buf_puts(printer->out, ": ");
    screen_add_name(printer->screen, printer->name);
    buf_printf(printer->out, " (%zu of %zu", printer->console->tally->reported,
               printer->console->expected);
    const DeviceResult *retried = NULL;
    VEC_EACH (device, &printer->result->devices)
        if (device->attempts.count > (retried ? retried->attempts.count : 0))
            retried = device;
    if (retried && retried->attempts_allowed)
        buf_printf(printer->out, ", %zu of %d attempts", retried->attempts.count + 1,
                   retried->attempts_allowed);
    buf_puts(printer->out, ")\n");
}

static const char *remark(const Console *console, const DeviceResult *device) {
    if (device->forced)
        return " (unsupported, and tried anyway)";
    if (device->excuse)
        return strcmp(device->excuse, EXCUSE_BASELINE) == 0 ? " (as in the baseline)"
                                                            : " (quarantined)";
    if (console->tally->runs.items[device->run].info.mode == MODE_BUILD_ONLY &&
        device->verdict == VERDICT_PASS)
        return " (built, not run)";
    return "";
}

static void print_device_line(Printer *printer, const DeviceResult *device) {
    buf_puts(printer->out, "  ");
    screen_add_name(printer->screen,
                    outcome_place(printer->arena, device, printer->console->tally->runs));
    buf_puts(printer->out, ": ");
    print_verdict(printer, device->verdict);
    buf_puts(printer->out, remark(printer->console, device));
    Str first, rest;
    str_cut(str_of(device->reason), '\n', &first, &rest);
    if (first.len)
        screen_add_lines(printer->screen, first, " - ");
    buf_end_line(printer->out);
    screen_add_lines(printer->screen, rest, "    ");
}

static void print_labelled(Printer *printer, const char *indent, const char *label,
                           const char *text) {
    buf_printf(printer->out, "%s%s", indent, label);
    screen_add_name(printer->screen, text);
    buf_putc(printer->out, '\n');
}

// Prints one combination on each line, so that the values line up and each line can be given to
// --with.
static void print_combinations(Printer *printer, const LaunchDetails *details, const char *indent) {
    enum { MOST = 10 };
    size_t shown = 0;
    for (; shown < details->failed_combinations.count && shown < MOST; shown++)
        print_labelled(printer, indent, shown ? "            " : "Failed for: ",
                       details->failed_combinations.items[shown]);
    if (shown < details->failed_combination_count && shown)
        buf_printf(printer->out, "%s            and %zu more\n", indent,
                   details->failed_combination_count - shown);
}

// Prints where the test failed, and how to reproduce it.
static void print_leads(Printer *printer, const DeviceResult *device, const char *indent) {
    Arena *arena = printer->arena;
    const char *source = printer->result->source;
    if (device->line && source) {
        buf_printf(printer->out, "%sFailed at: ", indent);
        screen_add_name(printer->screen, outcome_path_from_here(arena, source));
        buf_printf(printer->out, ":%d\n", device->line);
    }
    print_combinations(printer, &device->launches, indent);
    if (device->launches.saved)
        print_labelled(printer, indent,
                       "Buffers: ", outcome_path_from_here(arena, device->launches.saved));
    if (device->reproduce) {
        const char *command = str_printf(arena, "Reproduce: %s", device->reproduce);
        screen_add_lines(printer->screen, str_of(command), indent);
    }
}

static void print_device(Printer *printer, const DeviceResult *device) {
    const Console *console = printer->console;
    bool says_more = device->reason || printer->result->devices.count > 1;
    bool has_line = device->id || *remark(console, device) || (says_more && !console->as_lit);
    if (has_line)
        print_device_line(printer, device);
    const char *indent = has_line ? "    " : "  ";
    VEC_EACH (file, &device->launches.updated)
        print_labelled(printer, indent, "Updated: ", outcome_path_from_here(printer->arena, *file));
    if (printer->with_output || !verdict_is_failure(device_result_verdict(device)))
        return;
    if (!console->as_lit || device->verdict == VERDICT_UNRESOLVED)
        screen_add_lines(printer->screen, outcome_first_error(printer->arena, device), indent);
    for (size_t i = 1; i < device->launches.findings.count; i++)
        print_labelled(printer, indent, "",
                       outcome_finding(printer->arena, &device->launches.findings.items[i]));
    if (!console->as_lit)
        print_leads(printer, device, indent);
}

// Like Python's print, which adds a newline even to text that ends with one.
static void print_log(Printer *printer, Str log) {
    screen_add_lines(printer->screen, log, "");
    if (!log.len || str_ends(log, STR("\n")))
        buf_putc(printer->out, '\n');
}

static void print_device_output(Printer *printer, const DeviceResult *device) {
    if (device->id || printer->result->devices.count > 1) {
        buf_puts(printer->out, "Device: ");
        screen_add_name(printer->screen,
                        outcome_place(printer->arena, device, printer->console->tally->runs));
        buf_putc(printer->out, '\n');
    }
    // lit's -v has only the last attempt of a failure.
    bool with_attempts =
        !printer->console->as_lit || printer->console->options->outputs >= SHOWN_FAILED_OR_FLAKY;
    for (size_t i = 0; with_attempts && i < device->attempts.count; i++) {
        buf_printf(printer->out, "Attempt %zu, which failed:\n", i + 1);
        print_log(printer, device->attempts.items[i]);
        if (i + 1 == device->attempts.count)
            buf_printf(printer->out, "Attempt %zu:\n", i + 2);
    }
    print_log(printer, outcome_log(device));
    if (verdict_is_failure(device->verdict))
        print_leads(printer, device, "");
}

static void print_output(Printer *printer) {
    const TestResult *result = printer->result;
    if (verdict_is_failure(result->verdict)) {
        buf_puts(printer->out, CONSOLE_STARS " TEST '");
        screen_add_name(printer->screen, printer->name);
        buf_puts(printer->out, "' FAILED " CONSOLE_STARS "\n");
    }
    VEC_EACH (device, &result->devices) {
        bool said_above = device->id && !device->output.len && !device->reproduce;
        if (!said_above && is_shown_on(printer->console->options->outputs, device))
            print_device_output(printer, device);
    }
    buf_puts(printer->out, CONSOLE_STARS "\n");
}

// Devices often share a warning about the file, which is then shown once.
static Words distinct_warnings(Arena *arena, const TestResult *result) {
    Map seen = {0};
    Words warnings = {0};
    VEC_EACH (device, &result->devices) {
        VEC_EACH (warning, &device->warnings) {
            if (!map_get(&seen, str_of(*warning)))
                VEC_PUSH(arena, &warnings, *warning);
            map_put(arena, &seen, str_of(*warning), warning);
        }
    }
    return warnings;
}

static void print_warning(Printer *printer, const char *warning) {
    if (!strstr(warning, "warning: "))
        warning = str_printf(printer->arena, "warning: %s", warning);
    screen_add_lines(printer->screen, str_of(warning), "  ");
}

// Whoever names a file, or asks why tests do not run, still gets its line.
static bool is_only_counted(const Console *console, const TestResult *result) {
    const ReportOptions *options = console->options;
    return result->foreign && options->results == SHOWN_DEFAULT && options->outputs != SHOWN_ALL &&
           !options->listed[VERDICT_UNSUPPORTED] && console->mode != MODE_DRY_RUN &&
           !console->tally->runs.items->info.named_files;
}

static void count_unlisted(Console *console, const char *backends) {
    Arena *arena = console->tally->arena;
    console->unlisted++;
    if (!words_has(console->unlisted_backends, backends))
        VEC_PUSH(arena, &console->unlisted_backends, str_dup(arena, str_of(backends)));
}

void console_result(Console *console, Arena *scratch, const TestResult *result,
                    const Entry *entry) {
    const ReportOptions *options = console->options;
    Screen *screen = &console->screen;
    Printer printer = {console,
                       screen,
                       &screen->pending,
                       scratch,
                       result,
                       entry->name,
                       .with_output = is_shown(options->outputs, result)};
    Words warnings = options->no_warnings ? (Words){0} : distinct_warnings(scratch, result);
    if (!warnings.count && is_only_counted(console, result)) {
        count_unlisted(console, result->foreign);
        return;
    }
    if (options->results == SHOWN_DEFAULT || is_shown(options->results, result) || warnings.count) {
        screen_clear_bar(screen);
        print_result_line(&printer);
        VEC_EACH (device, &result->devices)
            print_device(&printer, device);
        VEC_EACH (warning, &warnings)
            print_warning(&printer, *warning);
        if (printer.with_output)
            print_output(&printer);
    }
    if (screen->on_github && verdict_is_failure(result->verdict)) {
        screen_clear_bar(screen);
        github_annotate(&screen->pending, scratch, result, console->tally->runs);
    }
}
