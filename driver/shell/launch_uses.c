#include "shell/launch_uses.h"

enum { MOST_NESTED_SHELLS = 8 };

// The state of a search for one launch in a RUN line, which descends into nested shells.
typedef struct Search {
    Arena *arena;
    LaunchUse *use;
    Command alone; // so far, the words that set its environment
    int depth;
} Search;

static bool holds(Nodes nodes, const Node *wanted) {
    VEC_EACH (node, &nodes)
        if (node_is(node, wanted))
            return true;
    return false;
}

// Whether these words mean the same outside their line. Those with nodes do not, nor do those that
// a nested shell expands.
static bool can_be_copied(const Search *search, const Word *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (words[i].nodes.count || (words[i].varies && search->depth))
            return false;
    return true;
}

// Reads the first `count` words of the command, which stand before the launch.
static void read_prefixes(Search *search, const Command *command, size_t count) {
    LaunchUse *use = search->use;
    Words argv = {0};
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(search->arena, &argv, command->words.items[i].text);
    while (argv.count) {
        size_t start = count - argv.count;
        Prefix prefix = prefix_take(search->arena, &argv, &(Env){0}, &use->negations);
        if (prefix == PREFIX_NONE)
            argv = words_from(argv, 1);
        const Word *taken = &command->words.items[start];
        size_t length = count - argv.count - start;
        if (prefix == PREFIX_NONE || !can_be_copied(search, taken, length)) {
            use->is_wrapped = true;
            use->outer_negations = use->negations.count;
        } else if (prefix != PREFIX_NEGATION) {
            for (size_t i = 0; i < length; i++)
                VEC_PUSH(search->arena, &search->alone.words, taken[i]);
        }
    }
}

static void read_options(Search *search, const Command *command, const Word *launch) {
    Arena *arena = search->arena;
    LaunchUse *use = search->use;
    Node node = use->node;
    node.at = 0;
    VEC_EACH (word, &search->alone.words)
        node.at += word->written.len + 1;
    for (const Word *word = launch; word <= VEC_LAST(&command->words); word++) {
        if (word > launch && (word->varies || word->nodes.count))
            return;
        if (word > launch)
            VEC_PUSH(arena, &use->options, word->text);
        VEC_PUSH(arena, &search->alone.words, *word);
    }
    Buf text = {0};
    VEC_EACH (word, &search->alone.words)
        buf_printf(&text, "%.*s ", STR_ARG(word->written));
    use->alone.text = buf_finish(&text, arena);
    VEC_PUSH(arena, &use->alone.nodes, node);
    VEC_PUSH(arena, &use->alone.commands, search->alone);
    use->has_options = true;
}

static void search_line(Search *search, const CommandLine *line);

// Searches a word as the command line of another shell, or the `$(...)` within it.
static void search_inside(Search *search, const Word *word) {
    LaunchUse *use = search->use;
    use->is_wrapped = use->is_hidden = true;
    use->outer_negations = use->negations.count;
    Str whole = str_of(word->text), text = whole;
    size_t start = word->varies ? str_find(whole, STR("$(")) : STR_NONE;
    if (start != STR_NONE && start < word->nodes.items[0].at) {
        text = str_from(whole, start + strlen("$("));
        use->output_kept = use->output_read = true;
        use->failure_counts = false;
    }
    if (++search->depth > MOST_NESTED_SHELLS)
        return;
    RunLine inner = {text, .nodes = nodes_within(search->arena, word->nodes, whole, text)};
    CommandLine line = syntax_outline(search->arena, inner);
    search_line(search, &line);
}

static const Word *find_word(const Command *command, const Node *node) {
    VEC_EACH (word, &command->words)
        if (holds(word->nodes, node))
            return word;
    return NULL;
}

static void search_pipeline(Search *search, const Pipeline *pipeline, bool pipefail) {
    LaunchUse *use = search->use;
    VEC_EACH (command, &pipeline->commands) {
        const Word *word = find_word(command, &use->node);
        if (!word)
            continue;
        bool is_last = command == VEC_LAST(&pipeline->commands);
        use->failure_counts &= is_last || pipefail;
        use->output_kept |= !is_last;
        use->output_read |= !is_last;
        VEC_EACH (redirect, &command->redirects) {
            use->output_kept |= redirect->fd > 0;
            use->output_read |= redirect->fd > 0 && redirect->kind != REDIRECT_COPY &&
                                strcmp(redirect->target.text, "/dev/null") != 0;
        }
        read_prefixes(search, command, (size_t)(word - command->words.items));
        if (syntax_bare_node(word))
            read_options(search, command, word);
        else
            search_inside(search, word);
        return;
    }
    use->is_wrapped = use->is_hidden = true;
}

static void search_line(Search *search, const CommandLine *line) {
    LaunchUse *use = search->use;
    bool found = false;
    use->failure_counts &= !line->is_compound;
    VEC_EACH (pipeline, &line->pipelines) {
        // A pipe or a redirection after the end of a loop or a group may take the launch's output.
        if (found && line->is_compound)
            use->output_read |=
                pipeline->commands.count > 1 || VEC_LAST(&pipeline->commands)->redirects.count;
        use->failure_counts &= !found || pipeline->joint == JOINT_AND;
        if (holds(pipeline->nodes, &use->node)) {
            found = true;
            search_pipeline(search, pipeline, false);
        }
    }
}

static LaunchUse describe(Arena *arena, const Config *config, const CommandLine *line,
                          const Pipeline *pipeline, const Node *node) {
    LaunchUse use = {*node, line, pipeline, .is_hidden = line->is_compound,
                     .failure_counts = !line->is_compound};
    // A real shell's `!` inverts the whole pipeline, and not only its first command.
    const Command *first = pipeline->commands.items;
    if (config->shell && first && str_is(first->words.items[0].written, "!") &&
        !find_word(first, node))
        VEC_PUSH(arena, &use.negations, NEGATION_BANG);
    search_pipeline(&(Search){arena, &use}, pipeline, config->pipefail);
    use.failure_counts &= !launch_is_negated(&use);
    return use;
}

LaunchUses launch_uses(Arena *arena, const Config *config, const Tree *tree) {
    LaunchUses uses = {0};
    VEC_EACH (line, &tree->lines)
        VEC_EACH (pipeline, &line->pipelines)
            VEC_EACH (node, &pipeline->nodes)
                if (node->kind == NODE_LAUNCH)
                    VEC_PUSH(arena, &uses, describe(arena, config, line, pipeline, node));
    // If the launch is the script's last command, nothing can read a file that it writes.
    LaunchUse *last = uses.count ? VEC_LAST(&uses) : NULL;
    if (last && !last->is_hidden && last->line == VEC_LAST(&tree->lines) &&
        last->pipeline == VEC_LAST(&last->line->pipelines) &&
        find_word(VEC_LAST(&last->pipeline->commands), &last->node))
        last->output_read = false;
    return uses;
}

const LaunchUse *launch_use_of(LaunchUses uses, const Node *node) {
    VEC_EACH (use, &uses)
        if (node_is(&use->node, node))
            return use;
    return NULL;
}

bool launch_is_negated(const LaunchUse *use) {
    return use->negations.count > 0;
}

int launch_count_in_line(const LaunchUse *use) {
    int count = 0;
    VEC_EACH (node, &use->line->source.nodes)
        count += node->kind == NODE_LAUNCH;
    return count;
}
