#include "script/directives.h"

#include "script/block_comment.h"
#include "script/extra_directives.h"
#include "script/scan.h"

#include <ctype.h>
#include <limits.h>

// Directives of one kind that a trailing backslash has joined so far.
typedef struct Joined {
    Buf text;
    Keyword keyword;
    Loc loc;
    bool open;
} Joined;

typedef struct Reader {
    Arena *arena;
    Script *script;
    Diag *diag;
    Joined step, required, unsupported, xfail;
    VEC(Step) run_ifs;
    DriverBounds drivers;
    bool has_devices;
} Reader;

static bool unterminated(Reader *reader, const Joined *joined) {
    const char *keyword = keyword_text(joined->keyword).ptr;
    return diag_error(reader->diag, joined->loc,
                      "unterminated '%s' directive: it ends with '\\', and no '%s' line comes next",
                      keyword, keyword);
}

static void begin(Joined *joined, const Directive *directive) {
    if (joined->open)
        return;
    buf_set_len(&joined->text, 0);
    joined->keyword = directive->keyword;
    joined->loc = directive->loc;
}

// Removes a trailing backslash, which leaves the text open for the next line.
static bool stays_open(Joined *joined) {
    joined->open = str_ends(buf_str(&joined->text), STR("\\"));
    buf_set_len(&joined->text, joined->text.len - joined->open);
    return joined->open;
}

static Str take_while(Str *text, int (*accepts)(int)) {
    size_t end = 0;
    while (end < text->len && accepts((unsigned char)text->ptr[end]))
        end++;
    Str taken = str_slice(*text, 0, end);
    *text = str_from(*text, end);
    return taken;
}

// Takes what follows `%(line`: `)`, `+N)` or `-N)`.
static bool take_line_offset(Str *text, int64_t *offset) {
    *offset = 0;
    if (str_skip(text, STR(")")))
        return true;
    Str rest = str_trim_left(*text);
    bool back = str_skip(&rest, STR("-"));
    if (!back && !str_skip(&rest, STR("+")))
        return false;
    rest = str_trim_left(rest);
    if (!str_to_int(take_while(&rest, isdigit), offset) || *offset > INT_MAX ||
        !str_skip(&rest, STR(")")))
        return false;
    *offset = back ? -*offset : *offset;
    *text = rest;
    return true;
}

static void add_with_line_numbers(Buf *out, Str text, int line) {
    const Str opening = STR("%(line");
    for (size_t at; (at = str_find(text, opening)) != STR_NONE;) {
        buf_add(out, str_slice(text, 0, at));
        text = str_from(text, at + opening.len);
        int64_t offset = 0;
        if (take_line_offset(&text, &offset))
            buf_printf(out, "%lld", (long long)line + offset);
        else
            buf_add(out, opening);
    }
    buf_add(out, text);
}

static int is_definable(int byte) {
    return isalnum(byte) || byte == '-' || byte == '_' || byte == ':';
}

static bool is_substitution_name(Str name) {
    return str_skip(&name, STR("%{")) && name.len &&
           (isalpha((unsigned char)name.ptr[0]) || name.ptr[0] == '_') &&
           take_while(&name, is_definable).len && str_is(name, "}");
}

static bool split_definition(Reader *reader, Step *step) {
    Str name, value;
    if (!str_cut(step->text, '=', &name, &value))
        return diag_error(reader->diag, step->loc, "the substitution's definition has no '='");
    name = str_trim(name);
    if (!is_substitution_name(name)) {
        diag_report_error(reader->diag, step->loc, "the substitution name '%.*s' is malformed",
                          STR_ARG(name));
        diag_hint(reader->diag, "write %%{name}: a letter or '_', then letters, digits and '-_:'");
        return false;
    }
    step->name = str_dup(reader->arena, name);
    step->text = str_trim(value);
    return true;
}

static bool read_step(Reader *reader, const Directive *directive, StepKind kind) {
    Joined *joined = &reader->step;
    Str text = directive->text;
    if (joined->open && joined->keyword != directive->keyword)
        return unterminated(reader, joined);
    begin(joined, directive);
    if (joined->open && kind != STEP_RUN) {
        if (!text.len)
            return diag_error(reader->diag, directive->loc,
                              "the substitution's continuation is empty");
        buf_set_len(&joined->text, str_trim_right(buf_str(&joined->text)).len);
        buf_putc(&joined->text, ' ');
        text = str_trim_left(text);
    }
    add_with_line_numbers(&joined->text, text, directive->loc.line);
    if (stays_open(joined))
        return true;
    Step step = {kind, joined->loc, NULL,
                 str_copy(reader->arena, str_trim(buf_str(&joined->text)))};
    if (kind != STEP_RUN && !split_definition(reader, &step))
        return false;
    VEC_PUSH(reader->arena, &reader->script->steps, step);
    return true;
}

static void add_expressions(Arena *arena, Clauses *list, Clause clause) {
    for (Str rest = clause.text, part; rest.len;) {
        str_cut(rest, ',', &part, &rest);
        if (str_trim(part).len)
            VEC_PUSH(arena, list, (Clause){str_trim(part), clause.loc});
    }
}

static bool read_expressions(Reader *reader, const Directive *directive, Joined *joined,
                             Clauses *list) {
    begin(joined, directive);
    buf_add(&joined->text, str_trim_left(directive->text));
    if (!stays_open(joined))
        add_expressions(reader->arena, list,
                        (Clause){str_copy(reader->arena, buf_str(&joined->text)), joined->loc});
    return true;
}

static bool read_count(Str text, int least, int *count) {
    int64_t value = 0;
    if (!str_to_int(str_trim(text), &value) || value < least || value >= INT_MAX)
        return false;
    *count = (int)value;
    return true;
}

static bool read_retries(Reader *reader, const Directive *directive) {
    if (reader->script->retries >= 0)
        return diag_error(reader->diag, directive->loc, "more than one ALLOW_RETRIES: line");
    return read_count(directive->text, 0, &reader->script->retries) ||
           diag_error(reader->diag, directive->loc, "ALLOW_RETRIES: takes a count, not '%.*s'",
                      STR_ARG(str_trim(directive->text)));
}

static bool read_devices(Reader *reader, const Directive *directive) {
    if (reader->has_devices)
        return diag_error(reader->diag, directive->loc, "more than one DEVICES: line");
    reader->has_devices = true;
    reader->script->devices = 0;
    Str text = str_trim(directive->text);
    return str_is(text, "all") || read_count(text, 1, &reader->script->devices) ||
           diag_error(reader->diag, directive->loc,
                      "DEVICES: takes a count from 1, or 'all', not '%.*s'", STR_ARG(text));
}

static bool read_run_if(Reader *reader, Directive directive) {
    Buf text = {0};
    add_with_line_numbers(&text, directive.text, directive.loc.line);
    directive.text = buf_finish(&text, reader->arena);
    Step step;
    if (!run_if_parse(reader->arena, &directive, &step, reader->diag))
        return false;
    VEC_PUSH(reader->arena, &reader->run_ifs, step);
    return true;
}

static bool read_directive(Reader *reader, const Directive *directive) {
    Script *script = reader->script;
    switch (directive->keyword) {
    case KEYWORD_RUN:
        return read_step(reader, directive, STEP_RUN);
    case KEYWORD_DEFINE:
        return read_step(reader, directive, STEP_DEFINE);
    case KEYWORD_REDEFINE:
        return read_step(reader, directive, STEP_REDEFINE);
    case KEYWORD_REQUIRES:
        return read_expressions(reader, directive, &reader->required, &script->required);
    case KEYWORD_UNSUPPORTED:
        return read_expressions(reader, directive, &reader->unsupported, &script->unsupported);
    case KEYWORD_XFAIL:
        return read_expressions(reader, directive, &reader->xfail, &script->xfail);
    case KEYWORD_ALLOW_RETRIES:
        return read_retries(reader, directive);
    case KEYWORD_DEVICES:
        return read_devices(reader, directive);
    case KEYWORD_EXCLUSIVE:
        script->exclusive = true;
        return true;
    case KEYWORD_RUN_IF:
        return read_run_if(reader, *directive);
    case KEYWORD_INTEL_DRIVER:
    case KEYWORD_L0_DRIVER:
    case KEYWORD_WINDOWS_DRIVER:
    case KEYWORD_CPU_DRIVER:
        return driver_rules_add(reader->arena, directive, &reader->drivers, script, reader->diag);
    default:
        return true;
    }
}

static bool read_file(Reader *reader, Scanner scanner) {
    bool ok = true;
    for (Directive directive; ok && scanner_next(&scanner, &directive);) {
        if (directive.keyword != KEYWORD_END && str_has(directive.text, STR("\0")))
            ok = diag_error(reader->diag, directive.loc, "the '%s' line holds a NUL byte",
                            keyword_text(directive.keyword).ptr);
        ok = ok && read_directive(reader, &directive);
    }
    Joined *all[] = {&reader->step, &reader->required, &reader->unsupported, &reader->xfail};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        ok = ok && (!all[i]->open || unterminated(reader, all[i]));
        buf_release(&all[i]->text);
    }
    VEC_APPEND(reader->arena, &reader->script->steps, &reader->run_ifs);
    driver_rules_finish(reader->arena, &reader->drivers, reader->script);
    return ok;
}

static bool has_command(const Script *script) {
    VEC_EACH (step, &script->steps)
        if (step->kind == STEP_RUN)
            return true;
    return false;
}

static bool requires_any(const Script *script, Words features) {
    VEC_EACH (clause, &script->required)
        VEC_EACH (feature, &features)
            if (str_has(clause->text, str_of(*feature)))
                return true;
    return false;
}

static void inherit(Arena *arena, Clauses *list, Clauses inherited) {
    VEC_EACH (clause, &inherited)
        add_expressions(arena, list, *clause);
}

static void add_commands(Arena *arena, Script *script, Clauses commands) {
    VEC_EACH (command, &commands)
        VEC_PUSH(arena, &script->steps, (Step){STEP_RUN, command->loc, NULL, command->text});
}

// Without a byte-order mark, UTF-16 shows in the NUL beside each ASCII character.
static bool is_utf16(Str text) {
    enum { LOOKED_AT = 16 };
    bool little = text.len >= LOOKED_AT, big = little;
    for (size_t i = 0; i < LOOKED_AT && (little || big); i++) {
        unsigned char byte = (unsigned char)text.ptr[i];
        bool is_ascii = isprint(byte) || isspace(byte);
        little &= i % 2 ? !byte : is_ascii;
        big &= i % 2 ? is_ascii : !byte;
    }
    return little || big || str_has(text, STR("R\0U\0N\0:"));
}

// Refuses a CHECK-NOT that can never fail. A suite with no back end keeps lit's verdict instead.
static bool check_comments(const char *file, Str text, const Config *config, Diag *diag) {
    int line = config->suite && config->suite->backends.count ? block_comment_closed_not(text) : 0;
    if (!line)
        return true;
    diag_report_error(diag, (Loc){file, line},
                      "FileCheck takes '*/' as part of this pattern, so the check cannot fail");
    diag_hint(diag, "close the comment on the next line");
    return false;
}

static bool refuse_utf16(const char *file, Diag *diag) {
    diag_report_error(diag, (Loc){file, 1}, "the file is in UTF-16, and gpulit reads UTF-8");
    diag_hint(diag, "save it as UTF-8; it has no byte-order mark, so give iconv `-f UTF-16LE` "
                    "or `-f UTF-16BE`");
    return false;
}

bool script_parse(Arena *arena, const char *file, Str text, const Config *config, Script *script,
                  Diag *diag) {
    *script = (Script){.retries = -1, .devices = 1};
    inherit(arena, &script->required, config->required);
    inherit(arena, &script->unsupported, config->unsupported);
    inherit(arena, &script->xfail, config->xfail);
    Reader reader = {.arena = arena, .script = script, .diag = diag};
    if (!read_file(&reader, scanner_start(file, text, config)) ||
        !check_comments(file, text, config, diag))
        return false;
    if (!reader.has_devices && requires_any(script, config->all_twins_features))
        script->devices = 0;
    Script own = *script;
    script->steps.count = script->steps.capacity = 0;
    add_commands(arena, script, config->preamble);
    if (script->steps.count)
        VEC_APPEND(arena, &script->steps, &own.steps);
    else
        script->steps = own.steps;
    if (!has_command(&own) && is_utf16(text))
        return refuse_utf16(file, diag);
    if (!has_command(&own))
        add_commands(arena, script, config->run);
    if (has_command(script))
        return true;
    diag_report_error(diag, (Loc){file, 0}, "Test has no 'RUN:' line");
    diag_hint(diag, "add one, or name the file under `excludes:` in lit.yml if it is no test");
    return false;
}

bool script_same_directives(const Config *config, Str one, Str other) {
    Scanner first = scanner_start("", one, config), second = scanner_start("", other, config);
    Directive left, right;
    while (scanner_next(&first, &left))
        if (!scanner_next(&second, &right) || left.keyword != right.keyword ||
            !str_eq(left.text, right.text))
            return false;
    return !scanner_next(&second, &right);
}
