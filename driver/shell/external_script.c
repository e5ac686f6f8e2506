#include "shell/external_script.h"

#include "shell/arguments.h"
#include "shell/listeners.h"

// A failure of `cat` inside $(...) goes unseen, so each file is tested for as well.
static Str with_files_read(Arena *arena, Str command) {
    Buf text = {0}, tests = {0};
    for (Str before, name; arguments_take_readfile(&command, &before, &name);) {
        const char *file = str_dup(arena, name);
        file = strchr(file, '\'') ? file : words_quote(arena, WORDS(file));
        buf_printf(&text, "%.*s$(cat %s)", STR_ARG(before), file);
        buf_printf(&tests, " && test -e %s", file);
    }
    buf_add(&text, command);
    buf_add(&text, buf_finish(&tests, arena));
    return buf_finish(&text, arena);
}

const char *external_line_note(Arena *arena, RunLine line) {
    if (!line.text.len)
        return str_printf(arena, LINE_NOTE "%d has no command after substitutions", line.loc.line);
    Str text = with_files_read(arena, line.text);
    return str_printf(arena, "%.*s " LINE_NOTE "%d", STR_ARG(text), line.loc.line);
}

static void add_group(Shell *shell, Buf *script, Nodes nodes, Str text) {
    text = with_files_read(shell->arena, listeners_fill_script(shell, nodes, text));
    buf_printf(script, "{ %s\n}", str_trim(text).len ? text.ptr : ":");
}

static void add_options(const Shell *shell, Buf *script) {
    // A shell that lacks the option would end at `set`, and `command` prevents that.
    if (shell->job->config->pipefail)
        buf_puts(script, "command set -o pipefail\n");
}

// Each line is announced on standard error and then traced, as under lit.
Str external_script_whole(Shell *shell) {
    Buf script = {0};
    add_options(shell, &script);
    VEC_EACH (line, &shell->job->tree->lines) {
        buf_puts(&script, "{ set +x; } 2>/dev/null && printf '%s\\n' ");
        buf_add_quoted(&script, str_of(external_line_note(shell->arena, line->source)));
        buf_puts(&script, " >&2 && { set -x; } 2>/dev/null &&\n");
        if (line->source.text.len) {
            add_group(shell, &script, line->source.nodes, line->source.text);
            buf_puts(&script, " &&\n");
        }
        VEC_EACH (pipeline, &line->pipelines)
            listeners_assume_reached(shell, pipeline->nodes);
    }
    buf_puts(&script, "{ set +x; } 2>/dev/null\n");
    return buf_finish(&script, shell->arena);
}

// The loop is followed by `&&` so that `set -e` has no effect in it, as in a whole script. The
// shell opens the two files only between steps, so a step inherits no extra descriptors.
Str external_script_of_steps(Shell *shell, const char *orders, const char *answers) {
    Buf script = {0};
    add_options(shell, &script);
    buf_printf(&script,
               "gpulit_set_status() { return \"$1\"; }\n"
               "while IFS=' ' read -r gpulit_step gpulit_status < %s; do\n"
               "case $gpulit_step in\n",
               orders);
    for (size_t i = 0; i < shell->steps.count; i++) {
        buf_printf(&script, "%zu) { set -x; gpulit_set_status \"$gpulit_status\"; } 2>/dev/null\n",
                   i);
        add_group(shell, &script, shell->steps.items[i]->nodes, shell->steps.items[i]->text);
        buf_puts(&script, ";;\n");
    }
    buf_printf(&script,
               "*) exit \"$gpulit_status\";;\n"
               "esac\n"
               "{ gpulit_status=$?; set +x; } 2>/dev/null\n"
               "echo \"$gpulit_status\" >> %s\n"
               "done && :\n"
               "exit 1\n",
               answers);
    return buf_finish(&script, shell->arena);
}
