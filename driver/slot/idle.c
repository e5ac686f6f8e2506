#include "slot/idle.h"

#include "base/path.h"
#include "plan/commands.h"
#include "plan/device_use.h"
#include "shell/head.h"

#define NODES_OF_DEVICES (NODES_OF_PROGRAMS | NODE_BIT(NODE_LAUNCH))
// These stand in for a command that is left out.
#define PLACEHOLDERS WORDS("true", ":", "echo")

// One RUN line, as it is on this device and as it may be on others.
typedef struct Line {
    Str written;
    const CommandLine *here; // NULL if it has run for an earlier device
    Str on_host;             // its text with no device
    bool may_run;            // on some device it runs something there
    bool may_work;           // on some device it has a command that is not inert
    bool may_divert;         // on some device it writes a file
} Line;
typedef VEC(Line) Lines;

typedef struct Inquiry {
    Arena *arena;
    const Attempt *attempt;
    const Config *config;
    Lines lines; // by number; none until they are needed
} Inquiry;

// These prepare or report, and test nothing.
static bool is_inert(const char *name) {
    return words_has(WORDS("", "true", ":", "false", "echo", "printf", "exit", "cd", "pushd",
                           "popd", "export", "set", "umask", "ulimit", "mkdir", "rm", "touch", "cp",
                           "mv", "ln", "chmod", "split-file"),
                     name);
}

static bool is_checker(const char *name) {
    return words_has(WORDS("FileCheck", "diff", "cmp", "count", "grep"), name);
}

// With both branches kept, `%if a %{ true %} %else %{ prog %}` reads as the one command `true
// prog`.
static bool may_work(const Inquiry *inquiry, const Command *command, bool has_both_texts) {
    Command rest = *command;
    Head head = head_of(inquiry->arena, &rest);
    while (has_both_texts && words_has(WORDS("true", ":"), head.name)) {
        rest.words.count -= (size_t)(head.program + 1 - rest.words.items);
        rest.words.items = (Word *)head.program + 1;
        head = head_of(inquiry->arena, &rest);
    }
    bool works = !is_inert(head.name);
    VEC_EACH (word, &rest.words)
        works |=
            has_both_texts && words_has(inquiry->config->cached_programs, path_base(word->text));
    return works;
}

static void add_possibility(const Inquiry *inquiry, const CommandLine *possible, Line *line) {
    bool differs = !line->here || !str_eq(possible->source.text, line->here->source.text);
    VEC_EACH (pipeline, &possible->pipelines) {
        line->may_run |= nodes_find(pipeline->nodes, NODES_OF_DEVICES) != NULL;
        VEC_EACH (command, &pipeline->commands) {
            line->may_work |= may_work(inquiry, command, differs);
            line->may_divert |= command_diverts(command);
        }
    }
}

// A suite may define its placeholder, or %{run} itself, as `true` for every device that it has.
static void find_placeholder(const Inquiry *inquiry, Line *line) {
    Str temp = str_of(inquiry->attempt->source->paths.temp), written = line->written;
    Words keys = WORDS(node_key(NODE_RUN), node_key(NODE_LAUNCH));
    if (!line->here || !str_starts(written, STR("%")) || str_starts(written, STR("%if ")))
        return;
    VEC_EACH (key, &keys)
        line->may_run |= str_starts(written, str_of(*key));
    line->may_work |= !line->here->pipelines.count;
    const Pipeline *first = line->here->pipelines.items;
    const Command *command = line->here->pipelines.count ? first->commands.items : NULL;
    if (!command || line->here->source.nodes.count)
        return;
    Head head = head_of(inquiry->arena, command);
    if (!words_has(PLACEHOLDERS, head.name))
        return;
    line->may_work |= strcmp(head.name, "echo") != 0;
    line->may_run |=
        head.program != VEC_LAST(&command->words) && str_starts(str_of(head.program[1].text), temp);
}

static Line *line_of(const Inquiry *inquiry, RunLine source) {
    return &inquiry->lines.items[source.number - 1];
}

static void read_lines(Inquiry *inquiry) {
    Arena *arena = inquiry->arena;
    const Source *source = inquiry->attempt->source;
    if (inquiry->lines.count)
        return;
    VEC_EACH (step, &source->script.steps)
        if (step->kind == STEP_RUN)
            VEC_PUSH(arena, &inquiry->lines, (Line){str_trim(step->text)});
    VEC_EACH (line, &inquiry->attempt->tree.lines)
        line_of(inquiry, line->source)->here = line;
    RunLines on_host;
    Diag unheard = {0};
    commands_expand(arena, source, &(Target){0}, &on_host, &unheard);
    diag_release(&unheard);
    VEC_EACH (line, &on_host)
        line_of(inquiry, *line)->on_host = line->text;
    Words backends = device_backends(arena, source);
    VEC_EACH (backend, &backends) {
        Tree possible = commands_possible(arena, source, *backend);
        VEC_EACH (line, &possible.lines)
            add_possibility(inquiry, line, line_of(inquiry, line->source));
    }
    VEC_EACH (line, &inquiry->lines)
        find_placeholder(inquiry, line);
}

// `echo %{run} prog` runs nothing, and neither does a %{run} whose program `%if` has removed. A
// test may run `true` on purpose.
static bool runs_nothing(Inquiry *inquiry, const CommandLine *line, const Pipeline *pipeline,
                         const Command *command, const Word *holder) {
    Head head = head_of(inquiry->arena, command);
    if (!is_inert(head.name) || holder->varies)
        return false;
    bool prints = command_diverts(command) || command != VEC_LAST(&pipeline->commands);
    if (!head.program)
        return !prints;
    if (head.program < holder)
        return words_has(PLACEHOLDERS, head.name) && !(prints && strcmp(head.name, "echo") == 0);
    if (!words_has(PLACEHOLDERS, head.name))
        return false;
    read_lines(inquiry);
    const Line *known = line_of(inquiry, line->source);
    bool works_here = false;
    VEC_EACH (each, &line->pipelines)
        VEC_EACH (other, &each->commands)
            works_here |= may_work(inquiry, other, false);
    return known->may_work && !works_here;
}

static const Word *word_holding(const Command *command, const Node *node) {
    VEC_EACH (word, &command->words)
        VEC_EACH (own, &word->nodes)
            if (node_is(own, node))
                return word;
    return NULL;
}

static bool has_run(Inquiry *inquiry, const Node *node) {
    if (!(NODE_BIT(node->kind) & (NODES_OF_PROGRAMS | NODE_BIT(NODE_CASE))))
        return false;
    VEC_EACH (line, &inquiry->attempt->tree.lines) {
        VEC_EACH (pipeline, &line->pipelines) {
            VEC_EACH (command, &pipeline->commands) {
                const Word *holder = word_holding(command, node);
                if (holder)
                    return !runs_nothing(inquiry, line, pipeline, command, holder);
            }
        }
    }
    return true;
}

static bool has_used_device(Inquiry *inquiry) {
    const Attempt *attempt = inquiry->attempt;
    if (launches_any_ran(&attempt->launches) || attempt->cases.len)
        return true;
    VEC_EACH (node, &attempt->reached)
        if (has_run(inquiry, node))
            return true;
    return false;
}

// What the commands of a pipeline do.
typedef struct Deeds {
    bool works, compiles, checks;
    bool expects_error; // the first is negated, or is a compiler that verifies its own messages
} Deeds;

static Deeds deeds_of(const Inquiry *inquiry, const Pipeline *pipeline) {
    Deeds deeds = {0};
    VEC_EACH (command, &pipeline->commands) {
        Head head = head_of(inquiry->arena, command);
        deeds.works |= !is_inert(head.name);
        deeds.compiles |= head_is_compiler(inquiry->config, &head);
        deeds.checks |= is_checker(head.name);
        deeds.expects_error |= head.negated && command == pipeline->commands.items;
        VEC_EACH (word, &command->words)
            deeds.expects_error |= str_starts(str_of(word->text), STR("-verify"));
    }
    return deeds;
}

// Whether the test checked a build for the device. A check counts if it follows such a build,
// unless its input should have come from a run that was left out. A build that an %else puts in
// place of the run counts too.
static bool has_checked_build(const Inquiry *inquiry) {
    bool after_build = false;
    VEC_EACH (line, &inquiry->lines) {
        after_build &= !(line->may_run && line->may_divert);
        if (!line->here)
            continue;
        bool is_for_device = !line->may_run && !str_eq(line->on_host, line->here->source.text);
        bool is_instead = line->may_run && str_starts(line->written, STR("%if ")) &&
                          !line->here->source.nodes.count;
        VEC_EACH (pipeline, &line->here->pipelines) {
            Deeds deeds = deeds_of(inquiry, pipeline);
            bool builds = deeds.compiles || (is_for_device && deeds.works);
            after_build |= builds;
            bool checks = builds ? deeds.checks || deeds.expects_error || is_instead
                                 : deeds.checks && after_build && !line->may_run;
            if (checks && pipeline_is_sure(line->here, pipeline))
                return true;
        }
    }
    return false;
}

static bool has_any_work(const Inquiry *inquiry) {
    VEC_EACH (line, &inquiry->attempt->tree.lines)
        VEC_EACH (pipeline, &line->pipelines)
            if (deeds_of(inquiry, pipeline).works)
                return true;
    return false;
}

static const char *explain(const Inquiry *inquiry) {
    const Tree *tree = &inquiry->attempt->tree;
    const Node *node = tree_find(tree, NODES_OF_DEVICES);
    if (node)
        return str_printf(inquiry->arena, "the %s at line %d runs nothing on this device",
                          node_key(node->kind),
                          inquiry->lines.items[node->command - 1].here->source.loc.line);
    VEC_EACH (line, &inquiry->lines)
        if (!line->here)
            return "it has only %{run-unfiltered-devices} lines, which run for its first device";
    return "its RUN lines run nothing on this device";
}

static bool is_idle(Inquiry *inquiry) {
    const Attempt *attempt = inquiry->attempt;
    bool only_builds = attempt->lease->run->options->mode == MODE_BUILD_ONLY;
    // With a target and no device, it is not known yet which way an %if goes.
    if (!attempt->device || attempt->device->target_only || has_used_device(inquiry))
        return false;
    bool works = has_any_work(inquiry);
    if (only_builds && (works || tree_find(&attempt->tree, NODES_OF_DEVICES)))
        return false;
    read_lines(inquiry);
    bool is_meant_to_run = false, is_meant_to_work = false;
    VEC_EACH (line, &inquiry->lines) {
        is_meant_to_run |= line->may_run;
        is_meant_to_work |= line->may_work;
    }
    return is_meant_to_run ? !has_checked_build(inquiry) : is_meant_to_work && !works;
}

void idle_judge(const Attempt *attempt, ShellResult *result) {
    Inquiry inquiry = {attempt->lease->arena, attempt, attempt->source->test->config};
    if (result->ending != ENDED_PASSED || !is_idle(&inquiry))
        return;
    result->ending = ENDED_SELF_SKIPPED;
    result->reason = explain(&inquiry);
    Buf log = {0};
    buf_add(&log, result->log);
    buf_end_line(&log);
    buf_printf(&log,
               "Skipped: %s\nNote: where building is all that it should do, check the compiler's "
               "output, or put the build in a test with no %%{run}\n",
               result->reason);
    result->log = buf_finish(&log, inquiry.arena);
}
