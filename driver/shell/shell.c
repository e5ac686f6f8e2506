#include "shell/shell.h"

#include "shell/external.h"
#include "shell/pipeline.h"
#include "shell/trace.h"
#include "shell/update.h"

static void set_up(Shell *shell, Arena *arena, const ShellJob *job) {
    *shell = (Shell){.arena = arena, .job = job, .cwd = job->cwd, .env = job->env, .umask = -1};
    shell->result.warnings = job->tree->warnings;
    if (!job->tree->error.text.len)
        return;
    shell->loc = job->tree->error.loc;
    buf_add(&shell->log, job->tree->error.text);
    shell_stop(shell, ENDED_MALFORMED);
}

Shell *shell_begin(Arena *arena, const ShellJob *job, PipelineList steps) {
    Shell *shell = ARENA_NEW(arena, Shell);
    set_up(shell, arena, job);
    shell->steps = steps;
    return shell;
}

static void begin_line(Shell *shell, const CommandLine *line) {
    if (line == shell->line)
        return;
    shell->line = line;
    shell->loc = line->source.loc;
    if (shell->job->config->shell)
        external_begin_line(shell, line);
    else
        trace_line(shell, line->source);
}

int shell_step(Shell *shell, const CommandLine *line, const Pipeline *pipeline, int status) {
    begin_line(shell, line);
    if (shell->job->config->shell)
        return external_step(shell, pipeline, status);
    if (line->is_compound)
        return shell_refuse(shell, &shell->log, "the internal shell has no background jobs ('&')");
    status = pipeline_run(shell, pipeline);
    trace_notes(shell);
    return status;
}

bool shell_has_ended(const Shell *shell) {
    return shell->stopped;
}

void shell_end(Shell *shell, Ending ending, int line, const char *reason) {
    if (shell->result.ending == ENDED_INTERRUPTED)
        return;
    shell->stopped = true;
    shell->loc.line = line;
    shell->result.ending = ending;
    shell->result.reason = str_dup_name(shell->arena, reason);
}

void shell_note_missing_header(Shell *shell, const char *reason, int line) {
    shell_note_lack(shell, (Lack){LACK_HEADER, reason}, line, false);
}

void shell_note(Shell *shell, Str text) {
    buf_add(&shell->notes, text);
    buf_end_line(&shell->notes);
}

// A script that passed despite a malformed FileCheck did so through `not` or `||`, and checked
// nothing. That is an error in a suite with a back end. Other suites keep lit's verdict.
static void refuse_unchecked_pass(Shell *shell, int status) {
    if (!shell->unchecked_line || status || shell->stopped ||
        !shell->job->config->suite->backends.count)
        return;
    buf_printf(&shell->notes,
               "%s:%d: error: FileCheck checked nothing, which is not the failure that `not` or "
               "`||` expects\n  mend its checks or its options\n",
               shell->loc.file, shell->unchecked_line);
    shell_end(shell, ENDED_MALFORMED, shell->unchecked_line, NULL);
}

// If the script failed at a line where something was missing, makes that the reason.
static void explain_failure(Shell *shell) {
    ShellResult *result = &shell->result;
    if (shell->lack_ended && result->ending == ENDED_TOOL_MISSING)
        shell->loc.line = shell->lack_line;
    bool failed = result->ending == ENDED_FAILED || result->ending == ENDED_TOOL_MISSING;
    if (failed && shell->lack_line == shell->loc.line && (shell->lack_ended || !result->reason))
        result->reason = shell->lack.what;
}

ShellResult shell_finish(Shell *shell, int status) {
    ShellResult *result = &shell->result;
    refuse_unchecked_pass(shell, status);
    Str out = {0}, err = {0};
    if (shell->job->config->shell) {
        status = external_finish(shell, status, &out, &err);
    } else {
        trace_notes(shell);
        out = trace_finish(shell);
    }
    if (!shell->stopped && status)
        result->ending = ENDED_FAILED;
    if (result->ending == ENDED_FAILED)
        update_expected(shell);
    explain_failure(shell);
    if (result->ending == ENDED_PASSED && shell->marker) {
        result->ending = ENDED_SELF_SKIPPED;
        result->reason = shell->marker;
    }
    shell_sweep(shell, NULL, NULL);
    bool well = result->ending == ENDED_PASSED || result->ending == ENDED_SELF_SKIPPED;
    result->line = result->ending == ENDED_PASSED ? 0 : shell->loc.line;
    result->status = status || well ? status : 1;
    result->log = trace_summary(shell, result->status, out, err);
    return *result;
}

static int run_lines(Shell *shell) {
    int status = 0;
    VEC_EACH (line, &shell->job->tree->lines) {
        if (status || shell->stopped)
            break;
        begin_line(shell, line);
        VEC_EACH (pipeline, &line->pipelines)
            if (syntax_reaches(pipeline, status) && !shell->stopped)
                status = shell_step(shell, line, pipeline, status);
    }
    return status;
}

// An external shell gets the whole script at once, as under lit. A script with a launch runs step
// by step, since the launch may have to end it midway.
ShellResult shell_run(Arena *arena, const ShellJob *job) {
    Shell shell;
    set_up(&shell, arena, job);
    if (!job->config->shell)
        return shell_finish(&shell, run_lines(&shell));
    if (!tree_find(job->tree, NODE_BIT(NODE_LAUNCH))) {
        external_start_whole(&shell);
        return shell_finish(&shell, 0);
    }
    VEC_EACH (line, &job->tree->lines)
        VEC_EACH (pipeline, &line->pipelines)
            VEC_PUSH(arena, &shell.steps, pipeline);
    return shell_finish(&shell, run_lines(&shell));
}
