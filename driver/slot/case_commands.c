#include "slot/case_commands.h"

#include "suite/frameworks.h"

#include <ctype.h>

// `old` is a view into the text that is changed. An empty one marks where to insert.
typedef struct Edit {
    Str old;
    const char *replacement;
} Edit;
typedef VEC(Edit) Edits;

static const char *end_of(Str text) {
    return text.ptr + text.len;
}

static int compare_edits(const void *left, const void *right) {
    const char *a = ((const Edit *)left)->old.ptr, *b = ((const Edit *)right)->old.ptr;
    return (a > b) - (a < b);
}

static void copy_part(Arena *arena, RunLine from, Str part, Buf *text, Nodes *nodes) {
    Nodes within = nodes_within(arena, from.nodes, from.text, part);
    VEC_EACH (node, &within)
        node->at += text->len;
    VEC_APPEND(arena, nodes, &within);
    buf_add(text, part);
}

// Edits that reach outside `part`, or into an earlier edit, are left out.
static RunLine apply_edits(Arena *arena, RunLine line, Str part, Edits edits) {
    if (edits.count)
        qsort(edits.items, edits.count, sizeof(Edit), compare_edits);
    Buf text = {0};
    Nodes nodes = {0};
    VEC_EACH (edit, &edits) {
        if (edit->old.ptr < part.ptr || end_of(edit->old) > end_of(part))
            continue;
        copy_part(arena, line, str_slice(part, 0, (size_t)(edit->old.ptr - part.ptr)), &text,
                  &nodes);
        buf_puts(&text, edit->replacement);
        part = str_from(part, (size_t)(end_of(edit->old) - part.ptr));
    }
    copy_part(arena, line, part, &text, &nodes);
    return (RunLine){buf_finish(&text, arena), line.loc, line.number, nodes};
}

static Edits without_report_options(Arena *arena, CaseUses uses, const Pipeline *pipeline) {
    Edits edits = {0};
    VEC_EACH (use, &uses)
        if (use->pipeline == pipeline)
            VEC_EACH (option, &use->report_options)
                VEC_PUSH(arena, &edits, (Edit){*option, ""});
    return edits;
}

// The text came from one pipeline. If it no longer parses, that one is used as it is.
static Pipeline *parse_again(Arena *arena, const Config *config, RunLine text,
                             const Pipeline *original) {
    Tree tree = tree_parse(arena, config, (RunLines){&text, 1});
    bool parses = tree.lines.count && tree.lines.items->pipelines.count == 1;
    Pipeline *pipeline = ARENA_NEW(arena, Pipeline);
    *pipeline = parses ? *tree.lines.items->pipelines.items : *original;
    pipeline->joint = original->joint;
    return pipeline;
}

Phases case_commands_for_listing(Arena *arena, const Config *config, const Phases *phases,
                                 CaseUses uses, const char *out_file) {
    Phases cut = *phases;
    cut.pieces.count = 0;
    VEC_EACH (piece, &phases->pieces) {
        VEC_PUSH(arena, &cut.pieces, *piece);
        if (piece->pipeline != uses.items[0].pipeline)
            continue;
        RunLine text = apply_edits(arena, piece->line->source, piece->pipeline->text,
                                   without_report_options(arena, uses, piece->pipeline));
        Pipeline *asking = parse_again(arena, config, text, piece->pipeline);
        *asking = tree_cut_pipeline(arena, piece->line, asking, NODE_CASE, out_file);
        VEC_LAST(&cut.pieces)->pipeline = asking;
        break;
    }
    return cut;
}

Node case_commands_copied_node(Node node) {
    node.number = -node.number;
    return node;
}

// The pipeline's text up to the last word or input of the use's command.
static Str up_to_command(const CaseUse *use) {
    Str text = use->pipeline->text;
    if (use->line->is_compound || !use->command)
        return text;
    const char *end = end_of(VEC_LAST(&use->command->words)->written);
    VEC_EACH (redirect, &use->command->redirects)
        if (redirect->fd == 0 && end_of(redirect->target.written) > end)
            end = end_of(redirect->target.written);
    return str_slice(text, 0, (size_t)(end - text.ptr));
}

// Gives each pass of a loop a report file of its own, by adding to the last word of %{case}.
static void add_pass_suffixes(Arena *arena, const Config *config, CaseUses uses,
                              const Pipeline *pipeline, Edits *edits) {
    VEC_EACH (use, &uses) {
        if (use->pipeline != pipeline || !use->may_loop ||
            !framework_protocol(config->framework)->overwrites_report)
            continue;
        Str after = {pipeline->text.ptr + use->node.at + strlen(node_key(NODE_CASE))};
        VEC_PUSH(arena, edits, (Edit){after, ".$(mktemp -u XXXXXX)"});
    }
}

static const CaseUse *last_use(CaseUses uses, const Pipeline *pipeline) {
    const CaseUse *last = NULL;
    VEC_EACH (use, &uses)
        last = use->pipeline == pipeline ? use : last;
    return last;
}

const Pipeline *case_commands_reporting(Arena *arena, const Config *config, CaseUses uses,
                                        const Pipeline *pipeline) {
    Edits edits = {0};
    add_pass_suffixes(arena, config, uses, pipeline, &edits);
    if (!edits.count)
        return pipeline;
    RunLine text =
        apply_edits(arena, last_use(uses, pipeline)->line->source, pipeline->text, edits);
    return parse_again(arena, config, text, pipeline);
}

const Pipeline *case_commands_copy(Arena *arena, const Config *config, CaseUses uses,
                                   const Pipeline *pipeline) {
    Edits edits = without_report_options(arena, uses, pipeline);
    add_pass_suffixes(arena, config, uses, pipeline, &edits);
    const CaseUse *last = last_use(uses, pipeline);
    RunLine text = apply_edits(arena, last->line->source, up_to_command(last), edits);
    VEC_EACH (node, &text.nodes)
        *node = node->kind == NODE_CASE ? case_commands_copied_node(*node) : *node;
    // The copy lacks the output that the command may check. In a subshell, an `exit` over that ends
    // only the copy.
    if (config->shell)
        text = apply_edits(
            arena, text, text.text,
            (Edits){(Edit[]){{{text.text.ptr}, "( "}, {{end_of(text.text)}, "\n)"}}, 2});
    return parse_again(arena, config, text, pipeline);
}

typedef struct Renaming {
    Arena *arena;
    const Phases *phases;
    const char *temp;   // %t
    const char *ending; // what %{case-temp} adds to that
    Edits *edits;
} Renaming;

// Where the piece names the file, at or after `from`.
static void find_mentions(Arena *arena, const Piece *piece, const char *from, Str file,
                          StrList *ends) {
    Str rest = piece->pipeline->text;
    if (from)
        rest = str_from(rest, (size_t)(from - rest.ptr));
    for (size_t at; (at = str_find(rest, file)) != STR_NONE;) {
        rest = str_from(rest, at + file.len);
        if (!rest.len || !(isalnum((unsigned char)*rest.ptr) || strchr("._-/+", *rest.ptr)))
            VEC_PUSH(arena, ends, (Str){rest.ptr});
    }
}

static void rename_if_read(Renaming *renaming, const Piece *writer, const Word *file) {
    Arena *arena = renaming->arena;
    Str path = str_of(file->text);
    if (!str_starts(path, str_of(renaming->temp)) || str_has(path, str_of(renaming->ending)))
        return;
    StrList ends = {0};
    for (const Piece *piece = writer; piece <= VEC_LAST(&renaming->phases->pieces); piece++)
        if (piece->phase == PHASE_RUN)
            find_mentions(arena, piece, piece == writer ? file->written.ptr : NULL, file->written,
                          &ends);
    if (ends.count < 2)
        return;
    // %t.out becomes %{case-temp}.out, unless the line spells that suffix in another way.
    Str suffix = str_from(path, strlen(renaming->temp));
    VEC_EACH (end, &ends) {
        Str place = {end->ptr - (str_ends(file->written, suffix) ? suffix.len : 0)};
        bool is_known = false;
        VEC_EACH (edit, renaming->edits)
            is_known |= edit->old.ptr == place.ptr;
        if (!is_known)
            VEC_PUSH(arena, renaming->edits, (Edit){place, renaming->ending});
    }
}

static void rename_outputs(Renaming *renaming, const Piece *piece, const Command *command) {
    VEC_EACH (redirect, &command->redirects)
        if (redirect->kind == REDIRECT_WRITE)
            rename_if_read(renaming, piece, &redirect->target);
    const Word *name = command->words.items;
    if (strcmp(name->text, "tee") != 0 || (command->words.count > 1 && name[1].text[0] == '-'))
        return;
    VEC_EACH (word, &command->words)
        rename_if_read(renaming, piece, word);
}

bool case_commands_own_files(Arena *arena, const Source *source, const Tree *tree,
                             const Phases *phases, RunLines *lines) {
    Edits edits = {0};
    const char *ending =
        test_case_temp(arena, source->test, source->paths) + strlen(source->paths.temp);
    Renaming renaming = {arena, phases, source->paths.temp, ending, &edits};
    VEC_EACH (piece, &phases->pieces)
        if (piece->phase == PHASE_RUN)
            VEC_EACH (command, &piece->pipeline->commands)
                rename_outputs(&renaming, piece, command);
    *lines = (RunLines){0};
    VEC_EACH (line, &tree->lines)
        VEC_PUSH(arena, lines, apply_edits(arena, line->source, line->source.text, edits));
    return edits.count > 0;
}
