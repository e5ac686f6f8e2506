#include "plan/lint.h"

#include "launch/launch_script.h"
#include "plan/commands.h"
#include "plan/device_use.h"
#include "shell/syntax.h"

// Expands the script for each back end that the file may run on, present here or not. Stops at the
// first that has something to say, since the others would repeat it.
static void expand_everywhere(Run *run, Arena *arena, const Source *source, Clauses *commands,
                              Diag *diag) {
    Words backends =
        device_needed(run, arena, source) ? device_backends(arena, source->test) : WORDS(NULL);
    size_t said = diag->text.len;
    VEC_EACH (backend, &backends) {
        Clauses expanded = {0};
        if (diag->text.len == said)
            commands_expand(arena, source, &(Target){.backend = *backend}, &expanded, diag);
        VEC_APPEND(arena, commands, &expanded);
    }
}

static const Clause *find_command(Clauses commands, const char *part) {
    VEC_EACH (command, &commands)
        if (str_has(command->text, str_of(part)))
            return command;
    return NULL;
}

static void lint_launch(Arena *arena, const Source *source, Clauses commands, Diag *diag) {
    const Config *config = source->test->config;
    const Clause *launch = find_command(commands, MARK_LAUNCH);
    if (!launch)
        launch = find_command(commands, "%{launch}");
    if (!launch || config->launch_format)
        return;
    const LaunchScript *script =
        launch_script_parse(arena, source->paths.source, source->text, NULL, diag);
    bool is_kept = false;
    VEC_EACH (command, &commands) {
        size_t at = str_find(command->text, STR(MARK_LAUNCH));
        if (at == STR_NONE)
            at = str_find(command->text, STR("%{launch}"));
        is_kept |= at != STR_NONE && strpbrk(str_dup(arena, str_from(command->text, at)), "|>");
    }
    bool judged = (is_kept && find_command(commands, "FileCheck")) ||
                  find_command(commands, "not " MARK_LAUNCH);
    if (script && !launch_script_checks(script) && !judged) {
        diag_doubt(diag, launch->loc, "this launch script checks nothing");
        diag_hint(diag, "add an EXPECT: line, or pipe %%{launch} into FileCheck");
    }
}

static bool parses_once_expanded(Arena *arena, const Step *step, Clauses expanded) {
    bool parses = false;
    Diag ignored = {0};
    VEC_EACH (command, &expanded)
        if (command->loc.line == step->loc.line)
            parses |= syntax_parse(arena, *command, &(CommandLine){0}, &ignored);
    diag_release(&ignored);
    return parses;
}

// The line is read as written, since what its substitutions give may depend on the machine.
static void lint_command(Arena *arena, const Config *config, const Step *step, Clauses expanded,
                         Diag *diag) {
    if (step->kind != STEP_RUN || str_has(step->text, STR("%if")))
        return;
    CommandLine line;
    Diag said = {0};
    bool parsed = syntax_parse(arena, (Clause){step->text, step->loc}, &line, &said);
    if (!parsed && !config->shell && !parses_once_expanded(arena, step, expanded))
        diag_append(diag, &said);
    diag_release(&said);
    for (size_t i = 0; parsed && i < line.pipelines.count; i++) {
        const Pipeline *pipeline = &line.pipelines.items[i];
        const Command *first = pipeline->commands.items;
        const char *name = first->words.items[0].text, *lacking = syntax_lacking(name);
        if (lacking && !config->shell) {
            diag_doubt(diag, step->loc, "'%s': the internal shell has no %s", name, lacking);
            diag_hint(diag, "use `sh -c '...'`, or set `shell: bash` in lit.yml");
            return;
        }
        if (pipeline->joint == JOINT_OR && strcmp(name, "FileCheck") == 0 &&
            !first->redirects.count && !str_has(step->text, STR("-input-file")))
            diag_doubt(diag, step->loc, "FileCheck gets no input after '||'; did you mean '|'?");
    }
}

// Looking for near misses costs more than all the rest of planning, and tests repeat conditions.
void lint_names(Run *run, Arena *arena, const Source *source, Diag *diag) {
    Clauses conditions = source_conditions(arena, source);
    VEC_EACH (step, &source->script.steps)
        if (str_has(step->text, STR("%if")))
            VEC_PUSH(arena, &conditions, (Clause){step->text});
    Hash hash = {(uintptr_t)source->test->config};
    VEC_EACH (condition, &conditions)
        hash_add(&hash, condition->text);
    Str key = {(const char *)&hash, sizeof(hash)};
    if (!conditions.count || run_recall(run, MEMO_CLEAN_CONDITIONS, key))
        return;
    size_t said = diag->text.len;
    lint_features(arena, &source->script, source->test->config, run_vocabulary(run), diag);
    if (diag->text.len == said)
        run_remember(run, MEMO_CLEAN_CONDITIONS, key, run);
}

static void add_as_written(Arena *arena, const Config *config, const Step *step,
                           Clauses *commands) {
    VEC_PUSH(arena, commands, (Clause){step->text, step->loc});
    VEC_EACH (toolchain, &config->toolchains)
        VEC_EACH (substitution, &toolchain->substitutions)
            if (str_has(step->text, str_of(substitution->key)))
                VEC_PUSH(arena, commands, (Clause){str_of(substitution->value), step->loc});
}

void lint_source(Run *run, Arena *arena, const Source *source, Diag *diag) {
    lint_names(run, arena, source, diag);
    Clauses commands = {0};
    expand_everywhere(run, arena, source, &commands, diag);
    VEC_EACH (step, &source->script.steps)
        lint_command(arena, source->test->config, step, commands, diag);
    // The steps as written hold the branches of %if that no expansion took.
    VEC_EACH (step, &source->script.steps)
        add_as_written(arena, source->test->config, step, &commands);
    lint_text(arena, source->paths.source, source->text, source->test->config, commands, diag);
    lint_launch(arena, source, commands, diag);
}
