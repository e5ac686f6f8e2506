#include "compile/clashes.h"

#include "base/path.h"

#include <ctype.h>
#include <limits.h>

#define WHOLE_TYPES                                                                                \
    WORDS("int", "float", "double", "bool", "char", "half", "uint", "ulong", "ushort", "uchar")
#define MODIFIERS WORDS("unsigned", "signed", "long", "short", "const", "volatile", "void")
#define BEFORE_EXPRESSIONS                                                                         \
    WORDS("return", "case", "else", "do", "sizeof", "throw", "and", "or", "not", "xor", "unroll")

static bool is_whole_type(Str word) {
    return words_has_str(WHOLE_TYPES, word) || str_ends(word, STR("_t"));
}

static bool is_type_word(Str word) {
    return is_whole_type(word) || words_has_str(MODIFIERS, word);
}

static bool is_any(const Tokens *tokens, size_t at, const char *marks) {
    const Token *token = tokens_at(tokens, at);
    return token->kind == TOKEN_MARK && token->text.ptr[0] && strchr(marks, token->text.ptr[0]);
}

static bool is_word(const Tokens *tokens, size_t at) {
    return tokens_at(tokens, at)->kind == TOKEN_WORD;
}

static bool is_in_template_head(const Tokens *tokens, size_t at) {
    while (tokens_at(tokens, --at)->kind != TOKEN_NONE && !is_any(tokens, at, "(){};"))
        if (tokens_is(tokens, at, "template"))
            return true;
    return false;
}

// As the N of `int M, N;`.
static bool continues_declaration(const Tokens *tokens, size_t at) {
    size_t first = at;
    while (is_any(tokens, first - 1, ",") && is_word(tokens, first - 2))
        first -= 2;
    return first < at && is_type_word(tokens_at(tokens, first - 1)->text);
}

// In `a OP N`, the word before it is a macro for an operator.
static bool follows_type(const Tokens *tokens, size_t at) {
    Str before = tokens_at(tokens, at - 1)->text;
    bool has_lower_case = false;
    for (size_t i = 0; i < before.len; i++)
        has_lower_case |= islower((unsigned char)before.ptr[i]);
    return is_word(tokens, at - 1) && !words_has_str(BEFORE_EXPRESSIONS, before) &&
           (has_lower_case || is_any(tokens, at - 2, "(,;{<"));
}

static bool must_be_name(const Tokens *tokens, size_t at) {
    bool is_member = is_any(tokens, at - 1, ".") ||
                     (is_any(tokens, at - 2, "-") && is_any(tokens, at - 1, ">")) ||
                     (is_any(tokens, at - 2, ":") && is_any(tokens, at - 1, ":"));
    bool is_assigned = is_any(tokens, at + 1, "=") && !is_any(tokens, at + 2, "=");
    bool is_pointer = is_any(tokens, at - 1, "*&") && is_type_word(tokens_at(tokens, at - 2)->text);
    bool is_typed = follows_type(tokens, at) &&
                    !words_has_str(MODIFIERS, tokens_at(tokens, at - 1)->text) &&
                    is_any(tokens, at + 1, ";[");
    return is_member || is_assigned || is_pointer || is_typed ||
           (continues_declaration(tokens, at) && is_any(tokens, at + 1, ",;["));
}

static bool classify(const Tokens *tokens, size_t at, ClashKind *kind) {
    Str before = tokens_at(tokens, at - 1)->text;
    bool is_typed = is_whole_type(before);
    if ((is_typed || str_is(before, "class") || str_is(before, "typename")) &&
        is_any(tokens, at + 1, ",>=") && is_in_template_head(tokens, at))
        *kind = CLASH_TEMPLATE_PARAMETER;
    else if (is_typed && is_any(tokens, at + 1, ",)"))
        *kind = CLASH_PARAMETER;
    else if (must_be_name(tokens, at))
        *kind = CLASH_NAME;
    else if (follows_type(tokens, at))
        *kind = CLASH_AFTER_WORD;
    else
        return false;
    return true;
}

typedef struct Finder {
    const Survey *survey;
    Words names;
    Words undefined;  // the code has an #undef for these, so the clash is deliberate
    bool *is_reached; // for each file: it is included under no condition
    Clashes found;
} Finder;

static const char *name_at(const Finder *finder, const Tokens *tokens, size_t at) {
    VEC_EACH (name, &finder->names)
        if (tokens_is(tokens, at, *name))
            return *name;
    return NULL;
}

// Where a compiler says that the token is. Several SOURCE files are joined with #line.
static Loc place_of(Arena *arena, const SurveyedFile *file, size_t at) {
    const Tokens *tokens = &file->tokens;
    Loc loc = {file->path};
    int64_t shift = 0, number;
    for (size_t i = 0; i < at; i = tokens_next_line(tokens, i)) {
        if (!str_is(tokens_directive(tokens, i), "line") ||
            !str_to_int(tokens_at(tokens, i + 2)->text, &number) || number > INT_MAX / 2)
            continue;
        shift = number - 1 - tokens_at(tokens, i)->line;
        const Token *name = tokens_at(tokens, i + 3);
        Words unquoted = {0};
        if (!name->starts_line && words_unquote(arena, name->text, &unquoted) && unquoted.count)
            loc.file = unquoted.items[0];
    }
    loc.line = (int)(tokens_at(tokens, at)->line + shift);
    return loc;
}

static void add_definition(Finder *finder, const SurveyedFile *file, size_t at, bool is_certain) {
    Arena *arena = finder->survey->arena;
    const Tokens *tokens = &file->tokens;
    const char *name = name_at(finder, tokens, at + 2);
    if (!name)
        return;
    Buf text = {0};
    for (size_t i = at + 3; !tokens_at(tokens, i)->starts_line; i++)
        buf_add(&text, tokens_at(tokens, i)->text);
    VEC_PUSH(arena, &finder->found,
             (Clash){name, CLASH_MACRO, place_of(arena, file, at), buf_finish(&text, arena).ptr,
                     is_certain});
}

// A header that lies beside its includer is the one that any compiler takes.
static void mark_reached(Finder *finder, const SurveyedFile *file, Str included) {
    const Survey *survey = finder->survey;
    if (!str_starts(included, STR("\"")))
        return;
    const char *path = path_join(survey->arena, path_folder(survey->arena, file->path),
                                 str_dup(survey->arena, str_slice(included, 1, included.len - 1)));
    for (size_t i = 0; i < survey->files.count; i++)
        finder->is_reached[i] |= strcmp(survey->files.items[i].path, path) == 0;
}

static void search_line(Finder *finder, const SurveyedFile *file, size_t at, bool is_certain) {
    const Tokens *tokens = &file->tokens;
    for (size_t end = tokens_next_line(tokens, at); at < end; at++) {
        Clash clash = {name_at(finder, tokens, at)};
        if (!clash.name || !classify(tokens, at, &clash.kind))
            continue;
        clash.loc = place_of(finder->survey->arena, file, at);
        clash.is_certain = is_certain && clash.kind <= CLASH_PARAMETER;
        VEC_PUSH(finder->survey->arena, &finder->found, clash);
    }
}

static void search_file(Finder *finder, size_t index) {
    const SurveyedFile *file = &finder->survey->files.items[index];
    const Tokens *tokens = &file->tokens;
    int depth = 0;
    size_t start = name_at(finder, tokens, 2) ? 0 : tokens_guard(tokens);
    for (size_t at = start; at < tokens->all.count; at = tokens_next_line(tokens, at)) {
        Str directive = tokens_directive(tokens, at);
        bool is_certain = finder->is_reached[index] && depth == 0 && !tokens->is_unclear;
        depth += str_starts(directive, STR("if")) - str_is(directive, "endif");
        if (!directive.len)
            search_line(finder, file, at, is_certain);
        else if (str_is(directive, "define"))
            add_definition(finder, file, at, is_certain);
        else if (str_is(directive, "undef") && name_at(finder, tokens, at + 2))
            VEC_PUSH(finder->survey->arena, &finder->undefined, name_at(finder, tokens, at + 2));
        else if (is_certain)
            mark_reached(finder, file, tokens_included(tokens, at));
    }
}

Clashes clashes_find(const Survey *survey, Words names) {
    Finder finder = {survey, names,
                     .is_reached = ARENA_ARRAY(survey->arena, bool, survey->files.count)};
    finder.is_reached[0] = true;
    for (size_t i = 0; i < survey->files.count; i++)
        search_file(&finder, i);
    VEC_EACH (clash, &finder.found)
        clash->is_certain &= !words_has(finder.undefined, clash->name);
    return finder.found;
}

// Compilers spell the folders of a header's path in their own ways.
static bool complains_of(Arena *arena, Str log, Loc loc, const char *complaint) {
    Str place = str_of(str_printf(arena, "%s:%d:", path_base(loc.file), loc.line));
    for (Str line; str_next_line(&log, &line);)
        if (str_has(line, place) && str_has(line, str_of(complaint)))
            return true;
    return false;
}

bool clash_applies(Arena *arena, const Clash *clash, const char *value, Str log) {
    bool is_number = !isalpha((unsigned char)*value) && *value != '_';
    Str rest = str_of(value), first = {0};
    str_next_word(&rest, &first);
    bool is_type = words_has_str(WHOLE_TYPES, first) || words_has_str(MODIFIERS, first);
    if ((clash->kind == CLASH_MACRO && strcmp(clash->definition, value) == 0) ||
        (clash->kind == CLASH_NAME && !is_number && !is_type) ||
        (clash->kind == CLASH_AFTER_WORD && !is_number))
        return false;
    return clash->is_certain ||
           complains_of(arena, log, clash->loc, clash->kind == CLASH_MACRO ? "redefin" : "error");
}

const char *clash_describe(const Clash *clash) {
    static const char *const descriptions[] = {[CLASH_TEMPLATE_PARAMETER] = "a template parameter",
                                               [CLASH_PARAMETER] = "a parameter",
                                               [CLASH_MACRO] = "a #define",
                                               [CLASH_NAME] = "a name",
                                               [CLASH_AFTER_WORD] = "a name"};
    return descriptions[clash->kind];
}
