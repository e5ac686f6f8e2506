#include "suite/ctest/execution.h"

#include "base/bounds.h"
#include "base/capture.h"
#include "base/path.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/process.h"
#include "os/signals.h"
#include "os/sweep.h"
#include "shell/output_scan.h"
#include "suite/ctest/environment.h"
#include "suite/ctest/listing.h"
#include "suite/ctest/pattern.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

typedef struct Pattern {
    const char *text;
    Regex *regex;
} Pattern;
typedef VEC(Pattern) Patterns;

// The search for TIMEOUT_AFTER_MATCH while the test runs. A match may span any part of the output,
// so each search covers all of it. To keep that cheap for a test that prints a lot, a search is
// followed by a pause of PAUSE_FACTOR times its length.
enum { PAUSE_FACTOR = 20 };
typedef struct Trigger {
    Patterns patterns; // none once one has matched
    double output_at;  // when output last came, or 0 if all of it has been searched
    double pause_ends;
} Trigger;

typedef struct CtestExecution {
    Arena *arena;
    const Config *config;
    const CtestJob *job;
    CtestEntry entry;
    bool is_prepared;
    CtestMask mask;
    Env env;
    Patterns pass, fail, skip;
    Trigger trigger;
    double deadline, timeout;
    Capture shown;
    Buf lines; // the whole output as patterns see it, if there are any
    OutputScan scan;
    bool has_started;
    Exit exit;
    Diag diag;
    ShellResult result;
} Execution;

static bool compile(Execution *execution, Words texts, Patterns *patterns) {
    VEC_EACH (text, &texts) {
        Regex *regex = ctest_pattern_compile(
            execution->arena, (Clause){str_of(*text), execution->entry.loc}, &execution->diag);
        if (!regex)
            return false;
        VEC_PUSH(execution->arena, patterns, (Pattern){*text, regex});
    }
    return true;
}

// The first that the output matches, or NULL.
static const char *find_match(Execution *execution, Patterns patterns) {
    VEC_EACH (pattern, &patterns)
        if (regex_search(pattern->regex, buf_str(&execution->lines), 0, &execution->diag) ==
            REGEX_YES)
            return pattern->text;
    return NULL;
}

// ctest lists no command for a program that it cannot find. A fixture may have built the program
// since, so ask again.
static bool find_command(Execution *execution) {
    CtestEntry *entry = &execution->entry;
    CtestEntries now = {0};
    if (!entry->command.count &&
        !listing_ask(execution->arena, entry->query, execution->config->env, entry->query->root,
                     entry->name, &now, &execution->diag))
        return false;
    VEC_EACH (other, &now)
        if (strcmp(other->name, entry->name) == 0 && strcmp(other->folder, entry->folder) == 0)
            entry->command = other->command;
    if (entry->command.count)
        return true;
    diag_report_error(&execution->diag, entry->loc, "ctest cannot find the program of this test");
    diag_hint(&execution->diag, "has the tree been built?");
    return false;
}

static bool check_files(Execution *execution) {
    const CtestEntry *entry = &execution->entry;
    if (!file_is_folder(entry->folder))
        return diag_error(&execution->diag, entry->loc, "the working folder %s does not exist",
                          entry->folder);
    VEC_EACH (file, &entry->required_files)
        if (!file_exists(path_join(execution->arena, entry->folder, *file)))
            return diag_error(&execution->diag, entry->loc, "the required file %s does not exist",
                              *file);
    return true;
}

// A test may hide every device on purpose, so its own variables override the pin, with a warning.
static bool make_environment(Execution *execution) {
    const CtestJob *job = execution->job;
    Arena *arena = execution->arena;
    Env *env = &execution->env;
    *env = execution->config->env;
    Words pin = ctest_environment_pin(arena, &execution->entry, execution->mask, job->devices,
                                      job->pin, *env);
    if (!ctest_environment_apply(arena, &execution->entry, pin, env, &execution->diag))
        return false;
    VEC_EACH (setting, &pin)
        if (!words_has(env->entries, *setting))
            VEC_PUSH(arena, &execution->result.warnings,
                     str_printf(arena, "its properties change %.*s, so it may not use its own card",
                                (int)strcspn(*setting, "="), *setting));
    return true;
}

static bool prepare(Execution *execution) {
    const CtestEntry *entry = &execution->entry;
    return check_files(execution) && find_command(execution) &&
           compile(execution, entry->pass_patterns, &execution->pass) &&
           compile(execution, entry->fail_patterns, &execution->fail) &&
           compile(execution, entry->skip_patterns, &execution->skip) &&
           compile(execution, entry->timeout_patterns, &execution->trigger.patterns);
}

// ctest ends a line at a NUL too, and drops the carriage returns before any line's end.
static void add_lines(Buf *lines, Str bytes) {
    for (size_t i = 0; i < bytes.len; i++) {
        bool ends = bytes.ptr[i] == '\n' || !bytes.ptr[i];
        while (ends && str_ends(buf_str(lines), STR("\r")))
            buf_set_len(lines, lines->len - 1);
        buf_putc(lines, (char)(ends ? '\n' : bytes.ptr[i]));
    }
}

static void take_output(Execution *execution, Str bytes) {
    capture_add(&execution->shown, bytes);
    output_scan_add(&execution->scan, execution->config->skip_markers, bytes);
    if (!execution->pass.count && !execution->fail.count && !execution->skip.count &&
        !execution->trigger.patterns.count)
        return;
    add_lines(&execution->lines, bytes);
    if (execution->lines.len > MAX_SOURCE_BYTES)
        diag_report_error(&execution->diag, execution->entry.loc,
                          "its output passes the limit of %zu MiB for regular expressions",
                          MAX_SOURCE_BYTES / MIB);
    if (execution->trigger.patterns.count)
        execution->trigger.output_at = clock_now();
}

static void search_trigger(Execution *execution) {
    Trigger *trigger = &execution->trigger;
    if (!trigger->output_at)
        return;
    double start = clock_now();
    if (find_match(execution, trigger->patterns)) {
        trigger->patterns.count = 0;
        execution->timeout = execution->entry.timeout_after_match;
        execution->deadline = trigger->output_at + execution->timeout;
    }
    trigger->output_at = 0;
    trigger->pause_ends = start + (clock_now() - start) * (1 + PAUSE_FACTOR);
}

// Waits until the descriptor is readable. False if the test is to be ended first.
static bool await(Execution *execution, int fd) {
    struct pollfd watched[] = {{fd, POLLIN, 0}, {signals_watch_interrupts(), POLLIN, 0}};
    const Trigger *trigger = &execution->trigger;
    for (;;) {
        // A match may extend the deadline, so the pause ends there at the latest.
        double search_at = fmin(trigger->pause_ends, execution->deadline), now = clock_now();
        if (now >= search_at)
            search_trigger(execution);
        if (signals_interrupt() || execution->diag.errors || now >= execution->deadline)
            return false;
        int timeout = clock_poll_timeout(trigger->output_at ? search_at : execution->deadline);
        if (poll(watched, 2, timeout) > 0 && watched[0].revents)
            return true;
    }
}

// As under ctest, a test lasts until its children too have closed its output.
static bool collect(Execution *execution, int fd) {
    char bytes[65536];
    while (await(execution, fd)) {
        ssize_t got = read(fd, bytes, sizeof(bytes));
        if (got <= 0)
            return true;
        take_output(execution, (Str){bytes, (size_t)got});
    }
    return false;
}

static bool reap(Execution *execution, pid_t pid) {
    search_trigger(execution);
    execution->exit = process_wait_interruptibly(pid, execution->deadline);
    return !execution->exit.timed_out;
}

// False if it could not start, or was stopped by a limit or an interrupt.
static bool run(Execution *execution) {
    const CtestEntry *entry = &execution->entry;
    int ends[2] = {-1, -1};
    bool piped = pipe2(ends, O_CLOEXEC) == 0;
    Spawn spawn = {entry->command.items[0], entry->command,        execution->env,
                   entry->folder,           {0, ends[1], ends[1]}, .die_with_parent = true,
                   .closes_others = true};
    // A program that cannot be started is reported as such, and not as the wrapper's failure.
    if (execution->job->wrapper.count && access(spawn.program, X_OK) == 0) {
        spawn.argv = words_copy(execution->arena, execution->job->wrapper);
        VEC_APPEND(execution->arena, &spawn.argv, &entry->command);
        spawn.program = spawn.argv.items[0];
    }
    pid_t pid = piped ? process_spawn(&spawn) : -1;
    // ctest uses execvp, which hands a file with no `#!` line to the shell.
    if (pid < 0 && errno == ENOEXEC) {
        spawn.argv = words_copy(execution->arena, WORDS("/bin/sh"));
        VEC_APPEND(execution->arena, &spawn.argv, &entry->command);
        spawn.program = spawn.argv.items[0];
        pid = process_spawn(&spawn);
    }
    execution->has_started = pid > 0;
    if (pid < 0)
        diag_report_error(&execution->diag, entry->loc, "cannot start %s: %s", spawn.program,
                          strerror(errno));
    file_close(&ends[1]);
    bool ended = pid > 0 && collect(execution, ends[0]) && reap(execution, pid);
    file_close(&ends[0]);
    if (execution->lines.len && !str_ends(buf_str(&execution->lines), STR("\n")))
        buf_putc(&execution->lines, '\n');
    return ended;
}

// Why a test that exited has not succeeded, or NULL. With a pass pattern, its status is ignored.
static const char *find_fault(Execution *execution) {
    Arena *arena = execution->arena;
    const char *forbidden = find_match(execution, execution->fail);
    if (forbidden)
        return str_printf(arena, "its output matches the FAIL_REGULAR_EXPRESSION '%s'", forbidden);
    if (!execution->pass.count)
        return execution->exit.status
                   ? str_printf(arena, "it %s", process_describe(arena, execution->exit))
                   : NULL;
    return find_match(execution, execution->pass)
               ? NULL
               : str_printf(arena, "its output matches no PASS_REGULAR_EXPRESSION: '%s'",
                            words_join(arena, execution->entry.pass_patterns, "', '"));
}

static const char *find_skip(Execution *execution, bool has_passed) {
    Arena *arena = execution->arena;
    const Config *config = execution->config;
    const char *pattern = find_match(execution, execution->skip);
    int status = execution->exit.status;
    if (pattern)
        return str_printf(arena, "its output matches the SKIP_REGULAR_EXPRESSION '%s'", pattern);
    if (status == execution->entry.skip_status)
        return str_printf(arena, "it exited with its SKIP_RETURN_CODE, %d", status);
    VEC_EACH (each, &config->skip_statuses)
        if (status == *each)
            return str_printf(arena, "it exited with status %d, one of `skip_statuses`", status);
    return has_passed ? output_scan_marker(arena, &execution->scan, config->skip_markers) : NULL;
}

// Sets the ending, and gives the log's line about it, or NULL.
static const char *judge(Execution *execution) {
    ShellResult *result = &execution->result;
    Arena *arena = execution->arena;
    result->ending = ENDED_FAILED;
    if (execution->exit.status < 0)
        return str_printf(arena, "Failed: it %s%s", process_describe(arena, execution->exit),
                          execution->entry.will_fail ? ", which WILL_FAIL does not invert" : "");
    const char *fault = find_fault(execution);
    if (execution->entry.will_fail)
        fault = fault ? NULL : "it succeeded, and has WILL_FAIL";
    if ((result->reason = find_skip(execution, !fault))) {
        result->ending = ENDED_SELF_SKIPPED;
        return str_printf(arena, "Skipped: %s", result->reason);
    }
    result->ending = fault ? ENDED_FAILED : ENDED_PASSED;
    return fault ? str_printf(arena, "Failed: %s", fault) : NULL;
}

static void end_processes(Execution *execution) {
    ShellResult *result = &execution->result;
    if (execution->job->keeps_processes && result->ending == ENDED_PASSED)
        return;
    Sweep sweep = sweep_descendants(NULL, NULL);
    result->stuck = sweep.stuck;
    if (sweep.killed && !execution->exit.timed_out)
        VEC_PUSH(execution->arena, &result->warnings, sweep_describe(execution->arena, sweep));
}

// The command is one that a shell can repeat, given the rest of the environment.
static void add_command(const Execution *execution, Buf *log) {
    const CtestEntry *entry = &execution->entry;
    Arena *arena = execution->arena;
    Words words = {0};
    VEC_EACH (setting, &execution->env.entries)
        if (!words_has(execution->config->env.entries, *setting))
            VEC_PUSH(arena, &words, *setting);
    VEC_APPEND(arena, &words, &entry->command);
    if (entry->loc.line)
        buf_printf(log, "Added at: %s:%d\n", entry->loc.file, entry->loc.line);
    buf_printf(log, "Command: cd %s && env %s\n", words_quote(arena, WORDS(entry->folder)),
               words_quote(arena, words));
}

static Str make_log(Execution *execution, const char *remark) {
    Buf log = {0};
    Str output = capture_finish(&execution->shown, execution->arena);
    buf_add(&log, buf_str(&execution->diag.text));
    if (execution->has_started) {
        buf_printf(&log, "Exit Code: %d\n", execution->exit.status);
        if (remark)
            buf_printf(&log, "%s\n", remark);
        add_command(execution, &log);
    }
    if (output.len) {
        buf_puts(&log, "\nCommand Output (stdout and stderr):\n--\n");
        buf_add(&log, output);
        buf_end_line(&log);
        buf_puts(&log, "--\n");
    }
    return buf_finish(&log, execution->arena);
}

static void release(void *item) {
    Execution *execution = item;
    buf_release(&execution->lines);
    output_scan_release(&execution->scan);
    diag_release(&execution->diag);
}

CtestExecution *ctest_prepare(Arena *arena, const CtestEntry *entry, const Config *config) {
    Execution *execution = ARENA_NEW(arena, Execution);
    *execution = (Execution){arena, config, .entry = *entry, .exit = {-SIGKILL, true}};
    arena_defer(arena, release, execution);
    execution->is_prepared = prepare(execution);
    if (execution->is_prepared && config->suite->backends.count)
        execution->mask = ctest_environment_find_mask(arena, &execution->entry, config->env);
    return execution;
}

ShellResult ctest_execute(CtestExecution *execution, const CtestJob *job) {
    execution->job = job;
    execution->deadline = job->deadline;
    execution->timeout = job->timeout;
    ShellResult *result = &execution->result;
    const char *remark = NULL;
    if (execution->is_prepared && make_environment(execution) && run(execution)) {
        remark = judge(execution);
    } else if (signals_interrupt()) {
        result->ending = ENDED_INTERRUPTED;
    } else if (!execution->diag.errors) {
        result->ending = ENDED_TIMED_OUT;
        remark = str_printf(execution->arena, "Timeout: Reached timeout of %g seconds",
                            execution->timeout);
    }
    if (execution->diag.errors) {
        result->ending = ENDED_MALFORMED;
        result->reason = remark = NULL;
    }
    result->status = execution->has_started ? execution->exit.status : 0;
    end_processes(execution);
    result->log = make_log(execution, remark);
    release(execution);
    return *result;
}
