#include "slot/case_uses.h"

#include "shell/prefixes.h"
#include "suite/frameworks.h"

enum { MOST_NESTED_SHELLS = 8 };

// The way from a test's line down to one %{case}, through the shells in between.
typedef struct Descent {
    Arena *arena;
    const Source *source;
    CaseUse *use;
    Negations negations;
    bool status_counts; // if its command fails then so does the line
    const Word *outer;  // the word of the line that holds the inner shells' text, or NULL
    int depth;
} Descent;

static const Word *word_with_node(const Command *command, const Node *wanted) {
    VEC_EACH (word, &command->words)
        VEC_EACH (node, &word->nodes)
            if (node_is(node, wanted))
                return word;
    return NULL;
}

// The first of the words before `end` that is no prefix such as `env`, `not` or %{run}. The
// negations among all of them are noted.
static const Word *take_prefixes(Descent *descent, const Command *command, const Word *end) {
    const Word *first = end;
    Words argv = {0};
    for (const Word *word = command->words.items; word < end; word++)
        VEC_PUSH(descent->arena, &argv, word->text);
    while (argv.count) {
        const Word *word = end - argv.count;
        if (prefix_take(descent->arena, &argv, &(Env){0}, &descent->negations) != PREFIX_NONE)
            continue;
        argv = words_from(argv, 1);
        descent->status_counts &= !words_has(WORDS("if", "elif", "while", "until"), word->text);
        if (first == end && !syntax_bare_node(word))
            first = word;
    }
    return first;
}

// The options of a wrapper, as in `strace -o`, are not the framework's. The program is taken to be
// the test's %t or its own file, or else the first of its %t files, or else the command's name.
static const Word *find_program(const Descent *descent, const Word *first, const Word *end) {
    const TestPaths *paths = &descent->source->paths;
    const Word *found = NULL;
    for (const Word *word = first; word < end; word++) {
        if (words_has(WORDS(paths->temp, paths->source), word->text))
            return word;
        if (!found && str_starts(str_of(word->text), str_of(paths->temp)))
            found = word;
    }
    return found ? found : first;
}

// How many words the option takes that starts here, if it is about the report.
static size_t report_option_length(const Protocol *protocol, const Word *word) {
    for (const char *const *option = protocol->report_options; *option; option++) {
        Str rest = str_of(word->text);
        if (str_skip(&rest, str_of(*option)) && (!rest.len || strchr("=:", rest.ptr[0])))
            return rest.len ? 1 : 2;
    }
    return 0;
}

static void find_report_options(Descent *descent, const Command *command, const Word *program) {
    const Protocol *protocol = framework_protocol(descent->source->test->config->framework);
    const Word *end = command->words.items + command->words.count;
    for (const Word *word = program + 1; word < end; word++) {
        size_t length = report_option_length(protocol, word);
        if (!length || word + length > end || word[length - 1].nodes.count)
            continue;
        Str last = word[length - 1].written;
        Str text = {word->written.ptr, (size_t)(last.ptr + last.len - word->written.ptr)};
        // An inner shell's text is a copy, without the outer quotes.
        if (descent->outer) {
            size_t at = str_find(descent->outer->written, text);
            text = str_slice(str_from(descent->outer->written, at), 0, text.len);
        }
        if (text.len)
            VEC_PUSH(descent->arena, &descent->use->report_options, text);
        word += length - 1;
    }
}

static void descend_line(Descent *descent, const CommandLine *line);

// The word is taken for a command line of another shell, or holds one in `$(...)`.
static void descend_word(Descent *descent, const Command *command, const Word *word) {
    CaseUse *use = descent->use;
    Str whole = str_of(word->text), text = whole;
    Str before = word > command->words.items ? str_of(word[-1].text) : STR("");
    size_t start = word->varies ? str_find(whole, STR("$(")) : STR_NONE;
    bool substitutes = start < word->nodes.items[0].at;
    if (substitutes)
        text = str_from(whole, start + strlen("$("));
    use->output_is_read |= substitutes;
    use->ends_script = false;
    use->may_loop |= substitutes || (str_starts(before, STR("-")) && str_ends(before, STR("c")));
    descent->outer = descent->outer ? descent->outer : word;
    if (++descent->depth > MOST_NESTED_SHELLS)
        return;
    RunLine inner = {text, .nodes = nodes_within(descent->arena, word->nodes, whole, text)};
    CommandLine line = syntax_outline(descent->arena, inner);
    descend_line(descent, &line);
}

static void descend_command(Descent *descent, const Command *command, const Word *word) {
    CaseUse *use = descent->use;
    if (!descent->depth)
        use->command = command;
    VEC_EACH (redirect, &command->redirects) {
        bool diverts = redirect->fd == 1 && redirect->kind != REDIRECT_COPY;
        use->output_is_kept |= diverts;
        use->output_is_read |= diverts && strcmp(redirect->target.text, "/dev/null") != 0;
    }
    const Word *first = take_prefixes(descent, command, word);
    if (!syntax_bare_node(word)) {
        descend_word(descent, command, word);
        return;
    }
    find_report_options(descent, command, find_program(descent, first, word));
}

static void descend_line(Descent *descent, const CommandLine *line) {
    CaseUse *use = descent->use;
    bool found = false;
    use->is_optional |= line->is_compound;
    use->output_is_read |= line->is_compound;
    VEC_EACH (pipeline, &line->pipelines) {
        use->is_optional |= pipeline->joint == JOINT_OR;
        descent->status_counts &= !found || pipeline->joint == JOINT_AND;
        use->ends_script &= !found && !line->is_compound;
        VEC_EACH (command, &pipeline->commands) {
            const Word *word = word_with_node(command, &use->node);
            if (!word)
                continue;
            found = true;
            bool is_piped = command != VEC_LAST(&pipeline->commands);
            use->output_is_read |= is_piped;
            use->ends_script &= !is_piped;
            descend_command(descent, command, word);
        }
    }
}

static CaseUse describe(Arena *arena, const Source *source, CaseUse use) {
    Descent descent = {arena, source, &use, .status_counts = true};
    use.may_loop = use.line->is_compound;
    descend_line(&descent, use.line);
    use.expects_failure = descent.status_counts && negation_apply(descent.negations, 0) != 0;
    use.output_is_kept |= use.output_is_read;
    return use;
}

CaseUses case_uses(Arena *arena, const Source *source, const Tree *tree) {
    CaseUses uses = {0};
    VEC_EACH (line, &tree->lines)
        VEC_EACH (pipeline, &line->pipelines)
            VEC_EACH (node, &pipeline->nodes)
                if (node->kind == NODE_CASE)
                    VEC_PUSH(arena, &uses,
                             describe(arena, source,
                                      (CaseUse){*node, line, pipeline,
                                                .ends_script = line == VEC_LAST(&tree->lines)}));
    return uses;
}

bool case_uses_setting(const Config *config, const Tree *tree, const char *const *names) {
    for (; *names; names++) {
        if (env_get(config->env, *names))
            return true;
        VEC_EACH (line, &tree->lines)
            if (str_has(line->source.text, str_of(*names)))
                return true;
    }
    return false;
}
