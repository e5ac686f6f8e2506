#include "shell/own_builtins.h"

#include "match/diff.h"
#include "match/filecheck.h"

static int builtin_colon(ShellCall *call) {
    (void)call;
    return 0;
}

static int builtin_count(ShellCall *call) {
    int64_t wanted = 0, lines = 0;
    if (call->argv.count != 2 || !str_to_int(str_of(call->argv.items[1]), &wanted) || wanted < 0) {
        buf_puts(&call->err, "usage: count EXPECTED_LINE_COUNT\n");
        return 2;
    }
    for (Str rest = call->in, line; str_cut(rest, '\n', &line, &rest);)
        lines++;
    if (lines != wanted)
        buf_printf(&call->err, "Expected %lld lines, got %lld.\n", (long long)wanted,
                   (long long)lines);
    return lines != wanted;
}

static bool give_input(void *context, Arena *arena, Str *input) {
    (void)arena;
    *input = ((const ShellCall *)context)->in;
    return true;
}

// FileCheck was misused. lit treats that as a plain failure, which XFAIL or `not` would hide, so it
// gets a warning, or in a strict suite ends the test.
static void report_malformed(ShellCall *call) {
    Shell *shell = call->context;
    if (shell->job->strict) {
        call->ending = ENDED_MALFORMED;
        return;
    }
    shell->unchecked_line = call->loc.line;
    Str rest = buf_str(&call->err), cause = {0};
    str_next_line(&rest, &cause);
    VEC_PUSH(shell->arena, &shell->result.warnings,
             str_printf(shell->arena, "%s:%d: warning: FileCheck checked nothing: %.*s",
                        call->loc.file, call->loc.line, STR_ARG(cause)));
}

static int run_tool(ShellCall *call, int (*tool)(Arena *, const ToolCall *)) {
    Words args = words_copy(call->arena, words_from(call->argv, 1));
    // The tool runs in this process, where /dev/stdin would be gpulit's own input, so use `-`.
    VEC_EACH (arg, &args)
        if (strcmp(*arg, "/dev/stdin") == 0 || str_ends(str_of(*arg), STR("-file=/dev/stdin")))
            *arg = str_dup(call->arena,
                           str_replace(call->arena, str_of(*arg), STR("/dev/stdin"), STR("-")));
    bool malformed = false;
    int status = tool(call->arena, &(ToolCall){args, call->env, call->cwd, give_input, call,
                                               &call->out, &call->err, &malformed});
    if (malformed)
        report_malformed(call);
    return status;
}

static int builtin_filecheck(ShellCall *call) {
    return run_tool(call, filecheck_run);
}

static int builtin_diff(ShellCall *call) {
    return run_tool(call, diff_run);
}

static const OwnBuiltin piped_echo = {{"echo", builtin_piped_echo}};
static const OwnBuiltin builtins[] = {
    {{":", builtin_colon}, .alone = true},
    {{"@echo", builtin_echo}, .alone = true},
    {{"FileCheck", builtin_filecheck, .reads_input = true}},
    {{"cat", builtin_cat}, .program_for = builtin_cat_program},
    {{"cd", builtin_cd}, .alone = true},
    {{"count", builtin_count, .reads_input = true}},
    {{"diff", builtin_diff, .reads_input = true}},
    {{"echo", builtin_echo}, .alone = true},
    {{"env", builtin_env}},
    {{"export", builtin_export}, .alone = true},
    {{"mkdir", builtin_mkdir}, .alone = true},
    {{"popd", builtin_popd}, .alone = true},
    {{"pushd", builtin_pushd}, .alone = true},
    {{"rm", builtin_rm}, .alone = true},
    {{"split-file", builtin_split_file, .reads_input = true}},
    {{"ulimit", builtin_ulimit}, .alone = true},
    {{"umask", builtin_umask}, .alone = true},
};

const OwnBuiltin *own_builtin_find(const char *name, bool piped) {
    if (piped && strcmp(name, piped_echo.is.name) == 0)
        return &piped_echo;
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (strcmp(name, builtins[i].is.name) == 0)
            return &builtins[i];
    return NULL;
}
