#include "plan/unfiltered.h"

// The %t files that a test names.
typedef struct TempFiles {
    Arena *arena;
    Str temp;
    Words named;
    Words made;      // by a line that runs on every device
    bool redirected; // an unfiltered line sends its output to one
} TempFiles;

static bool is_unfiltered(const CommandLine *line) {
    Nodes nodes = line->source.nodes;
    return nodes_find(nodes, NODE_BIT(NODE_UNFILTERED)) && !nodes_find(nodes, NODE_BIT(NODE_RUN));
}

static void note_word(TempFiles *files, const Word *word, bool is_made) {
    size_t at = str_find(str_of(word->text), files->temp);
    if (at != STR_NONE)
        VEC_PUSH(files->arena, is_made ? &files->made : &files->named, word->text + at);
}

static void note_command(TempFiles *files, const Command *command, bool runs) {
    VEC_EACH (word, &command->words)
        note_word(files, word,
                  runs && word > command->words.items && strcmp(word[-1].text, "-o") == 0);
    VEC_EACH (redirect, &command->redirects) {
        note_word(files, &redirect->target, runs && redirect->kind == REDIRECT_WRITE);
        files->redirected |= !runs && redirect->kind != REDIRECT_READ &&
                             str_has(str_of(redirect->target.text), files->temp);
    }
}

// Whether each %t file that is named is plainly the output of a line that is not unfiltered.
static bool other_lines_make_all(Arena *arena, const Tree *tree, const char *temp) {
    TempFiles files = {arena, str_of(temp)};
    VEC_EACH (line, &tree->lines)
        VEC_EACH (pipeline, &line->pipelines)
            VEC_EACH (command, &pipeline->commands)
                note_command(&files, command, !is_unfiltered(line));
    VEC_EACH (name, &files.named)
        if (!words_has(files.made, *name))
            return false;
    return !files.redirected;
}

static bool removes_files(const CommandLine *line) {
    Str text = line->source.text;
    for (Str word; str_next_word(&text, &word);)
        if (str_is(word, "rm"))
            return true;
    return false;
}

// Each device starts with no %t files, and an `rm` may remove any other file, so an unfiltered line
// is kept if a later line may need what it makes. After the last line that runs on every device,
// none can.
void unfiltered_drop(Arena *arena, Tree *tree, const char *temp) {
    if (!tree_find(tree, NODE_BIT(NODE_UNFILTERED)))
        return;
    const CommandLine *last_reader = NULL;
    if (!other_lines_make_all(arena, tree, temp))
        VEC_EACH (line, &tree->lines)
            last_reader = is_unfiltered(line) ? last_reader : line;
    size_t kept = 0;
    bool removed = false;
    VEC_EACH (line, &tree->lines) {
        if (is_unfiltered(line) && !removed && !(last_reader && line < last_reader))
            continue;
        removed |= removes_files(line);
        tree->lines.items[kept++] = *line;
    }
    tree->lines.count = kept;
}
