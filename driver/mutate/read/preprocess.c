#include "mutate/read/preprocess.h"

#include "base/path.h"
#include "mutate/read/branches.h"

enum { MOST_INCLUDES = 2000, MOST_INCLUDE_DEPTH = 40, MOST_LEXEMES = 1 << 20 };

// An #if that has not ended.
typedef struct Conditional {
    Taken outer;    // for the code around it
    Taken now;      // for this branch
    Taken earlier;  // for any branch before this one
    bool is_unread; // this branch may be taken, but cannot be kept beside an earlier one
    long nesting;   // of brackets at the #if
} Conditional;

typedef struct Preprocessor {
    Arena *arena;
    const SourceFiles *files;
    Definitions definitions;
    BranchFacts facts;
    VEC(Conditional) open;
    Lexemes waiting; // code whose macros have not been replaced yet
    Str previous;    // the last lexeme of code
    long nesting;
    bool doubts_next;
    bool *is_once; // for each file: it has been read, and says `#pragma once`
    size_t includes, depth, read;
    Preprocessed result;
} Preprocessor;

SourceFiles preprocess_files(Arena *arena, const Dialect *dialect, const char *path, Str text,
                             const Includes *includes) {
    SourceFiles files = {dialect, text};
    VEC_PUSH(arena, &files.all, (SourceFile){path, lexemes_read(arena, text, ORIGIN_CODE)});
    for (size_t at = 0; includes && at < includes->headers.count; at++) {
        const Header *header = &includes->headers.items[at];
        VEC_PUSH(arena, &files.all,
                 (SourceFile){path_clean(arena, header->path),
                              lexemes_read(arena, header->text, ORIGIN_ELSEWHERE)});
    }
    return files;
}

static Lexemes slice(const Lexemes *lexemes, size_t from, size_t to) {
    return from < to ? (Lexemes){lexemes->items + from, to - from} : (Lexemes){0};
}

static Taken state(const Preprocessor *pp) {
    return pp->open.count ? VEC_LAST(&pp->open)->now : TAKEN_ALWAYS;
}

static void flush(Preprocessor *pp) {
    definitions_expand(&pp->definitions, pp->waiting, &pp->result.lexemes);
    pp->waiting.count = 0;
}

static void note_unread(Preprocessor *pp, Lexemes code, const StrList *but) {
    VEC_EACH (lexeme, &code) {
        bool counts = lexeme->kind == TOKEN_WORD;
        VEC_EACH (name, but)
            counts &= !str_eq(*name, lexeme->text);
        if (counts)
            map_put(pp->arena, &pp->result.unread_names, lexeme->text, lexeme);
    }
}

// Whether it stands for a number or a type, so that its exact body changes no flow of values.
static bool is_inert(const Preprocessor *pp, const Definition *definition) {
    VEC_EACH (lexeme, &definition->body)
        if (lexeme->kind == TOKEN_WORD && !dialect_base_type(lexeme->text) &&
            !dialect_is_qualifier(pp->files->dialect, lexeme->text))
            return false;
    return true;
}

static void define(Preprocessor *pp, Lexemes line) {
    Str name = lexemes_at(&line, 0)->text;
    Definition *kept = ARENA_NEW(pp->arena, Definition);
    Definition *rival = definitions_find(&pp->definitions, name);
    *kept = definition_read(pp->arena, line);
    if (state(pp) == TAKEN_MAYBE) {
        bool is_doubtful = !is_inert(pp, kept) || (rival && !is_inert(pp, rival));
        if (rival) {
            const Definition *dropped = rival->body.count >= kept->body.count ? kept : rival;
            note_unread(pp, dropped->body, &dropped->parameters);
            kept = dropped == kept ? rival : kept;
        }
        kept->is_uncertain = true;
        kept->is_doubtful = is_doubtful;
    }
    map_put(pp->arena, &pp->definitions.by_name, name, kept);
}

static void undefine(Preprocessor *pp, Str name) {
    Definition *definition = definitions_find(&pp->definitions, name);
    if (definition && state(pp) == TAKEN_MAYBE)
        definition->is_uncertain = true;
    else if (definition)
        definition->is_removed = true;
}

static void read_file(Preprocessor *pp, size_t file);

// The folders that are searched are not known here, so every header with that ending is read.
static void include(Preprocessor *pp, Str name, bool is_quoted) {
    Str ending = str_of(path_clean(pp->arena, str_dup(pp->arena, name)));
    while (str_skip(&ending, STR("../")))
        continue;
    bool is_found = false;
    for (size_t file = 1; file < pp->files->all.count; file++) {
        Str path = str_of(pp->files->all.items[file].path);
        if (!str_ends(path, ending) ||
            (path.len > ending.len && path.ptr[path.len - ending.len - 1] != '/'))
            continue;
        is_found = true;
        if (!pp->is_once[file])
            read_file(pp, file);
    }
    pp->facts.misses_header |= is_quoted && !is_found;
}

static void read_include(Preprocessor *pp, Lexemes line) {
    Str first = lexemes_at(&line, 0)->text, last = lexemes_at(&line, line.count - 1)->text;
    if (line.count == 1 && line.items[0].kind == TOKEN_LITERAL)
        include(pp, str_slice(first, 1, first.len - 1), true);
    else if (str_is(first, "<") && str_is(last, ">"))
        include(pp, (Str){first.ptr + 1, (size_t)(last.ptr - first.ptr) - 1}, false);
    else
        pp->facts.misses_header = true;
}

// `line` starts with the directive's name. `#ifndef X` before `#define X` is an include guard or
// a default, whatever X looks like.
static Taken decide(Preprocessor *pp, Lexemes line, Lexemes rest) {
    Str directive = lexemes_at(&line, 0)->text, name = lexemes_at(&line, 1)->text;
    if (str_is(directive, "else"))
        return TAKEN_ALWAYS;
    if (!str_ends(directive, STR("def")))
        return branches_decide(&pp->facts, slice(&line, 1, line.count));
    Taken defined = branches_defined(&pp->facts, name);
    if (!str_ends(directive, STR("ndef")))
        return defined;
    if (defined != TAKEN_MAYBE)
        return defined == TAKEN_NEVER ? TAKEN_ALWAYS : TAKEN_NEVER;
    bool is_guard = lexemes_is(&rest, 1, "define") && str_eq(lexemes_at(&rest, 2)->text, name);
    if (is_guard)
        return definitions_find(&pp->definitions, name) ? TAKEN_NEVER : TAKEN_ALWAYS;
    return TAKEN_MAYBE;
}

static void start_branch(Preprocessor *pp, Lexemes line, Lexemes rest) {
    Conditional *open = VEC_LAST(&pp->open);
    bool is_possible = open->outer != TAKEN_NEVER && open->earlier != TAKEN_ALWAYS;
    Taken own = is_possible ? decide(pp, line, rest) : TAKEN_NEVER;
    bool is_sure = open->outer == TAKEN_ALWAYS && open->earlier == TAKEN_NEVER;
    bool has_rival = open->earlier == TAKEN_MAYBE && own != TAKEN_NEVER;
    open->now = own == TAKEN_ALWAYS && !is_sure ? TAKEN_MAYBE : own;
    // Two branches that each open a block, as with two heads for one loop, cannot both be kept.
    open->is_unread = has_rival && open->nesting != pp->nesting;
    if (open->is_unread) {
        open->now = TAKEN_NEVER;
        flush(pp);
        if (pp->result.lexemes.count)
            VEC_LAST(&pp->result.lexemes)->is_doubtful = true;
    }
    if (own != TAKEN_NEVER)
        open->earlier = own;
    // In `if (x)` before the #if, only the first branch would seem to depend on x.
    if (own == TAKEN_MAYBE && pp->previous.len && !names_have("; { }", pp->previous))
        pp->doubts_next = true;
}

static void read_directive(Preprocessor *pp, size_t file, Lexemes line, Lexemes rest) {
    Str name = lexemes_at(&line, 0)->text;
    Lexemes operands = slice(&line, 1, line.count);
    if (names_have("if ifdef ifndef", name))
        VEC_PUSH(pp->arena, &pp->open, (Conditional){state(pp), .nesting = pp->nesting});
    if (pp->open.count && names_have("if ifdef ifndef elif elifdef elifndef else", name))
        start_branch(pp, line, rest);
    else if (pp->open.count && str_is(name, "endif"))
        pp->open.count--;
    if (state(pp) == TAKEN_NEVER || !operands.count)
        return;
    if (names_have("define undef include", name))
        flush(pp);
    if (str_is(name, "define"))
        define(pp, operands);
    else if (str_is(name, "undef"))
        undefine(pp, operands.items[0].text);
    else if (str_is(name, "include"))
        read_include(pp, operands);
    else if (str_is(name, "pragma") && lexemes_is(&operands, 0, "once"))
        pp->is_once[file] = true;
}

static void read_code(Preprocessor *pp, Lexemes line) {
    if (state(pp) == TAKEN_NEVER) {
        if (VEC_LAST(&pp->open)->is_unread)
            note_unread(pp, line, &(StrList){0});
        return;
    }
    VEC_EACH (lexeme, &line) {
        VEC_PUSH(pp->arena, &pp->waiting, *lexeme);
        VEC_LAST(&pp->waiting)->is_doubtful = pp->doubts_next;
        pp->doubts_next = false;
        pp->nesting += lexeme_nesting(lexeme);
        pp->previous = lexeme->text;
    }
}

static void read_file(Preprocessor *pp, size_t file) {
    const Lexemes *lexemes = &pp->files->all.items[file].lexemes;
    pp->read += lexemes->count;
    if (++pp->includes > MOST_INCLUDES || pp->depth >= MOST_INCLUDE_DEPTH ||
        pp->read > MOST_LEXEMES) {
        pp->result.is_incomplete = true;
        return;
    }
    pp->depth++;
    for (size_t at = 0, end; at < lexemes->count; at = end) {
        for (end = at + 1; !lexemes_at(lexemes, end)->starts_line;)
            end++;
        if (lexemes_is(lexemes, at, "#"))
            read_directive(pp, file, slice(lexemes, at + 1, end),
                           slice(lexemes, end, lexemes->count));
        else
            read_code(pp, slice(lexemes, at, end));
    }
    pp->depth--;
}

static void define_as(Preprocessor *pp, Str name, Str value) {
    Str line = str_of(str_printf(pp->arena, "%.*s %.*s", STR_ARG(name), STR_ARG(value)));
    define(pp, lexemes_read(pp->arena, line, ORIGIN_ELSEWHERE));
}

// The value of the option at `*at` if it has that name, as in `-DX`, `-D X` or `--name=X`.
static Str take_option(Words options, size_t *at, const char *name) {
    Str word = str_of(options.items[*at]);
    if (!str_skip(&word, str_of(name)))
        return STR("");
    str_skip(&word, STR("="));
    return word.len || *at + 1 == options.count ? word : str_of(options.items[++*at]);
}

static void read_options(Preprocessor *pp, const KernelBuild *build) {
    StrList forced = {0};
    for (size_t at = 0; at < build->options.count; at++) {
        Str given, name, value;
        if ((given = take_option(build->options, &at, "-D")).len ||
            (given = take_option(build->options, &at, "--define-macro")).len) {
            bool has_value = str_cut(given, '=', &name, &value);
            define_as(pp, name, has_value ? value : STR("1"));
        } else if ((given = take_option(build->options, &at, "-U")).len) {
            undefine(pp, given);
        } else if ((given = take_option(build->options, &at, "-include")).len ||
                   (given = take_option(build->options, &at, "--pre-include")).len) {
            VEC_PUSH(pp->arena, &forced, given);
        }
    }
    VEC_EACH (macro, &build->macros)
        define_as(pp, str_of(macro->name), str_of(macro->text));
    VEC_EACH (name, &forced)
        include(pp, *name, true);
}

Preprocessed preprocess(Arena *arena, const SourceFiles *files, const KernelBuild *build) {
    Preprocessor pp = {arena, files, .definitions = {arena},
                       .is_once = ARENA_ARRAY(arena, bool, files->all.count)};
    pp.facts = (BranchFacts){&pp.definitions, files->dialect};
    read_options(&pp, build);
    read_file(&pp, 0);
    flush(&pp);
    lexemes_pair(arena, &pp.result.lexemes);
    pp.result.is_incomplete |= pp.definitions.is_overwhelmed;
    return pp.result;
}
