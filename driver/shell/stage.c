#include "shell/stage.h"

#include "base/path.h"
#include "os/file.h"
#include "os/process.h"
#include "os/witness.h"
#include "shell/arguments.h"
#include "shell/own_builtins.h"

Stage stage_of(const Command *command) {
    Stage stage = {.command = command,
                   .taps = {TAP_CLOSED, TAP_CLOSED},
                   .feed = -1,
                   .exit_fd = -1,
                   .pause_fd = -1};
    for (Outlet outlet = 0; outlet < OUTLET_COUNT; outlet++)
        stage.streams[outlet].fd = -1;
    return stage;
}

static bool add_node(Shell *shell, Arena *arena, Stage *stage, const Node *node) {
    NodeMeaning meaning = shell_meaning_of(shell, node);
    if (meaning.builtin) {
        stage->node = node;
        stage->node_builtin = meaning.builtin;
        VEC_PUSH(arena, &stage->shown, node_key(node->kind));
    }
    stage->wrapper = meaning.wrapper.count ? meaning.wrapper : stage->wrapper;
    stage->rewritten |= meaning.words.count > 0;
    VEC_APPEND(arena, &stage->shown, &meaning.words);
    return !shell->stopped;
}

bool stage_expand(Shell *shell, Arena *arena, Stage *stage) {
    VEC_EACH (word, &stage->command->words) {
        const Node *node = syntax_bare_node(word);
        if (node ? !add_node(shell, arena, stage, node)
                 : !arguments_add(shell, arena, word, &stage->shown, &stage->problem)) {
            VEC_PUSH(arena, &stage->shown, word->text);
            return false;
        }
    }
    return !shell->stopped;
}

// Gives the last prefix, or NULL if there is none.
static const char *take_prefixes(const Shell *shell, Arena *arena, Stage *stage) {
    Words all = stage->argv;
    const char *last = NULL;
    while (stage->argv.count) {
        const char *word = stage->argv.items[0];
        Prefix prefix = prefix_take(arena, &stage->argv, &stage->env, &stage->negations);
        if (prefix == PREFIX_NONE)
            break;
        stage->under_env |= prefix == PREFIX_ENV;
        last = word;
    }
    for (size_t i = 0; i < all.count - stage->argv.count; i++)
        if (strchr(all.items[i], '='))
            witness_assignment(all.items[i], shell->cwd);
    return last;
}

static bool refuse(Shell *shell, Stage *stage, const char *before, const char *after) {
    shell_refuse(shell, &stage->problem, "%s'%s'%s", before, stage->argv.items[0], after);
    return false;
}

// Refuses, as lit does, a builtin such as `cd` after `env` or in a pipeline, where that could have
// no effect.
static bool check_alone(Shell *shell, Stage *stage) {
    if (stage->under_env && !stage->rewritten)
        return refuse(shell, stage, "'env' cannot call ", "");
    if (negation_expects_crash(stage->negations))
        return refuse(shell, stage, "'not --crash' cannot call ", "");
    return !stage->piped || refuse(shell, stage, "", " cannot be part of a pipeline");
}

static bool find_program(Shell *shell, Arena *arena, Stage *stage) {
    const char *name = stage->argv.items[0];
    Env searched = env_get(stage->env, "PATH") ? stage->env : shell->env;
    stage->program = process_find(arena, name, searched, shell->cwd);
    if (stage->program)
        return true;
    const char *lacking = syntax_lacking(name);
    if (lacking) {
        shell_refuse(shell, &stage->problem,
                     "'%s': the internal shell has no %s\n"
                     "  use `sh -c '...'`, or set `shell: bash` in lit.yml",
                     name, lacking);
        return false;
    }
    bool there = strchr(name, '/') && file_exists(path_join(arena, shell->cwd, name));
    buf_printf(&stage->problem, "'%s': command not found%s\n", name,
               there ? ": it exists, but is not an executable file" : "");
    shell->result.reason = lack_of_program(shell->arena, name).what;
    shell_stop(shell, ENDED_TOOL_MISSING);
    return false;
}

static const Builtin *find_callers_builtin(const Shell *shell, const Stage *stage) {
    // Compare pointers, to match only the string that add_node put there and not a word spelt like
    // it.
    if (stage->node && stage->argv.items[0] == node_key(stage->node->kind))
        return stage->node_builtin;
    const ShellHooks *hooks = &shell->job->hooks;
    const Builtin *builtin =
        hooks->find_builtin ? hooks->find_builtin(hooks->context, stage->argv) : NULL;
    bool confined = shell->umask >= 0 || shell->limits.count;
    return builtin && builtin->is_shortcut && (confined || stage->has_input) ? NULL : builtin;
}

bool stage_resolve(Shell *shell, Arena *arena, Stage *stage) {
    stage->argv = stage->shown;
    stage->env = shell->env;
    const char *prefix = take_prefixes(shell, arena, stage);
    if (!stage->argv.count) {
        VEC_PUSH(arena, &stage->argv, prefix ? prefix : ":");
        if (prefix && is_assignment(prefix))
            return refuse(shell, stage, "the internal shell has no variables: put `export` before ",
                          "");
        if (prefix && strcmp(prefix, "env") != 0)
            return refuse(shell, stage, "", " requires a subcommand");
    }
    const char *filecheck = shell->job->config->filecheck;
    if (filecheck && strcmp(stage->argv.items[0], "FileCheck") == 0) {
        stage->argv = words_copy(arena, stage->argv);
        stage->argv.items[0] = filecheck;
        return find_program(shell, arena, stage);
    }
    const OwnBuiltin *own = own_builtin_find(stage->argv.items[0], stage->piped);
    if (own && own->program_for)
        stage->program = own->program_for(arena, stage->argv, shell->cwd);
    if (stage->program)
        return true;
    stage->builtin = own ? &own->is : find_callers_builtin(shell, stage);
    stage->context = own ? shell : shell->job->hooks.context;
    if (own)
        return !own->alone || check_alone(shell, stage);
    if (negation_expects_crash(stage->negations))
        negation_quiet_crash(arena, &stage->env);
    return stage->builtin || find_program(shell, arena, stage);
}

void stage_close_files(Stage *stage) {
    VEC_EACH (file, &stage->files)
        file_close(&file->fd);
}

void stage_release(Stage *stage) {
    stage_close_files(stage);
    for (Outlet outlet = 0; outlet < OUTLET_COUNT; outlet++) {
        file_close(&stage->streams[outlet].fd);
        capture_release(&stage->streams[outlet].capture);
        output_scan_release(&stage->streams[outlet].scan);
    }
    for (int i = 0; i < OUTPUT_COUNT; i++)
        tap_release(&stage->taps[i]);
    output_scan_release(&stage->filed);
    file_close(&stage->feed);
    file_close(&stage->exit_fd);
    buf_release(&stage->handed);
    buf_release(&stage->problem);
}
