#include "launch/directives/directives.h"

#include "launch/directives/declarations.h"
#include "launch/directives/functions.h"
#include "launch/directives/loops.h"
#include "launch/directives/slips.h"
#include "launch/directives/soundness.h"
#include "launch/directives/steps.h"
#include "launch/directives/types.h"
#include "launch/stages.h"

static bool is_first(Reader *reader, Clause earlier, const char *keyword) {
    return !earlier.text.len ||
           refuse(reader, "a script has one %s, and it is on line %d", keyword, earlier.loc.line);
}

// Takes the quoted paths that come next.
static Clauses take_paths(Arena *arena, Scanner *scanner) {
    Clauses paths = {0};
    while (reader_unquote(scanner_peek(scanner)).len) {
        Str path = str_copy(arena, reader_unquote(scanner_take(scanner)));
        VEC_PUSH(arena, &paths, (Clause){path, scanner->loc});
        scanner_accept(scanner, ",");
    }
    return paths;
}

static bool read_source(Reader *reader) {
    Clauses paths = take_paths(reader->arena, reader->scanner);
    if (!paths.count) {
        (void)refuse(reader, "SOURCE: takes a file's path in double quotes");
        diag_hint(reader->scanner->diag, "if this line is only a remark, write 'Source:'");
        return false;
    }
    if (!is_first(reader, reader->script->source_name, "SOURCE:"))
        return false;
    reader->script->source_name = paths.items[--paths.count];
    reader->script->earlier_sources = paths;
    return true;
}

// A compiler's name is a key of lit.yml, and may have hyphens.
static bool read_compiler(Reader *reader) {
    Scanner *scanner = reader->scanner;
    Str name, more;
    if (!str_next_word(&scanner->rest, &name) || str_next_word(&scanner->rest, &more)) {
        (void)refuse(reader, "COMPILER: takes one name; options go after %%{launch}");
        diag_hint(scanner->diag, "if this line is only a remark, write 'Compiler:'");
        return false;
    }
    if (!is_first(reader, reader->script->compiler, "COMPILER:"))
        return false;
    reader->script->compiler = (Clause){str_copy(reader->arena, name), scanner->loc};
    return true;
}

static bool read_let(Reader *reader) {
    return functions_come_next(reader) ? functions_read(reader) : declarations_read_let(reader);
}

// Tries to read a LET as a function or a number. False, with nothing declared or reported, if it
// has to wait until the buffers are known.
static bool try_early_let(Reader *reader) {
    Diag *heard = reader->scanner->diag, unheard = {0};
    reader->scanner->diag = &unheard;
    bool read = functions_come_next(reader) ? functions_read(reader) : loops_read_number(reader);
    reader->scanner->diag = heard;
    diag_release(&unheard);
    return read;
}

// Loops and structs apply to the whole script wherever they are written, so they are read first.
typedef enum Pass { PASS_LOOPS, PASS_STRUCTS, PASS_STEPS } Pass;

static const struct {
    Pass pass;
    bool (*read)(Reader *);
} grammars[KEYWORD_COUNT] = {
    [KEYWORD_SOURCE] = {PASS_LOOPS, read_source},
    [KEYWORD_COMPILER] = {PASS_LOOPS, read_compiler},
    [KEYWORD_FOR] = {PASS_LOOPS, loops_read_for},
    [KEYWORD_EACH] = {PASS_LOOPS, loops_read_each},
    [KEYWORD_STRUCT] = {PASS_STRUCTS, types_read_struct},
    [KEYWORD_BUFFER] = {PASS_STEPS, declarations_read_buffer},
    [KEYWORD_LET] = {PASS_STEPS, read_let},
    [KEYWORD_SYMBOL] = {PASS_STEPS, declarations_read_symbol},
    [KEYWORD_IMAGE] = {PASS_STEPS, declarations_read_image},
    [KEYWORD_SAMPLER] = {PASS_STEPS, declarations_read_sampler},
    [KEYWORD_TENSORMAP] = {PASS_STEPS, declarations_read_tensor_map},
    [KEYWORD_LAUNCH] = {PASS_STEPS, steps_read_launch},
    [KEYWORD_EXPECT] = {PASS_STEPS, steps_read_expect},
    [KEYWORD_ASSERT] = {PASS_STEPS, steps_read_assert},
};

static void start_line(Reader *reader, const DirectiveLine *line) {
    reader->scanner->rest = line->body.text;
    reader->scanner->loc = line->body.loc;
    reader->seen = (Formulas){0};
    reader->named = (Places){0};
}

static bool read_line(Reader *reader, const DirectiveLine *line) {
    start_line(reader, line);
    return grammars[line->keyword].read(reader) && reader_end(reader);
}

// Tries the line with a copy of the reader, so that nothing stays declared.
static bool accepts(void *context, Keyword keyword, Str body) {
    Arena arena = {0};
    Diag unheard = {0};
    Reader copy = *(const Reader *)context;
    LaunchScript script = *copy.script;
    copy.arena = copy.formulas.arena = &arena;
    copy.scanner = &copy.formulas.scanner;
    copy.scanner->diag = &unheard;
    copy.script = &script;
    copy.is_trial = true;
    script.source_name = script.compiler = (Clause){0};
    bool accepted = read_line(&copy, &(DirectiveLine){keyword, {body}});
    diag_release(&unheard);
    arena_release(&arena);
    return accepted;
}

static bool starts_value(void *context, Str token) {
    const Reader *reader = context;
    return formula_can_start(&reader->formulas, token) || map_get(&reader->functions, token) ||
           str_is(token, "sizeof");
}

static bool is_buffer(void *context, Str name) {
    return map_get(&((const Reader *)context)->formulas.buffers, name);
}

enum { MOST_MISTAKES = 10 };

// A LET may be a number that loops and structs use, and may itself use any loop. So it is tried in
// each pass, and is a step of the script only if it fails as a number.
static int read_pass(Reader *reader, Pass pass, DirectiveLines lines, bool *done, int mistakes) {
    const Grammar grammar = {reader, accepts, starts_value, is_buffer};
    for (size_t i = 0; i < lines.count && mistakes < MOST_MISTAKES; i++) {
        const DirectiveLine *line = &lines.items[i];
        if (done[i]) {
            // Its wrapped tail may name buffers, which are known only now.
            mistakes +=
                pass == PASS_STEPS && !slips_check_tail(line, &grammar, reader->scanner->diag);
        } else if (line->keyword == KEYWORD_LET && pass != PASS_STEPS) {
            Diag tail = {0};
            bool is_whole = slips_check_tail(line, &grammar, &tail);
            diag_release(&tail);
            start_line(reader, line);
            done[i] = is_whole && try_early_let(reader);
        } else if (grammars[line->keyword].pass == pass) {
            mistakes += !slips_check_tail(line, &grammar, reader->scanner->diag);
            mistakes += !read_line(reader, line);
        }
    }
    return mistakes;
}

static bool read_directives(Arena *arena, LaunchScript *script, Diag *diag) {
    Reader reader = {arena,
                     {arena, {.diag = diag}, .extension = functions_parse},
                     &reader.formulas.scanner,
                     script};
    DirectiveLines lines = {0};
    if (!lines_find_directives(arena, script->path, script->source, &lines, diag))
        return false;
    bool *done = ARENA_ARRAY(arena, bool, lines.count);
    int mistakes = 0;
    for (Pass pass = PASS_LOOPS; pass <= PASS_STEPS; pass++)
        mistakes = read_pass(&reader, pass, lines, done, mistakes);
    mistakes += !slips_check_file(script->path, script->source, script->source_name.text.len > 0,
                                  &(Grammar){&reader, accepts, starts_value, is_buffer}, diag);
    VEC_PUSH(arena, &script->sections, reader.section);
    if (mistakes || !soundness_examine(arena, script, script->sections.items, diag))
        return false;
    stages_assign(arena, script->sections.items);
    return true;
}

const ScriptFormat directives_format = {.name = "script", .read = read_directives};

// Finds the directives without reporting errors, if the text has one of these words. For callers
// that need only paths.
static DirectiveLines find_quietly(Arena *arena, const char *path, Str text, Words any_of) {
    DirectiveLines lines = {0};
    Diag unheard = {0};
    if (words_occur_in(any_of, text))
        lines_find_directives(arena, path, text, &lines, &unheard);
    diag_release(&unheard);
    return lines;
}

Clause directives_source_name(Arena *arena, const char *path, Str text) {
    DirectiveLines lines = find_quietly(arena, path, text, WORDS("SOURCE:"));
    VEC_EACH (line, &lines) {
        if (line->keyword != KEYWORD_SOURCE)
            continue;
        Clauses paths = take_paths(arena, &(Scanner){line->body.text, line->body.loc});
        return paths.count ? *VEC_LAST(&paths) : (Clause){0};
    }
    return (Clause){0};
}

Clauses directives_file_names(Arena *arena, const char *path, Str text) {
    DirectiveLines lines = find_quietly(arena, path, text, WORDS("file", "SOURCE:"));
    Clauses names = {0};
    VEC_EACH (line, &lines) {
        Scanner scanner = {line->body.text, line->body.loc};
        Clauses paths =
            line->keyword == KEYWORD_SOURCE ? take_paths(arena, &scanner) : (Clauses){0};
        paths.count -= paths.count > 0;
        while (scanner_peek(&scanner).len) {
            if (!reader_accept_call(&scanner, "file"))
                scanner_take(&scanner);
            else
                VEC_PUSH(
                    arena, &paths,
                    (Clause){str_copy(arena, reader_unquote(scanner_peek(&scanner))), scanner.loc});
        }
        VEC_APPEND(arena, &names, &paths);
    }
    return names;
}
