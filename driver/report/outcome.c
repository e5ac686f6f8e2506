#include "report/outcome.h"

#include "base/path.h"
#include "os/file.h"
#include "report/text.h"

#include <sys/utsname.h>

const char *outcome_name(Arena *arena, const TestResult *result) {
    return words_join(arena, WORDS(result->suite, result->path), " :: ");
}

const char *outcome_origin_name(Arena *arena, const TestResult *result) {
    return result->origin ? outcome_name(arena, &(TestResult){result->suite, result->origin})
                          : NULL;
}

const char *outcome_plain_name(Arena *arena, const TestResult *result, const char *path) {
    return outcome_name(
        arena, &(TestResult){result->shared_name ? result->shared_name : result->suite, path});
}

const char *outcome_id(const DeviceResult *device) {
    return device->id ? device->id : "host";
}

const char *outcome_kind(const DeviceResult *device) {
    return device->kind ? device->kind : "host";
}

const char *outcome_run_name(const DeviceResult *device, Runs runs) {
    // Merging sorts the runs by name, so the two ends tell whether any differ.
    if (runs.count < 2 || str_eq(str_of(runs.items->info.name), str_of(VEC_LAST(&runs)->info.name)))
        return NULL;
    return runs.items[device->run].info.name;
}

const char *outcome_place(Arena *arena, const DeviceResult *device, Runs runs) {
    const char *place = outcome_id(device);
    if (device->kind) {
        const char *colon = strchr(device->kind, ':');
        place = str_printf(arena, "%s (%s)", place, colon ? colon + 1 : device->kind);
    }
    const char *run = outcome_run_name(device, runs);
    return run ? str_printf(arena, "%s in %s", place, run) : place;
}

bool outcome_run_executes(const RunInfo *run) {
    return run->mode != MODE_DRY_RUN && !run->no_execute;
}

const char *outcome_narrowing(Arena *arena, const RunInfo *run) {
    return run->with.count ? str_printf(arena, "--with %s", words_join(arena, run->with, ","))
                           : NULL;
}

bool outcome_passed(const DeviceResult *device) {
    Verdict verdict = device_result_verdict(device);
    return verdict_ran(verdict) && !verdict_is_failure(verdict) && verdict != VERDICT_UPDATED;
}

bool outcome_fails_run(const DeviceResult *device) {
    return verdict_is_failure(device_result_verdict(device)) && !device->excuse;
}

Str outcome_log(const DeviceResult *device) {
    return device->output.len ? device->output : str_of(device->reason);
}

Str outcome_logs(Arena *arena, const TestResult *result, Runs runs) {
    if (result->devices.count == 1)
        return outcome_log(result->devices.items);
    Buf logs = {0};
    VEC_EACH (device, &result->devices) {
        buf_printf(&logs, "-- %s: %s --\n", outcome_place(arena, device, runs),
                   verdict_name(device->verdict));
        buf_add(&logs, outcome_log(device));
        buf_end_line(&logs);
    }
    return buf_finish(&logs, arena);
}

const char *outcome_finding(Arena *arena, const SanitizerFinding *finding) {
    const char *text = sanitizer_finding_text(arena, finding);
    if (!finding->loc.file)
        return str_printf(arena, "error: %s", text);
    return str_printf(arena, "%s:%d: error: %s", outcome_path_from_here(arena, finding->loc.file),
                      finding->loc.line, text);
}

Str outcome_first_error(Arena *arena, const DeviceResult *device) {
    enum { LONGEST = 400 };
    if (device->launches.findings.count)
        return str_of(outcome_finding(arena, device->launches.findings.items));
    for (Str line, rest = device->output; str_next_line(&rest, &line);) {
        bool is_output = str_skip(&line, STR("# | "));
        if (str_has(line, STR(": error: ")) && (is_output || device->verdict == VERDICT_UNRESOLVED))
            return str_slice(line, 0, LONGEST);
    }
    return STR("");
}

const char *outcome_hostname(Arena *arena) {
    struct utsname machine = {0};
    uname(&machine);
    return str_dup(arena, str_of(machine.nodename));
}

const char *outcome_path_from_here(Arena *arena, const char *source) {
    if (*source != '/')
        return source;
    return path_relative(arena, path_clean(arena, source), file_absolute(arena, "."));
}
