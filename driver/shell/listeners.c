#include "shell/listeners.h"

#include "base/bounds.h"
#include "base/path.h"
#include "os/file.h"
#include "os/frames.h"
#include "os/process.h"
#include "os/witness.h"
#include "shell/head.h"
#include "shell/listener.h"
#include "shell/own_builtins.h"

#include <errno.h>

// One listener in the script.
typedef struct Post {
    int line;
    Nodes nodes;     // the %{run} nodes of its command
    bool hears_them; // those nodes are whole words, so no inner shell can redirect their output
    bool insists;    // see shell_note_lack
} Post;

typedef struct Listeners {
    const char *file; // NULL until the first is posted
    size_t taken;     // how many bytes of that file have been read
    VEC(Post) posts;
    bool exits;     // an external shell's script may end well before its last line
    bool redefines; // the script may define functions or aliases
} Listeners;

// Text to go in front of a command.
typedef struct Insertion {
    const char *place;
    Str text;
} Insertion;
typedef VEC(Insertion) Insertions;

static void survey_line(Arena *arena, const CommandLine *line, Listeners *listeners) {
    listeners->redefines |= words_occur_in(WORDS("()", "function "), line->source.text);
    VEC_EACH (pipeline, &line->pipelines) {
        VEC_EACH (command, &pipeline->commands) {
            const char *name = head_of(arena, command).name;
            listeners->exits |= words_has(WORDS("exit", "exec"), name);
            listeners->redefines |= words_has(WORDS(".", "source", "eval", "alias"), name);
        }
    }
}

static Listeners *listeners_of(Shell *shell) {
    if (!shell->listeners) {
        shell->listeners = ARENA_NEW(shell->arena, Listeners);
        VEC_EACH (line, &shell->job->tree->lines)
            survey_line(shell->arena, line, shell->listeners);
    }
    return shell->listeners;
}

static Words post(Shell *shell, Post place, Depth depth) {
    Arena *arena = shell->arena;
    Listeners *listeners = listeners_of(shell);
    if (!listeners->file) {
        char *path =
            str_printf(arena, "%s/.listen-XXXXXX", path_folder(arena, shell->job->script_file));
        Buf body = {0};
        listener_put_order(&body,
                           &(ListenerOrder){shell->job->config->skip_markers, shell_arch(shell)});
        if (!frame_write(frames_create(arena, path), &body)) {
            buf_printf(&shell->notes, "%s: error: cannot write the file: %s\n", path,
                       strerror(errno));
            shell_stop(shell, ENDED_MALFORMED);
        }
        listeners->file = path;
    }
    VEC_PUSH(arena, &listeners->posts, place);
    return listener_words(arena, listeners->file, listeners->posts.count - 1, depth);
}

static const Post *post_of(const Shell *shell, const Node *node) {
    if (shell->listeners)
        VEC_EACH (each, &shell->listeners->posts)
            VEC_EACH (own, &each->nodes)
                if (node_is(own, node))
                    return each;
    return NULL;
}

// Whether the command starts a program, which a listener can wrap. A shell's builtins and functions
// cannot be wrapped. Commands that the internal shell has as builtins need no listener, since they
// only copy text.
static bool starts_program(Shell *shell, const Head *head) {
    Words in_shell = WORDS("[", "test", "true", "false", "printf", "kill", "pwd", "command", "type",
                           "read", "wait", "hash", "jobs", "getopts", "alias", "for", "case");
    if (!head->program || nodes_find(head->program->nodes, NODE_BIT(NODE_LAUNCH)))
        return false;
    const char *name = head->program->text;
    bool is_pinned = head->start != head->program;
    if (!is_pinned && own_builtin_find(name, false))
        return false;
    if (head->is_executed || (strchr(name, '/') && !strpbrk(name, "(`{[")))
        return true;
    if (head->program->varies || words_has(in_shell, name))
        return false;
    return head_is_compiler(shell->job->config, head) ||
           (!listeners_of(shell)->redefines &&
            process_find(shell->arena, name, shell->job->env, shell->job->cwd));
}

// Where a command stands in its line.
typedef struct Setting {
    int line;
    bool is_sure; // it has run if the script passes
    bool negated; // by a `!` in front of its pipeline
} Setting;

static void consider(Shell *shell, const Command *command, Setting setting,
                     Insertions *insertions) {
    const ShellJob *job = shell->job;
    Head head = head_of(shell->arena, command);
    Post place = {setting.line, command_nodes(shell->arena, command, NODES_OF_PROGRAMS), true};
    VEC_EACH (word, &command->words)
        place.hears_them &= !word->nodes.count || syntax_bare_node(word);
    bool compiles = job->device && head_is_compiler(job->config, &head);
    bool negated = job->device && (head.negated || setting.negated);
    bool hears_all = job->config->skip_markers.count || compiles;
    place.insists = compiles || negated || place.nodes.count;
    if ((!hears_all && !negated && (!place.nodes.count || setting.is_sure)) ||
        !starts_program(shell, &head))
        return;
    Words words = post(shell, place, hears_all ? DEPTH_ALL : negated ? DEPTH_PIPES : DEPTH_START);
    Str text = str_of(str_printf(shell->arena, "%s ", words_quote(shell->arena, words)));
    VEC_PUSH(shell->arena, insertions, (Insertion){head.start->written.ptr, text});
}

// False for a line in which syntax_outline may mistake a pattern, a variable or a list's item for a
// command.
static bool is_outlined_well(const CommandLine *line) {
    return !line->is_compound ||
           !words_occur_in(WORDS("((", "=(", "()", "case ", "<<", "$'", "function "),
                           line->source.text);
}

// Considers the commands in a word's first `$(...)`, up to the first closing bracket.
static void consider_substitution(Shell *shell, const Word *word, int line,
                                  Insertions *insertions) {
    size_t at = word->varies ? str_find(word->written, STR("$(")) : STR_NONE;
    Str before = str_slice(word->written, 0, at), text, rest;
    if (at == STR_NONE || words_occur_in(WORDS("'", "\\", "`", "${"), before) ||
        !str_cut(str_from(word->written, at + strlen("$(")), ')', &text, &rest) ||
        str_starts(text, STR("(")) || word->nodes.count)
        return;
    CommandLine inner = syntax_outline(shell->arena, (RunLine){text});
    if (inner.is_compound)
        return;
    VEC_EACH (pipeline, &inner.pipelines)
        VEC_EACH (command, &pipeline->commands)
            consider(shell, command, (Setting){line}, insertions);
}

static void consider_pipeline(Shell *shell, const CommandLine *line, const Pipeline *pipeline,
                              Insertions *insertions) {
    Setting setting = {line->source.loc.line,
                       pipeline_is_sure(line, pipeline) && !listeners_of(shell)->exits};
    VEC_EACH (command, &pipeline->commands) {
        setting.negated |= !line->is_compound && str_is(command->words.items[0].written, "!");
        consider(shell, command, setting, insertions);
        VEC_EACH (word, &command->words)
            consider_substitution(shell, word, setting.line, insertions);
    }
}

static int by_place(const void *a, const void *b) {
    const char *first = ((const Insertion *)a)->place, *second = ((const Insertion *)b)->place;
    return (first > second) - (first < second);
}

// Returns the text with the insertions made, and moves the offsets of the nodes to match.
static Str insert(Arena *arena, Insertions insertions, Nodes *nodes, Str text) {
    Nodes moved = {0};
    VEC_APPEND(arena, &moved, nodes);
    qsort(insertions.items, insertions.count, sizeof(Insertion), by_place);
    Buf out = {0};
    size_t copied = 0;
    VEC_EACH (insertion, &insertions) {
        size_t at = (size_t)(insertion->place - text.ptr);
        buf_add(&out, str_slice(text, copied, at));
        buf_add(&out, insertion->text);
        copied = at;
        for (size_t i = 0; i < moved.count; i++)
            moved.items[i].at += nodes->items[i].at >= at ? insertion->text.len : 0;
    }
    buf_add(&out, str_from(text, copied));
    *nodes = moved;
    return buf_finish(&out, arena);
}

// Expands a node, with a listener in front if it needs its own. In `sh -c '%{run} prog > file'`, a
// listener around `sh` would not see the program's skip marker.
static Words words_of_node(void *context, const Node *node) {
    Shell *shell = context;
    NodeMeaning whole = shell_meaning_of(shell, node);
    Words meaning = whole.words;
    VEC_APPEND(shell->arena, &meaning, &whole.wrapper);
    const Post *outer = post_of(shell, node);
    if (!shell->job->config->skip_markers.count || !(NODE_BIT(node->kind) & NODES_OF_PROGRAMS) ||
        (outer && outer->hears_them) || shell->stopped)
        return meaning;
    Words words = post(shell, (Post){shell->loc.line}, DEPTH_ALL);
    VEC_APPEND(shell->arena, &words, &meaning);
    return words;
}

static bool lies_within(Str part, Str whole) {
    return (uintptr_t)part.ptr >= (uintptr_t)whole.ptr &&
           (uintptr_t)part.ptr + part.len <= (uintptr_t)whole.ptr + whole.len;
}

// NULL for a step that has been made of parts of a line.
static const CommandLine *line_holding(const Tree *tree, Str text) {
    VEC_EACH (line, &tree->lines)
        if (lies_within(text, line->source.text))
            return line;
    return NULL;
}

Str listeners_fill_script(Shell *shell, Nodes nodes, Str text) {
    Insertions insertions = {0};
    bool may_need = shell->job->device || shell->job->config->skip_markers.count;
    const CommandLine *line = may_need ? line_holding(shell->job->tree, text) : NULL;
    if (line && is_outlined_well(line))
        VEC_EACH (pipeline, &line->pipelines)
            if (lies_within(pipeline->text, text))
                consider_pipeline(shell, line, pipeline, &insertions);
    if (insertions.count)
        text = insert(shell->arena, insertions, &nodes, text);
    return nodes_fill(shell->arena, nodes, text, words_of_node, shell);
}

Str listeners_fill_word(Shell *shell, Arena *arena, const Word *word) {
    return nodes_fill(arena, word->nodes, str_of(word->text), words_of_node, shell);
}

void listeners_assume_reached(Shell *shell, Nodes nodes) {
    VEC_EACH (node, &nodes)
        if (!post_of(shell, node))
            shell_reach(shell, node);
}

static void take_note(Shell *shell, Message *body) {
    ListenerNote note = listener_take_note(body);
    if (body->broken || note.number >= shell->listeners->posts.count)
        return;
    const Post *place = &shell->listeners->posts.items[note.number];
    VEC_EACH (node, &place->nodes)
        shell_reach(shell, node);
    shell_note_marker(shell, note.marker);
    shell_note_lack(shell, note.lack, place->line, place->insists);
}

void listeners_collect(Shell *shell) {
    Listeners *listeners = shell->listeners;
    Arena scratch = {0};
    Str file;
    // Hide this read from the witness, since the file is not an input of the test.
    const Witness *witness = witness_set(NULL);
    bool is_read = listeners && listeners->file &&
                   file_read(&scratch, listeners->file, MAX_DATA_BYTES, &file, NULL);
    witness_set(witness);
    if (is_read) {
        Str rest = str_from(file, listeners->taken);
        Message body;
        if (!listeners->taken)
            frame_take(&rest, &body); // skip the ListenerOrder
        while (frame_take(&rest, &body))
            take_note(shell, &body);
        listeners->taken = file.len - rest.len;
    }
    arena_release(&scratch);
}
