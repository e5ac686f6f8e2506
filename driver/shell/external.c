#include "shell/external.h"

#include "base/path.h"
#include "os/file.h"
#include "os/process.h"
#include "shell/external_script.h"
#include "shell/listeners.h"
#include "shell/pipeline.h"
#include "shell/tools.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

typedef struct External {
    Stage stage;
    bool in_steps;
    int orders[2], answers[2]; // pipes, which the shell opens by their names under /proc
    size_t next_step;          // where the search for a step's index starts
    bool ended;
} External;

static Stages stages_of(External *external) {
    return (Stages){&external->stage, 1};
}

static void add_to_log(Shell *shell, Str text) {
    capture_add(&shell->external->stage.streams[TO_ERR].capture, text);
}

static void add_notes(Shell *shell) {
    add_to_log(shell, buf_str(&shell->notes));
    buf_release(&shell->notes);
}

static bool make_script_of_steps(Shell *shell, Str *script, Diag *diag) {
    External *external = shell->external;
    const char *self = file_real_path(shell->arena, "/proc/self");
    if (!self || pipe2(external->orders, O_CLOEXEC) != 0 ||
        pipe2(external->answers, O_CLOEXEC) != 0)
        return diag_error(diag, shell->loc, "cannot make pipes to the suite's shell: %s",
                          strerror(errno));
    external->stage.pause_fd = external->answers[0];
    *script = external_script_of_steps(
        shell, str_printf(shell->arena, "%s/fd/%d", self, external->orders[0]),
        str_printf(shell->arena, "%s/fd/%d", self, external->answers[1]));
    return true;
}

static bool prepare(Shell *shell, Stage *stage, Diag *diag) {
    const ShellJob *job = shell->job;
    stage->argv = words_copy(shell->arena, WORDS(job->config->shell, job->script_file));
    stage->env = job->env;
    stage->program = process_find(shell->arena, job->config->shell, job->env, job->cwd);
    if (!stage->program)
        return diag_error(diag, shell->loc, "the suite's shell, '%s', is not installed",
                          job->config->shell);
    Str script;
    if (!shell->external->in_steps)
        script = external_script_whole(shell);
    else if (!make_script_of_steps(shell, &script, diag))
        return false;
    return shell_enter(shell) && file_publish(job->script_file, script, diag) &&
           tools_add_to_path(shell->arena, path_folder(shell->arena, job->script_file),
                             job->config->filecheck, &stage->env, diag);
}

static void start(Shell *shell, bool in_steps) {
    static const Command unredirected;
    External *external = shell->external = ARENA_NEW(shell->arena, External);
    *external = (External){stage_of(&unredirected), in_steps, {-1, -1}, {-1, -1}};
    external->stage.streams[TO_ERR].scan.has_trace = true;
    Diag diag = {0};
    if (prepare(shell, &external->stage, &diag))
        pipeline_start(shell, shell->arena, stages_of(external));
    else
        shell_stop(shell, ENDED_MALFORMED);
    buf_add(&external->stage.problem, buf_str(&diag.text));
    diag_release(&diag);
}

void external_start_whole(Shell *shell) {
    if (!shell->job->tree->lines.count)
        return;
    shell->loc = shell->job->tree->lines.items[0].source.loc;
    start(shell, false);
}

void external_begin_line(Shell *shell, const CommandLine *line) {
    if (!shell->external)
        start(shell, true);
    add_to_log(shell, str_of(external_line_note(shell->arena, line->source)));
    add_to_log(shell, STR("\n"));
}

static void send_order(Shell *shell, size_t index, int status) {
    shell->external->stage.paused = false;
    dprintf(shell->external->orders[1], "%zu %d\n", index, status);
}

// Waits for the shell to exit, or ends it if the script has been stopped.
static void end(Shell *shell) {
    External *external = shell->external;
    if (external->ended)
        return;
    external->ended = true;
    external->stage.pause_fd = -1;
    pipeline_finish(shell, stages_of(external));
    int status = external->stage.status;
    shell_stop(shell, status == STATUS_REFUSED ? ENDED_TOOL_MISSING
                      : status                 ? ENDED_FAILED
                                               : ENDED_PASSED);
}

static size_t index_of(Shell *shell, const Pipeline *pipeline) {
    size_t *index = &shell->external->next_step;
    while (*index < shell->steps.count && shell->steps.items[*index] != pipeline)
        ++*index;
    BUG_UNLESS(*index < shell->steps.count);
    return *index;
}

// A step may also end the shell, as `exit` does.
int external_step(Shell *shell, const Pipeline *pipeline, int status) {
    Stage *stage = &shell->external->stage;
    if (!shell_enter(shell))
        return STATUS_REFUSED;
    send_order(shell, index_of(shell, pipeline), status);
    char answer[16] = {0};
    int64_t answered;
    if (pump_until(shell, stages_of(shell->external), stage) && stage->paused &&
        read(stage->pause_fd, answer, sizeof(answer) - 1) > 0 &&
        str_to_int(str_trim(str_of(answer)), &answered)) {
        status = (int)answered;
    } else {
        if (stage->paused)
            shell_stop(shell, ENDED_MALFORMED);
        end(shell);
        status = stage->status;
    }
    listeners_assume_reached(shell, pipeline->nodes);
    listeners_collect(shell);
    shell_leave(shell, pipeline, status != 0);
    add_notes(shell);
    return status;
}

static void find_last_line(Shell *shell, Str err) {
    const CommandLine *next = shell->job->tree->lines.items;
    const CommandLine *end = next + shell->job->tree->lines.count;
    // A test's output may imitate a line note. That can only move the line forward, to a real RUN
    // line.
    for (size_t at; (at = str_find(err, STR(LINE_NOTE))) != STR_NONE;) {
        err = str_from(err, at + strlen(LINE_NOTE));
        Str rest = err, word;
        int64_t number = 0;
        if (!str_next_word(&rest, &word) || !str_to_int(word, &number))
            continue;
        for (const CommandLine *line = next; line < end && line->source.loc.line <= number; line++)
            if (line->source.loc.line == number)
                shell->loc = (next = line)->source.loc;
    }
}

// If the last line had no listener, looks in its part of the log for something missing that
// explains the failure.
static void find_lack(Shell *shell, Str err, int status) {
    for (size_t at; (at = str_find(err, STR(LINE_NOTE))) != STR_NONE;)
        err = str_from(err, at + strlen(LINE_NOTE));
    Lack lack = {0};
    lack_find(shell->arena, err, status, shell_arch(shell), &lack);
    if (shell->lack_line != shell->loc.line)
        shell_note_lack(shell, lack, shell->loc.line, false);
}

int external_finish(Shell *shell, int status, Str *out, Str *err) {
    External *external = shell->external;
    if (!external) {
        *err = buf_finish(&shell->notes, shell->arena);
        return status;
    }
    Stage *stage = &external->stage;
    bool cut_off = external->in_steps && shell->stopped;
    if (external->in_steps && !cut_off)
        send_order(shell, shell->steps.count, status);
    end(shell);
    add_to_log(shell, buf_str(&stage->problem));
    add_notes(shell);
    *out = capture_finish(&stage->streams[TO_OUT].capture, shell->arena);
    *err = capture_finish(&stage->streams[TO_ERR].capture, shell->arena);
    if (!external->in_steps)
        find_last_line(shell, *err);
    if (!cut_off)
        find_lack(shell, *err, stage->status);
    for (int i = 0; i < 2; i++) {
        file_close(&external->orders[i]);
        file_close(&external->answers[i]);
    }
    stage_release(stage);
    return cut_off ? status : stage->status;
}
