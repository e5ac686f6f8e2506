#include "plan/lint.h"

#include "launch/launch_script.h"
#include "model/test_files.h"
#include "plan/commands.h"
#include "plan/device_use.h"
#include "shell/syntax.h"

// The back ends that the file may run on, whether or not they are present. For a host test, a
// single NULL.
static Words backends_of(Run *run, Arena *arena, const Source *source) {
    Words backends = {0};
    if (device_needed(run, arena, source))
        return device_backends(arena, source);
    VEC_PUSH(arena, &backends, NULL);
    return backends;
}

// Stops at the first back end that gives a diagnostic, since the others would repeat it.
static Clauses expand_everywhere(Arena *arena, const Source *source, Words backends, Diag *diag) {
    Clauses commands = {0};
    size_t said = diag->text.len;
    VEC_EACH (backend, &backends) {
        RunLines lines = {0};
        if (diag->text.len == said)
            commands_expand(arena, source, &(Target){.backend = *backend}, &lines, diag);
        VEC_EACH (line, &lines)
            VEC_PUSH(arena, &commands, (Clause){line->text, line->loc});
    }
    return commands;
}

static LaunchUses launches_everywhere(Arena *arena, const Source *source, Words backends) {
    LaunchUses all = {0};
    VEC_EACH (backend, &backends) {
        LaunchUses uses =
            *backend ? commands_possible_launches(arena, source, *backend) : (LaunchUses){0};
        VEC_APPEND(arena, &all, &uses);
    }
    return all;
}

static bool names_filecheck(Clauses commands) {
    VEC_EACH (command, &commands)
        if (str_has(command->text, STR("FileCheck")))
            return true;
    return false;
}

static void lint_launch(Arena *arena, const Source *source, LaunchUses uses, Clauses commands,
                        Diag *diag) {
    if (!uses.count || source->launch_format)
        return;
    const LaunchScript *script =
        launch_script_parse(arena, source->paths.source, source->text, NULL, diag);
    bool judged = false;
    VEC_EACH (use, &uses)
        judged |= launch_is_negated(use) || (use->output_read && names_filecheck(commands));
    if (script && !launch_script_checks(script) && !judged) {
        diag_doubt(diag, uses.items[0].line->source.loc, "this launch script checks nothing");
        diag_hint(diag, "add an EXPECT: line, or pipe %%{launch} into FileCheck");
    }
}

static bool parses_once_expanded(Arena *arena, const Step *step, Clauses expanded) {
    bool parses = false;
    Diag ignored = {0};
    VEC_EACH (command, &expanded)
        if (command->loc.line == step->loc.line)
            parses |= syntax_parse(arena, (RunLine){command->text, command->loc}, &(CommandLine){0},
                                   &ignored);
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
    bool parsed = syntax_parse(arena, (RunLine){step->text, step->loc}, &line, &said);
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

// The %if conditions in a folder's own substitutions.
static void lint_substitutions(Run *run, Arena *arena, const Config *config, Diag *diag) {
    Str key = {(const char *)&config, sizeof(void *)};
    if (run_recall(run, MEMO_CLEAN_CONDITIONS, key))
        return;
    Substitutions all = config->substitutions;
    VEC_EACH (toolchain, &config->toolchains)
        VEC_APPEND(arena, &all, &toolchain->substitutions);
    Script script = {0};
    VEC_EACH (each, &all)
        if (!each->is_path && !each->is_regex && strstr(each->value, "%if "))
            VEC_PUSH(arena, &script.steps,
                     (Step){STEP_DEFINE, each->loc, .text = str_of(each->value)});
    size_t said = diag->text.len;
    if (script.steps.count)
        lint_features(arena, &script, config, run_vocabulary(run), diag);
    if (diag->text.len == said)
        run_remember(run, MEMO_CLEAN_CONDITIONS, key, run);
}

// Tests often repeat conditions, so clean ones are remembered: the search for typos costs more than
// all the rest of planning.
void lint_names(Run *run, Arena *arena, const Source *source, Diag *diag) {
    lint_substitutions(run, arena, source->test->config, diag);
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

// Any text is a script of some formats, so only one that launches something counts there.
static bool has_launch_script(Arena *arena, const Source *source) {
    const char *format = source->launch_format;
    if (!format &&
        (!str_has(source->text, STR("EXPECT:")) || !str_has(source->text, STR("LAUNCH:"))))
        return false;
    Diag unheard = {0};
    const LaunchScript *script =
        launch_script_parse(arena, source->paths.source, source->text, format, &unheard);
    diag_release(&unheard);
    if (!script || !format)
        return script;
    VEC_EACH (section, &script->sections)
        if (section->directives.count)
            return true;
    return false;
}

void lint_idle_script(Run *run, Arena *arena, const Source *source, Diag *diag) {
    const Config *config = source->test->config;
    if (!config->suite->backends.count)
        return;
    // A command may also pass the script to `gpulit launch`, or the script may be one part for
    // split-file. In another tool's format, a RUN line may be prose that has the word "launch".
    Words users = source->launch_format
                      ? WORDS("%{launch}", "gpulit launch", "} launch", "split-file")
                      : WORDS("launch", "split-file");
    VEC_EACH (step, &source->script.steps)
        if (words_occur_in(users, step->text))
            return;
    if (!has_launch_script(arena, source) ||
        launches_everywhere(arena, source, backends_of(run, arena, source)).count)
        return;
    diag_report_error(diag, source->script.steps.items[0].loc,
                      "this file has a launch script, and no RUN line has %%{launch}");
    if (source->launch_format)
        diag_hint(diag, "add the line `RUN: %%{launch}`; if `RUN:` is only part of a comment, "
                        "reword it, or list the file's suffix under `no_directives:` in lit.yml");
    else
        diag_hint(diag, "add the line `RUN: %%{launch}`, or its EXPECT lines are never checked");
}

void lint_source(Run *run, Arena *arena, const Source *source, Diag *diag) {
    lint_names(run, arena, source, diag);
    Words backends = backends_of(run, arena, source);
    Clauses commands = expand_everywhere(arena, source, backends, diag);
    LaunchUses launches = launches_everywhere(arena, source, backends);
    VEC_EACH (step, &source->script.steps)
        lint_command(arena, source->test->config, step, commands, diag);
    // The steps are also added as written, to cover the %if branches that no expansion took.
    VEC_EACH (step, &source->script.steps)
        add_as_written(arena, source->test->config, step, &commands);
    if (test_files_has_directives(source->test->config, source->test->file))
        lint_text(arena, source->paths.source, source->text, source->test->config, commands,
                  launches.count > 0, diag);
    lint_launch(arena, source, launches, commands, diag);
}
