#include "shell/tree.h"

// Every line is parsed before any runs, so that a mistake in the last is reported at once.
Tree tree_parse(Arena *arena, const Config *config, RunLines lines) {
    Tree tree = {.lines = {ARENA_ARRAY(arena, CommandLine, lines.count), lines.count}};
    for (size_t i = 0; i < tree.lines.count; i++) {
        Diag diag = {0};
        if (config->shell) {
            tree.lines.items[i] = syntax_outline(arena, lines.items[i]);
        } else if (!syntax_parse(arena, lines.items[i], &tree.lines.items[i], &diag)) {
            tree.error = (Clause){str_copy(arena, buf_str(&diag.text)), lines.items[i].loc};
            tree.lines.count = 0;
        } else if (diag.text.len) {
            VEC_PUSH(arena, &tree.warnings, str_dup(arena, str_trim(buf_str(&diag.text))));
        }
        diag_release(&diag);
    }
    return tree;
}

const Node *tree_find(const Tree *tree, unsigned kinds) {
    VEC_EACH (line, &tree->lines) {
        VEC_EACH (pipeline, &line->pipelines) {
            const Node *node = nodes_find(pipeline->nodes, kinds);
            if (node)
                return node;
        }
    }
    return NULL;
}

static Command cut_command(Arena *arena, const Command *command, const Word *last,
                           const char *file) {
    Command cut = {.words = command->words};
    cut.words.count = (size_t)(last - command->words.items) + 1;
    VEC_EACH (redirect, &command->redirects)
        if (redirect->target.written.ptr < last->written.ptr)
            VEC_PUSH(arena, &cut.redirects, *redirect);
    VEC_PUSH(arena, &cut.redirects, (Redirect){1, REDIRECT_WRITE, {file}});
    return cut;
}

static const Word *find_word(const Command *command, NodeKind kind) {
    VEC_EACH (word, &command->words)
        if (nodes_find(word->nodes, NODE_BIT(kind)))
            return word;
    return NULL;
}

Pipeline tree_cut_pipeline(Arena *arena, const CommandLine *line, const Pipeline *pipeline,
                           NodeKind kind, const char *file) {
    Pipeline cut = {pipeline->joint};
    Str kept = pipeline->text;
    VEC_EACH (command, &pipeline->commands) {
        const Word *last = line->is_compound ? NULL : find_word(command, kind);
        VEC_PUSH(arena, &cut.commands, last ? cut_command(arena, command, last, file) : *command);
        if (last) {
            kept.len = (size_t)(last->written.ptr + last->written.len - kept.ptr);
            break;
        }
    }
    const Str opening = STR("{ ");
    cut.text = str_of(str_printf(arena, "%s%.*s\n} > %s", opening.ptr, STR_ARG(kept),
                                 words_quote(arena, WORDS(file))));
    cut.nodes = nodes_within(arena, pipeline->nodes, pipeline->text, kept);
    VEC_EACH (node, &cut.nodes)
        node->at += opening.len;
    return cut;
}
