#include "launch/directives/slips.h"

#include "base/words.h"
#include "formula/scanner.h"

#include <ctype.h>
#include <string.h>

// A formatter wraps a long directive over no more lines than this.
enum { MOST_TAIL_LINES = 8, MOST_SLIPS = 10 };

static const Words options[KEYWORD_COUNT] = {
    [KEYWORD_LAUNCH] = CONSTANT_LIST(const char *, "global", "local", "cluster", "shared",
                                     "sub_group", "grf", "queue", "grid", "block", "offset"),
    [KEYWORD_EXPECT] =
        CONSTANT_LIST(const char *, "ulp", "abs", "rel", "nan", "atol", "rtol", "nmse"),
    [KEYWORD_TENSORMAP] = CONSTANT_LIST(const char *, "box", "swizzle", "shape", "strides"),
};

// Whether the text starts in a way that only the rest of a directive would, whatever prose follows.
// A list in prose may start with a hyphen or a star, so those are not enough.
static bool starts_like_tail(Keyword keyword, Str text, const Grammar *grammar) {
    Scanner scanner = {text};
    Str first = scanner_take(&scanner), second = scanner_take(&scanner);
    if (words_has_str(options[keyword], first))
        return str_is(second, "=") && text.ptr[first.len] == '=' &&
               grammar->starts_value(grammar->context, scanner_peek(&scanner));
    Words operators = WORDS("+", "/", "%", "&", "|", "^", "?", "&&", "||", "<<", ">>");
    return words_has_str(operators, first) && grammar->starts_value(grammar->context, second);
}

// Whether the text is more of a sweep's values, after a comma that was left out.
static bool lacks_comma(const DirectiveLine *line, Str text, const Grammar *grammar) {
    if ((line->keyword != KEYWORD_FOR && line->keyword != KEYWORD_EACH) ||
        (!token_is_number(text) && !str_starts(text, STR("("))))
        return false;
    Buf joined = {0};
    buf_printf(&joined, "%.*s, %.*s", STR_ARG(line->body.text), STR_ARG(text));
    bool is_valid = grammar->accepts(grammar->context, line->keyword, buf_str(&joined));
    buf_release(&joined);
    return is_valid;
}

bool slips_check_tail(const DirectiveLine *line, const Grammar *grammar, Diag *diag) {
    Buf joined = {0};
    Str rest = line->after, piece;
    bool wrapped = false;
    for (int count = 0; !wrapped && count < MOST_TAIL_LINES; count++) {
        if (!lines_next_remark(line, &rest, &piece))
            break;
        if (!count)
            buf_add(&joined, line->body.text);
        buf_printf(&joined, " %.*s", STR_ARG(piece));
        wrapped = (!count && (starts_like_tail(line->keyword, piece, grammar) ||
                              lacks_comma(line, piece, grammar))) ||
                  grammar->accepts(grammar->context, line->keyword, buf_str(&joined));
    }
    buf_release(&joined);
    if (!wrapped)
        return true;
    diag_report_error(diag, (Loc){line->body.loc.file, line->last_line + 1},
                      "this reads as the rest of the %s above, and would be left out of it",
                      lines_keywords[line->keyword]);
    diag_hint(diag, "end the line above with '\\' to continue it; if this is only a remark, put an "
                    "empty comment line before it");
    return false;
}

typedef struct Search {
    Str text;
    bool is_prose;
    const Grammar *grammar;
    Diag *diag;
    Loc loc;
    Str after; // the rest of the file
} Search;

static bool is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || byte == '-';
}

static Str leading_word(Str text) {
    size_t len = 0;
    while (len < text.len && is_word_byte(text.ptr[len]))
        len++;
    return str_slice(text, 0, len);
}

static bool is_capitals(Str word) {
    for (size_t i = 0; i < word.len; i++)
        if (islower((unsigned char)word.ptr[i]))
            return false;
    return word.len > 0;
}

// Spaces that are not ASCII come with text that was pasted from a web page.
static Str without_odd_spaces(Str text) {
    while (text.len && ((unsigned char)text.ptr[0] > 127 || isspace((unsigned char)text.ptr[0])))
        text = str_from(text, 1);
    return text;
}

// Whether a RUN line names the word, as it does a prefix of FileCheck's.
static bool is_check_prefix(const Search *search, Str word) {
    Str stem, ending;
    str_cut(word, '-', &stem, &ending);
    return lines_is_check_prefix(search->text, word) || lines_is_check_prefix(search->text, stem);
}

// Whether a body starts as the keyword's do, even if it is cut short or has a mistake.
static bool has_shape(const Search *search, Keyword keyword, Str body) {
    const Grammar *grammar = search->grammar;
    Scanner scanner = {body};
    Str first = scanner_take(&scanner), second = scanner_take(&scanner);
    switch (keyword) {
    case KEYWORD_EXPECT:
        return (token_is_name(first) && str_is(second, "==")) ||
               (grammar->is_buffer(grammar->context, first) &&
                words_has_str(WORDS("[", "!=", "=", "<", "<=", ">", ">="), second));
    case KEYWORD_LAUNCH:
        return token_is_name(first) && str_has(body, STR("(")) &&
               words_occur_in(WORDS("global=", "grid="), body);
    case KEYWORD_BUFFER:
    case KEYWORD_SYMBOL:
    case KEYWORD_IMAGE:
        return token_is_name(first) && token_is_name(second) &&
               str_is(scanner_peek(&scanner), "[") && !grammar->is_buffer(grammar->context, first);
    case KEYWORD_FOR:
    case KEYWORD_EACH:
        if (str_is(first, "("))
            return token_is_name(second) && is_capitals(second) && str_has(body, STR(") in ("));
        return token_is_name(first) && is_capitals(first) && str_is(second, "in");
    default:
        return false;
    }
}

// Whether the condition compares something from a buffer. Being valid is not enough, since a single
// word or number of prose is a valid condition too.
static bool compares_buffer(const Search *search, Str body) {
    bool has_buffer = false, compares = false;
    Scanner scanner = {body};
    for (Str token; (token = scanner_take(&scanner)).len;) {
        has_buffer |= search->grammar->is_buffer(search->grammar->context, token);
        compares |= words_has_str(WORDS("==", "!=", "<", "<=", ">", ">="), token);
    }
    return has_buffer && compares;
}

// Whether ignoring a directive with this body would go unnoticed. A declaration such as `let: n =
// 4` would not: it may be prose, and if it is not, the uses of its name are errors.
static bool would_be_missed(const Search *search, Keyword keyword, Str body) {
    if (!search->grammar->accepts(search->grammar->context, keyword, body))
        return false;
    if (keyword == KEYWORD_ASSERT)
        return compares_buffer(search, body);
    return keyword != KEYWORD_LET && keyword != KEYWORD_SAMPLER && keyword != KEYWORD_STRUCT;
}

// Whether the line was meant as a directive. The further its keyword is from the right spelling,
// the more its body must look like a directive's.
static bool was_meant(const Search *search, Keyword keyword, Str word, bool has_colon, Str body) {
    bool capitals = is_capitals(word),
         names_file = keyword == KEYWORD_SOURCE || keyword == KEYWORD_COMPILER;
    if (!capitals && (!has_colon || names_file))
        return false;
    bool valid = would_be_missed(search, keyword, body);
    if ((keyword == KEYWORD_FOR || keyword == KEYWORD_EACH) &&
        !str_is(word, lines_keywords[keyword]))
        return valid && has_shape(search, keyword, body);
    if (!has_colon && keyword == KEYWORD_COMPILER)
        return false;
    return (valid || (capitals && has_shape(search, keyword, body))) &&
           !is_check_prefix(search, word);
}

static bool check_first_word(const Search *search, Str text, bool is_remark) {
    text = without_odd_spaces(text);
    Str word = leading_word(text), body = without_odd_spaces(str_from(text, word.len));
    bool has_colon = str_skip(&body, STR(":")) || str_skip(&body, STR(";")) ||
                     str_starts(str_from(text, word.len), STR("\xef\xbc\x9a"));
    if (word.len < 3 || (!has_colon && !is_capitals(word)))
        return true;
    // People used to FileCheck write `EXPECT-NEXT:`, and those used to GoogleTest `EXPECT_EQ:` and
    // `EXPECT(y == 1)`.
    Str stem, ending;
    str_cut(word, '-', &stem, &ending);
    if (has_colon)
        str_cut(stem, '_', &stem, &ending);
    else if (is_remark && str_is(word, "EXPECT") && !str_ends(body, STR(";")))
        str_skip(&body, STR("("));
    const char *nearest =
        words_nearest((Words){(const char **)lines_keywords, KEYWORD_COUNT}, stem);
    Keyword keyword = 0;
    while (keyword < KEYWORD_COUNT && lines_keywords[keyword] != nearest)
        keyword++;
    if (!nearest || !was_meant(search, keyword, word, has_colon, lines_without_remark(body)))
        return true;
    diag_report_error(search->diag, search->loc,
                      "this line is nearly a directive, and would be passed over");
    diag_hint(
        search->diag,
        "write '%s:' in capitals and plain ASCII; if it is only a remark, put it in `backticks`",
        nearest);
    return false;
}

static bool is_quoted(Str before) {
    size_t backticks = 0, quotes = 0;
    for (size_t i = 0; i < before.len; i++) {
        backticks += before.ptr[i] == '`';
        quotes += before.ptr[i] == '"';
    }
    return backticks % 2 || quotes % 2 || str_ends(before, STR("'"));
}

// A formatter may have joined a directive to the comment above it, and cut it anywhere.
static bool is_joined(const Search *search, Keyword keyword, Str text) {
    const char *name = lines_keywords[keyword];
    for (size_t at = 0, found; (found = str_find(str_from(text, at), str_of(name))) != STR_NONE;) {
        Str before = str_slice(text, 0, at + found);
        at += found + strlen(name);
        Str body = str_from(text, at);
        if (!before.len || isalnum((unsigned char)before.ptr[before.len - 1]) ||
            !str_skip(&body, STR(":")) || is_quoted(before))
            continue;
        Buf both = {0};
        Str rest = search->after, next;
        buf_add(&both, body);
        for (int count = 0; count < MOST_TAIL_LINES && str_next_line(&rest, &next); count++)
            buf_printf(&both, " %.*s", STR_ARG(lines_without_marks(next)));
        bool joined =
            has_shape(search, keyword, buf_str(&both)) ||
            (keyword != KEYWORD_COMPILER && would_be_missed(search, keyword, str_trim(body)));
        buf_release(&both);
        if (joined)
            return true;
    }
    return false;
}

static bool check_middle(const Search *search, Str text) {
    Keyword keyword = 0;
    if (!str_has(text, STR(":")))
        return true;
    while (keyword < KEYWORD_COUNT && !is_joined(search, keyword, text))
        keyword++;
    // The words of a command, or of a pattern for FileCheck, are not ours.
    Str label = leading_word(text);
    if (keyword == KEYWORD_COUNT ||
        (str_starts(str_from(text, label.len), STR(":")) &&
         (words_has_str(WORDS("RUN", "DEFINE", "REDEFINE"), label) ||
          str_starts(label, STR("CHECK")) || is_check_prefix(search, label))))
        return true;
    diag_report_error(search->diag, search->loc,
                      "this %s: does not start its comment, and would be passed over",
                      lines_keywords[keyword]);
    diag_hint(search->diag,
              "give it a line of its own; if it is only a remark, put it in `backticks`");
    return false;
}

static bool check_line(const Search *search, Str line) {
    Str comment = lines_comment(line), rest = line;
    Keyword keyword;
    // In a directive's line, only the trailing comment can hide another directive.
    if (lines_start_directive(&rest, &keyword))
        return check_middle(search, lines_comment(rest));
    Str whole = lines_without_marks(line);
    // Inside a block comment a line may have a star, or no mark at all.
    bool is_marked = whole.ptr != str_trim_left(line).ptr;
    Str text = search->is_prose || is_marked || !comment.len ? whole : lines_without_marks(comment);
    return check_first_word(search, text, search->is_prose || is_marked || comment.len) &&
           check_middle(search, text);
}

bool slips_check_file(const char *path, Str text, bool is_prose, const Grammar *grammar,
                      Diag *diag) {
    Search search = {text, is_prose, grammar, diag, {path}};
    int slips = 0;
    for (Str rest = text, line; slips < MOST_SLIPS && str_next_line(&rest, &line);) {
        search.loc.line++;
        search.after = rest;
        slips += !check_line(&search, line);
    }
    return !slips;
}
