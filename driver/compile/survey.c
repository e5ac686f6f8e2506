#include "compile/survey.h"

#include <ctype.h>

static void add_words(Survey *survey, const Tokens *tokens) {
    survey->is_partial |= tokens->is_unclear;
    for (size_t at = 0; at < tokens->all.count; at++) {
        const Token *token = &tokens->all.items[at], *next = tokens_at(tokens, at + 1);
        if (token->kind == TOKEN_WORD || token->kind == TOKEN_NUMBER)
            map_put(survey->arena, &survey->words, token->text, survey->arena);
        survey->pastes |= token->kind == TOKEN_MARK && !next->is_spaced &&
                          ((str_is(token->text, "#") && str_is(next->text, "#")) ||
                           (str_is(token->text, "%") && str_is(next->text, ":")));
    }
}

// An option is not lexed as C: it may have `//` in a path, and -DN=M uses both N and M.
void survey_add_text(Survey *survey, Str text) {
    survey->pastes |= str_has(text, STR("##"));
    while (text.len) {
        if (!str_skip(&text, STR("-D")))
            str_skip(&text, STR("-U"));
        size_t len = 0;
        while (len < text.len && (isalnum((unsigned char)text.ptr[len]) || text.ptr[len] == '_'))
            len++;
        if (len)
            map_put(survey->arena, &survey->words, str_slice(text, 0, len), survey->arena);
        text = str_from(text, len ? len : 1);
    }
}

static void add_file(Survey *survey, const char *path, Str text) {
    SurveyedFile file = {path, tokens_read(survey->arena, text)};
    VEC_PUSH(survey->arena, &survey->files, file);
    add_words(survey, &file.tokens);
}

Survey survey_make(Arena *arena, const Task *task, const KernelBuild *build) {
    Includes includes = includes_trace(arena, task, build, (Words){0});
    Survey survey = {arena, .is_partial = includes.obstacle != NULL, .inputs = includes.inputs};
    add_file(&survey, build->path, build->source);
    VEC_EACH (header, &includes.headers)
        add_file(&survey, header->path, header->text);
    VEC_EACH (name, &includes.names)
        survey.has_other_headers |= !name->is_users;
    VEC_EACH (option, &build->options)
        survey_add_text(&survey, str_of(*option));
    VEC_EACH (macro, &build->macros)
        survey_add_text(&survey, str_of(macro->text));
    return survey;
}

// A macro may stand for any digits, as __LINE__ and a FOR's name do.
static bool is_piece(const Survey *survey, Str piece) {
    size_t digits = 0;
    while (digits < piece.len && isdigit((unsigned char)piece.ptr[digits]))
        digits++;
    return digits == piece.len || map_get(&survey->words, piece);
}

static bool can_be_pasted(const Survey *survey, Str word) {
    bool *reached = ARENA_ARRAY(survey->arena, bool, word.len + 1);
    reached[0] = true;
    for (size_t from = 0; from < word.len; from++)
        for (size_t to = from + 1; reached[from] && to <= word.len; to++)
            reached[to] |= is_piece(survey, str_slice(word, from, to));
    return reached[word.len];
}

// A header that is not the user's may have a macro that pastes its arguments.
bool survey_may_have(const Survey *survey, const char *word) {
    return survey->is_partial || map_get(&survey->words, str_of(word)) ||
           ((survey->pastes || survey->has_other_headers) && can_be_pasted(survey, str_of(word)));
}

bool survey_may_use_lines(const Survey *survey) {
    Words names = WORDS("__LINE__", "__builtin_LINE", "__builtin_COLUMN", "source_location",
                        "__builtin_source_location");
    VEC_EACH (name, &names)
        if (survey_may_have(survey, *name))
            return true;
    VEC_EACH (word, &survey->words.entries)
        if (words_occur_in(WORDS("assert", "ASSERT"), word->key) &&
            !str_ends(word->key, STR("tatic_assert")))
            return true;
    return false;
}
