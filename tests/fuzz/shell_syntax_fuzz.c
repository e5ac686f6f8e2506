// A command line for either shell, its launches, and the builtins that read its words and touch no
// file.
#include "shell/launch_uses.h"
#include "shell/own_builtins.h"

static void echo(Arena *arena, const Command *command) {
    ShellCall call = {arena};
    VEC_EACH (word, &command->words)
        VEC_PUSH(arena, &call.argv, word->text);
    BUG_UNLESS(call.argv.count && !builtin_echo(&call) && !builtin_piped_echo(&call));
    buf_release(&call.out);
}

// As if substitutions had made a node of each %{launch}. They give no text with NUL.
static RunLine with_nodes(Arena *arena, Str text) {
    RunLine line = {text};
    if (str_has(text, STR("\0")))
        return line;
    for (size_t at = 0; at < text.len; at++)
        if (str_starts(str_from(text, at), STR("%{launch}")))
            VEC_PUSH(arena, &line.nodes, (Node){NODE_LAUNCH, 0, (int)line.nodes.count + 1, at});
    return line;
}

static void find_launches(Arena *arena, RunLine source, const char *shell) {
    Config config = {.shell = shell};
    Tree tree = tree_parse(arena, &config, (RunLines){&source, 1});
    LaunchUses uses = launch_uses(arena, &config, &tree);
    BUG_UNLESS(uses.count == source.nodes.count || tree.error.text.len || shell);
    VEC_EACH (use, &uses) {
        BUG_UNLESS(str_starts(str_from(use->pipeline->text, use->node.at), STR("%{launch}")));
        BUG_UNLESS(
            !use->has_options ||
            str_has(str_from(use->alone.text, use->alone.nodes.items->at), STR("%{launch} ")));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Diag diag = {0};
    CommandLine line;
    RunLine source = with_nodes(&arena, (Str){(const char *)data, size});
    find_launches(&arena, source, NULL);
    find_launches(&arena, source, "bash");
    bool ok = syntax_parse(&arena, source, &line, &diag);
    BUG_UNLESS(ok == !diag.errors);
    VEC_EACH (pipeline, &line.pipelines)
        VEC_EACH (command, &pipeline->commands)
            echo(&arena, command);
    diag_release(&diag);
    arena_release(&arena);
    return 0;
}
