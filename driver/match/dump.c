#include "match/dump.h"

enum { ELLIPSIS_LINES = 3 };

static const struct {
    char lead;
    Colour colour;
    const char *note;
} looks[] = {
    [MARK_FOUND] = {'^', COLOUR_GREEN, ""},
    [MARK_DISCARDED] = {'!', COLOUR_CYAN, "discard: overlaps earlier match"},
    [MARK_ABSENT] = {'X', COLOUR_GREEN, ""},
    [MARK_EXCLUDED] = {'!', COLOUR_RED, "error: no match expected"},
    [MARK_WRONG_LINE] = {'!', COLOUR_RED, "error: match on wrong line"},
    [MARK_NOT_FOUND] = {'X', COLOUR_RED, "error: no match found"},
    [MARK_FAULTY] = {'X', COLOUR_RED, "error: match failed for invalid pattern"},
    [MARK_NEAR] = {'?', COLOUR_MAGENTA, "possible intended match"},
};

// A mark, placed. It is drawn under each line from `start`'s to `last_line`.
typedef struct Annotation {
    const Mark *mark;
    const char *label;
    Position start, end;
    size_t last_line;
} Annotation;
typedef VEC(const Annotation *) Annotations;

typedef struct Dump {
    Log *log;
    const CheckOptions *options;
    Annotations by_line; // in the order of their first lines
    Annotations active;  // those that reach the present line, in the order of their marks
    size_t next_active;  // in by_line
    size_t next_wanted;  // the first in by_line whose context is not behind us
    int label_width;
} Dump;

void dump_help(Buf *out) {
    buf_puts(
        out,
        "The dump shows the input, after spaces and line ends are made uniform, with a row of\n"
        "marks under a line for each result that touches it.\n\n"
        "  12:          line 12 of the input\n"
        "  next:7       a result of the CHECK-NEXT on line 7 of the check file\n"
        "  next:7'1     its second result\n"
        "  not:imp2     a result of the second --implicit-check-not\n"
        "  ^~~          a good match (shown with -v)\n"
        "  !~~          a bad match: excluded, on the wrong line, or overlapping (with -vv)\n"
        "  X~~          where a pattern was sought and not found (for CHECK-NOT, with -vv)\n"
        "  ?            the nearest miss\n"
        "  .            lines left out; --dump-input-filter and --dump-input-context show more\n");
}

static const char *label_of(Arena *arena, const Check *check) {
    static const char *const kinds[] = {"check", "next", "same", "empty",
                                        "label", "not",  "dag",  "eof"};
    return str_printf(arena, "%s:%s%zu", check->count > 1 ? "count" : kinds[check->kind],
                      check->implicit ? "imp" : "", check->line);
}

typedef struct Tally {
    size_t total, used;
} Tally;

static Tally *tally_of(Arena *arena, Map *tallies, const Mark *mark) {
    Str key = {(const char *)&mark->check, sizeof(mark->check)};
    if (!map_get(tallies, key))
        map_put(arena, tallies, key, ARENA_NEW(arena, Tally));
    return map_get(tallies, key);
}

static int by_line(const void *left, const void *right) {
    const Annotation *a = *(const Annotation *const *)left, *b = *(const Annotation *const *)right;
    if (a->start.line != b->start.line)
        return a->start.line < b->start.line ? -1 : 1;
    return a->mark < b->mark ? -1 : a->mark > b->mark;
}

static void place_marks(Dump *dump, Marks marks, Source *input) {
    Arena *arena = dump->log->arena;
    Map tallies = {0};
    // Starts and ends each move through the input roughly in order, so each has its own cursor.
    Source ends = *input;
    VEC_EACH (mark, &marks)
        tally_of(arena, &tallies, mark)->total++;
    VEC_EACH (mark, &marks) {
        Annotation *it = ARENA_NEW(arena, Annotation);
        *it = (Annotation){mark, label_of(arena, mark->check),
                           source_position(input, mark->range.ptr)};
        it->end =
            mark->range.len ? source_position(&ends, mark->range.ptr + mark->range.len) : it->start;
        it->last_line = it->end.line - (it->end.line > it->start.line && it->end.column == 1);
        Tally *tally = tally_of(arena, &tallies, mark);
        if (tally->total > 1)
            it->label = str_printf(arena, "%s'%zu", it->label, tally->used++);
        if ((int)strlen(it->label) > dump->label_width)
            dump->label_width = (int)strlen(it->label);
        VEC_PUSH(arena, &dump->by_line, it);
    }
    if (dump->by_line.items)
        qsort(dump->by_line.items, dump->by_line.count, sizeof(Annotation *), by_line);
}

static void update_active(Dump *dump, size_t line) {
    Annotations *active = &dump->active;
    size_t kept = 0;
    VEC_EACH (it, active)
        if ((*it)->last_line >= line)
            active->items[kept++] = *it;
    active->count = kept;
    for (; dump->next_active < dump->by_line.count; dump->next_active++) {
        const Annotation *it = dump->by_line.items[dump->next_active];
        if (it->start.line > line)
            break;
        if (it->last_line < line)
            continue;
        VEC_PUSH(dump->log->arena, active, it);
        size_t at = active->count - 1;
        for (; at && active->items[at - 1]->mark > it->mark; at--)
            active->items[at] = active->items[at - 1];
        active->items[at] = it;
    }
}

// Lines must be asked about in order.
static bool is_wanted(Dump *dump, size_t line) {
    DumpFilter filter = dump->options->dump_filter;
    size_t context = dump->options->dump_context;
    for (; filter != FILTER_ALL && dump->next_wanted < dump->by_line.count; dump->next_wanted++) {
        const Annotation *it = dump->by_line.items[dump->next_wanted];
        size_t last = filter == FILTER_ANNOTATION_FULL ? it->last_line : it->start.line;
        if ((filter != FILTER_ERROR || it->mark->kind >= MARK_EXCLUDED) && last + context >= line)
            return it->start.line <= line + context;
    }
    return filter == FILTER_ALL;
}

static void put_repeated(Buf *out, char byte, size_t from, size_t to) {
    for (; from < to; from++)
        buf_putc(out, byte);
}

// Columns count from 1, and `width` includes the line's end.
static void draw_annotation(Dump *dump, const Annotation *it, size_t line, size_t width) {
    Buf *out = dump->log->out;
    const Mark *mark = it->mark;
    bool first = line == it->start.line;
    size_t from = first ? it->start.column : 1,
           to = line == it->end.line ? it->end.column : SIZE_MAX;
    from = from <= width ? from : width + 1;
    to = to <= width ? to : width + 1;
    log_paint(dump->log, looks[mark->kind].colour);
    buf_printf(out, "%-*s  ", dump->label_width, it->label);
    put_repeated(out, ' ', 1, from);
    buf_putc(out, !first ? '~' : mark->note && !mark->range.len ? ' ' : looks[mark->kind].lead);
    put_repeated(out, '~', from + 1, to);
    const char *note = !first ? "" : mark->note ? mark->note : looks[mark->kind].note;
    if (*note) {
        put_repeated(out, ' ', to > from ? to : from + 1, width + 1);
        buf_printf(out, " %s", note);
    }
    log_paint(dump->log, COLOUR_PLAIN);
    buf_putc(out, '\n');
}

// Takes a line from `rest`, and draws it if asked.
static void pass_line(Dump *dump, Str *rest, size_t line, bool draw) {
    Str text;
    bool ended = str_cut(*rest, '\n', &text, rest);
    if (!draw)
        return;
    update_active(dump, line);
    Str shown = str_slice(text, 0, LOG_WIDEST_LINE);
    const char *tail = shown.len < text.len ? "..." : ended ? " " : "";
    buf_printf(dump->log->out, "%*zu: ", dump->label_width, line);
    buf_add(dump->log->out, shown);
    buf_printf(dump->log->out, "%s\n", tail);
    VEC_EACH (it, &dump->active)
        draw_annotation(dump, *it, line, shown.len + strlen(tail));
}

static void draw_lines(Dump *dump, Str rest, size_t line_count) {
    for (size_t line = 1, end; line <= line_count; line = end) {
        bool wanted = is_wanted(dump, line);
        for (end = line + 1; end <= line_count && is_wanted(dump, end) == wanted;)
            end++;
        // Lines are replaced by dots only if they would take more rows than the dots do.
        Buf *out = dump->log->out;
        size_t before = out->len, rows = 0;
        bool draw = wanted || end - line <= ELLIPSIS_LINES;
        for (; line < end; line++) {
            pass_line(dump, &rest, line, draw);
            rows += 1 + (draw ? dump->active.count : 0);
        }
        if (wanted || rows <= ELLIPSIS_LINES)
            continue;
        buf_set_len(out, before);
        for (int i = 0; i < ELLIPSIS_LINES; i++)
            buf_printf(out, "%*s\n", dump->label_width, ".");
    }
}

void dump_input(const Findings *findings, Source *input, const char *check_file) {
    Dump dump = {findings->log, findings->options};
    place_marks(&dump, findings->marks, input);
    Position end = source_position(input, input->text.ptr + input->text.len);
    // The empty line after the last newline is shown only if something is marked there.
    bool marked = dump.by_line.count && (*VEC_LAST(&dump.by_line))->start.line == end.line;
    size_t line_count = end.line - (end.column == 1 && !marked);
    int digits = snprintf(NULL, 0, "%zu", line_count);
    dump.label_width = (digits > dump.label_width ? digits : dump.label_width) + 3;
    buf_printf(dump.log->out,
               "\nInput file: %s\nCheck file: %s\n\n"
               "-dump-input=help explains the following input dump.\n\nInput was:\n<<<<<<\n",
               input->name, check_file);
    draw_lines(&dump, input->text, line_count);
    buf_puts(dump.log->out, ">>>>>>\n");
}
