#include "shell/trace.h"

#include "base/bounds.h"
#include "shell/skip.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { RULE_WIDTH = 26, SHOWN_OF_FILE = 10240 };

// Moves the finished line's log into `earlier`, which may drop its middle. Only the latest line is
// kept whole, since it is the one that fails.
static void set_aside(Shell *shell) {
    capture_add(&shell->earlier, buf_str(&shell->log));
    buf_set_len(&shell->log, 0);
}

void trace_line(Shell *shell, RunLine command) {
    set_aside(shell);
    buf_printf(&shell->log, "# RUN: at line %d%s\n", command.loc.line,
               command.text.len ? "" : " has no command after substitutions");
    buf_add(&shell->log, command.text);
    buf_end_line(&shell->log);
}

static void add_rule(Buf *log, char corner, const char *title) {
    int len = (int)strlen(title);
    buf_printf(log, "# %c---%s%.*s\n", corner, title, len < RULE_WIDTH ? RULE_WIDTH - len : 0,
               "--------------------------");
}

// False if there is nothing to show. `size` is that of the whole, of which the text is the start.
static bool add_box(Buf *log, const char *title, Str text, size_t size) {
    if (!str_trim(text).len)
        return false;
    size_t shown = text.len;
    add_rule(log, '.', title);
    for (Str line; str_next_line(&text, &line);) {
        buf_puts(log, "# | ");
        buf_add(log, line);
        buf_putc(log, '\n');
    }
    if (shown < size)
        buf_printf(log,
                   "# | ...\n# `---data was truncated (%zu/%zu) (change limit with -D "
                   "output_limit=N)\n",
                   shown, size);
    else
        add_rule(log, '`', "");
    return true;
}

// Unless a limit asks for less, the log has all that was captured: errors tend to come last.
static bool add_stream(Buf *log, Arena *arena, const char *title, Capture *capture, size_t limit) {
    size_t size = capture->total;
    Str text = capture_finish(capture, arena);
    bool is_cut = limit && limit < size && limit < text.len;
    return add_box(log, title, is_cut ? str_slice(text, 0, limit) : text, is_cut ? size : 0);
}

static void add_file(Buf *log, Arena *arena, const OpenFile *file, size_t limit) {
    struct stat status;
    if (!file->written || stat(file->path, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    limit = limit < MAX_CAPTURE_BYTES ? limit : MAX_CAPTURE_BYTES;
    char *bytes = arena_alloc(arena, limit);
    int fd = open(file->path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return;
    ssize_t got = read(fd, bytes, limit);
    close(fd);
    if (got > 0)
        add_box(log, str_printf(arena, "redirected output from '%s'", file->name),
                (Str){bytes, (size_t)got}, (size_t)status.st_size);
}

static void add_command(Buf *log, Words words) {
    buf_puts(log, "# executed command:");
    bool leading = true;
    VEC_EACH (word, &words) {
        leading = leading && strcmp(*word, "!") == 0;
        buf_putc(log, ' ');
        (leading ? buf_add : buf_add_quoted)(log, str_of(*word));
    }
    buf_putc(log, '\n');
}

// Notes a signal, which `not` hides and a bare number does not explain, or a crash that did not
// come.
static void add_cause(Buf *log, const Stage *stage) {
    if (stage->status < 0)
        buf_printf(log, "# note: command was ended by signal %d (%s)\n", -stage->status,
                   strsignal(-stage->status));
    else if (negation_expects_crash(stage->negations))
        buf_printf(log, "# note: command exited with status %d, and did not crash\n",
                   stage->status);
}

void trace_stage(Shell *shell, Arena *arena, Stage *stage, int status) {
    Buf *log = &shell->log;
    size_t limit = (size_t)shell->job->output_limit;
    if (log->len > 4 * MAX_CAPTURE_BYTES)
        set_aside(shell);
    add_command(log, stage->shown);
    // Output that a builtin never got to check may show where the program stopped.
    if (shell->stopped && !stage->fed && stage->handed.len && stage[1].state == STAGE_WAITING)
        capture_add(&stage->streams[TO_OUT].capture, buf_str(&stage->handed));
    capture_add(&stage->streams[TO_ERR].capture, buf_str(&stage->problem));
    if (status)
        VEC_EACH (file, &stage->files)
            add_file(log, arena, file, limit ? limit : SHOWN_OF_FILE);
    bool said = add_stream(log, arena, "command stdout", &stage->streams[TO_OUT].capture, limit);
    said |= add_stream(log, arena, "command stderr", &stage->streams[TO_ERR].capture, limit);
    if (!status || shell->result.ending == ENDED_SELF_SKIPPED)
        return;
    if (!said)
        buf_puts(log, "# note: command had no output on stdout or stderr\n");
    buf_printf(log, "# error: command failed with exit status: %d\n", status);
    if (shell->result.ending == ENDED_TIMED_OUT)
        buf_puts(log, "# error: command reached timeout: True\n");
    else if (!shell->stopped)
        add_cause(log, stage);
}

void trace_notes(Shell *shell) {
    add_box(&shell->log, "note", buf_str(&shell->notes), 0);
    buf_release(&shell->notes);
}

Str trace_finish(Shell *shell) {
    Buf text = {0};
    buf_add(&text, capture_finish(&shell->earlier, shell->arena));
    buf_add(&text, buf_str(&shell->log));
    buf_release(&shell->log);
    return buf_finish(&text, shell->arena);
}

static void add_section(Buf *log, const char *name, Str text) {
    if (!text.len)
        return;
    buf_printf(log, "Command Output (%s):\n--\n", name);
    buf_add(log, text);
    buf_puts(log, "\n--\n");
}

Str trace_summary(const Shell *shell, int status, Str out, Str err) {
    Buf log = {0};
    buf_printf(&log, "Exit Code: %d\n", status);
    if (shell->result.ending == ENDED_TIMED_OUT)
        buf_printf(&log, "Timeout: Reached timeout of %g seconds\n", shell->job->timeout);
    if (shell->result.ending == ENDED_SELF_SKIPPED && shell->result.reason)
        buf_printf(&log, "Skipped: %s\n", shell->result.reason);
    if (shell->result.ending == ENDED_TOOL_MISSING && shell->lack_ended)
        buf_printf(&log,
                   "Missing: %s\nNote: `not` and `||` do not hide that; mend it, or leave the "
                   "device out with UNSUPPORTED:\n",
                   shell->result.reason);
    if (shell->result.ending == ENDED_FAILED && shell->met_skip_status)
        buf_printf(&log,
                   "Note: if a program means a skip by status %d, put `skip_statuses: [%d]` in "
                   "lit.yml\n",
                   SKIP_USUAL_STATUS, SKIP_USUAL_STATUS);
    buf_putc(&log, '\n');
    add_section(&log, "stdout", out);
    add_section(&log, "stderr", err);
    return buf_finish(&log, shell->arena);
}
