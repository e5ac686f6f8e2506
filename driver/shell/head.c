#include "shell/head.h"

#include "base/path.h"
#include "shell/prefixes.h"

static bool is_keyword(const Word *word) {
    return words_has_str(WORDS("do", "then", "else", "elif", "if", "while", "until", "{", "time"),
                         word->written);
}

// %{run} stands for `env` and some settings.
static Words plain_words(Arena *arena, const Command *command) {
    Words argv = {0};
    VEC_EACH (word, &command->words) {
        const Node *node = syntax_bare_node(word);
        bool pins = node && NODE_BIT(node->kind) & NODES_OF_PROGRAMS;
        VEC_PUSH(arena, &argv, pins ? "env" : word->text);
    }
    return argv;
}

Head head_of(Arena *arena, const Command *command) {
    Head head = {.name = ""};
    Words argv = plain_words(arena, command);
    while (argv.count && !head.program) {
        const Word *word = &command->words.items[command->words.count - argv.count];
        if (!head.is_executed && is_keyword(word)) {
            argv = words_from(argv, 1);
            continue;
        }
        Prefix prefix = prefix_take(arena, &argv, &(Env){0}, &(Negations){0});
        head.negated |= prefix == PREFIX_NEGATION;
        head.is_executed |=
            prefix == PREFIX_ENV || (prefix == PREFIX_NEGATION && strcmp(word->text, "!") != 0);
        if (prefix == PREFIX_NEGATION)
            head.start = NULL;
        else if (prefix != PREFIX_ASSIGNMENT && !head.start)
            head.start = word;
        head.program = prefix == PREFIX_NONE ? word : NULL;
    }
    head.name = head.program ? path_base(head.program->text) : "";
    return head;
}

bool head_is_compiler(const Config *config, const Head *head) {
    return words_has(config->cached_programs, head->name);
}

Nodes command_nodes(Arena *arena, const Command *command, unsigned kinds) {
    Nodes nodes = {0};
    VEC_EACH (word, &command->words)
        VEC_EACH (node, &word->nodes)
            if (NODE_BIT(node->kind) & kinds)
                VEC_PUSH(arena, &nodes, *node);
    return nodes;
}

bool command_diverts(const Command *command) {
    VEC_EACH (redirect, &command->redirects)
        if (redirect->fd > 0)
            return true;
    return false;
}

bool pipeline_is_sure(const CommandLine *line, const Pipeline *pipeline) {
    for (const Pipeline *later = pipeline + 1; later <= VEC_LAST(&line->pipelines); later++)
        if (later->joint != JOINT_AND)
            return false;
    return !line->is_compound && pipeline->joint != JOINT_OR;
}
