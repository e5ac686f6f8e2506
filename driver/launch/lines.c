#include "launch/lines.h"

#include <string.h>

static const char *const keywords[KEYWORD_COUNT] = {
    "BUFFER:", "LAUNCH:", "EXPECT:", "FOR:", "SOURCE:", "COMPILER:"};

typedef struct LineReader {
    Str rest;
    Loc loc;
} LineReader;

// The offset of the first `//` or `/*` outside a string, or STR_NONE.
static size_t find_comment(Str line) {
    bool quoted = false;
    for (size_t at = 0; at + 1 < line.len; at++) {
        if (line.ptr[at] == '"')
            quoted = !quoted;
        else if (quoted && line.ptr[at] == '\\')
            at++;
        else if (!quoted && line.ptr[at] == '/' &&
                 (line.ptr[at + 1] == '/' || line.ptr[at + 1] == '*'))
            return at;
    }
    return STR_NONE;
}

static Str without_marks(Str text) {
    while (text.len && text.ptr[0] && strchr("/*#;! \t", text.ptr[0]))
        text = str_from(text, 1);
    return text;
}

// Takes the comment marks and the keyword off the front of the line, if it has one there.
static bool take_keyword(Str *line, Keyword *keyword) {
    Str text = without_marks(*line);
    for (Keyword each = 0; text.len && each < KEYWORD_COUNT; each++) {
        if (text.ptr[0] == keywords[each][0] && str_skip(&text, str_of(keywords[each]))) {
            *line = text;
            *keyword = each;
            return true;
        }
    }
    return false;
}

static bool starts_directive(Str *line, Keyword *keyword) {
    if (take_keyword(line, keyword))
        return true;
    *line = str_from(*line, find_comment(*line));
    return take_keyword(line, keyword);
}

// Whether a comment's first label is an EXPECT with a comparison, and so was meant as one.
static bool hides_expect(Str comment) {
    Str before, after;
    if (!str_cut(comment, ':', &before, &after) || !str_has(after, STR("==")))
        return false;
    before = without_marks(before);
    return str_ends(before, STR(" EXPECT")) || str_is(before, "EXPECT") || str_is(before, "Expect");
}

static bool check_comment(Str comment, Loc loc, Diag *diag) {
    return !hides_expect(comment) || diag_doubt(diag, loc,
                                                "this EXPECT: is not checked; it must be in "
                                                "capitals, and start the line's first comment");
}

// Appends the text before any remark or the end of a block comment. True if it ends in `\`.
static bool add_piece(Buf *body, Str piece) {
    piece = str_trim(piece);
    if (str_ends(piece, STR("*/")))
        piece = str_trim_right(str_slice(piece, 0, piece.len - 2));
    bool continues = str_ends(piece, STR("\\"));
    piece = str_trim_right(str_slice(piece, 0, find_comment(piece)));
    if (str_ends(piece, STR("\\"))) {
        continues = true;
        piece.len--;
    }
    buf_add(body, piece);
    buf_putc(body, ' ');
    return continues;
}

// The next line may repeat the keyword, as lit's continuations do, or only the comment mark.
static bool next_piece(LineReader *reader, Keyword keyword, Str mark, Str *piece) {
    Keyword repeated = keyword;
    if (!str_next_line(&reader->rest, piece))
        return false;
    reader->loc.line++;
    if (take_keyword(piece, &repeated))
        return repeated == keyword;
    *piece = str_trim_left(*piece);
    if (str_skip(piece, STR("//")) || str_skip(piece, STR("/*")))
        return true;
    if (mark.len && str_skip(piece, str_from(mark, mark.len - 1)))
        return true;
    return !str_has(mark, STR("//"));
}

bool lines_find_directives(Arena *arena, const char *path, Str text, DirectiveLines *lines,
                           Diag *diag) {
    LineReader reader = {text, {path}};
    for (Str line; str_next_line(&reader.rest, &line);) {
        reader.loc.line++;
        DirectiveLine found = {.body.loc = reader.loc};
        Str piece = line;
        if (!starts_directive(&piece, &found.keyword)) {
            if (!check_comment(piece, reader.loc, diag))
                return false;
            continue;
        }
        if (!check_comment(str_from(piece, find_comment(piece)), reader.loc, diag))
            return false;
        size_t before = piece.ptr - line.ptr - strlen(keywords[found.keyword]);
        Str mark = str_trim(str_slice(line, 0, before));
        Buf body = {0};
        bool whole = true;
        while (whole && add_piece(&body, piece))
            whole = next_piece(&reader, found.keyword, mark, &piece);
        found.body.text = str_trim(buf_finish(&body, arena));
        if (!whole) {
            return diag_error(diag, found.body.loc,
                              "this %s ends in '\\', but nothing continues it",
                              keywords[found.keyword]);
        }
        VEC_PUSH(arena, lines, found);
    }
    return true;
}
