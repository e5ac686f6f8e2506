#include "cli/args.h"

#include "base/bounds.h"
#include "cli/commands.h"
#include "os/file.h"

#include <limits.h>

// One spelling of an option.
typedef struct Spelling {
    const char *name;
    const Arg *arg;
    void *target;
} Spelling;

typedef struct Parser {
    Arena *arena;
    VEC(Spelling) spellings;
    Words rest;
    bool help;
    Diag diag;
} Parser;

static const Arg help_arg = {"-h --help", ARG_FLAG, offsetof(Parser, help)};

static bool takes_value(const Arg *arg) {
    if (arg->kind == ARG_CALL)
        return arg->meta != NULL;
    return arg->kind != ARG_FLAG && arg->kind != ARG_CLEAR && arg->kind != ARG_CALL_OR_BARE;
}

static bool store_int(Parser *parser, const char *name, const char *value, int least, int *field) {
    int64_t number;
    if (!str_to_int(str_of(value), &number) || number < least || number > INT_MAX)
        return diag_error(&parser->diag, NOWHERE, "%s needs a whole number from %d up, not '%s'",
                          name, least, value);
    *field = (int)number;
    return true;
}

static bool store_choice(Parser *parser, Spelling option, const char *value, int *field) {
    Words choices = words_split(parser->arena, str_of(option.arg->meta), "|");
    for (size_t i = 0; i < choices.count; i++) {
        if (str_is(str_of(value), choices.items[i])) {
            *field = (int)i;
            return true;
        }
    }
    return diag_error(&parser->diag, NOWHERE, "%s takes one of %s, not '%s'", option.name,
                      words_join(parser->arena, choices, ", "), value);
}

static bool store(Parser *parser, Spelling option, const char *value) {
    void *field = (char *)option.target + option.arg->offset;
    switch (option.arg->kind) {
    case ARG_FLAG:
    case ARG_CLEAR:
        *(bool *)field = option.arg->kind == ARG_FLAG;
        return true;
    case ARG_TEXT:
        *(const char **)field = value;
        return true;
    case ARG_LIST:
        VEC_PUSH(parser->arena, (Words *)field, value);
        return true;
    case ARG_COUNT:
    case ARG_NUMBER:
        return store_int(parser, option.name, value, option.arg->kind == ARG_COUNT, field);
    case ARG_SECONDS:
        if (str_to_real(str_of(value), field) && *(double *)field >= 0)
            return true;
        return diag_error(&parser->diag, NOWHERE, "%s needs a number of seconds, not '%s'",
                          option.name, value);
    case ARG_CHOICE:
        return store_choice(parser, option, value, field);
    case ARG_CALL:
    case ARG_CALL_OR_BARE:
        return option.arg->apply(option.target, value, &parser->diag);
    }
    BUG("unknown kind of option");
}

static bool add_option(Parser *parser, const Arg *arg, void *target) {
    Words names = words_split(parser->arena, str_of(arg->names), " ");
    VEC_EACH (name, &names)
        VEC_PUSH(parser->arena, &parser->spellings, (Spelling){*name, arg, target});
    const char *value = arg->variable ? getenv(arg->variable) : NULL;
    return !value || !*value || store(parser, (Spelling){arg->variable, arg, target}, value);
}

// Finds the option whose name is `typed`, or whose long name starts with it. NULL after an error.
static const Spelling *find_option(Parser *parser, Str typed) {
    Words all = {0}, begun = {0};
    const Spelling *found = NULL;
    VEC_EACH (spelling, &parser->spellings) {
        if (str_is(typed, spelling->name))
            return spelling;
        VEC_PUSH(parser->arena, &all, spelling->name);
        if (typed.len > 2 && str_starts(str_of(spelling->name), typed) &&
            (!found || found->arg != spelling->arg)) {
            VEC_PUSH(parser->arena, &begun, spelling->name);
            found = spelling;
        }
    }
    if (begun.count == 1)
        return found;
    diag_report_error(&parser->diag, NOWHERE, "%s option '%.*s'",
                      begun.count ? "ambiguous" : "unknown", STR_ARG(typed));
    const char *nearest = typed.len > 2 ? words_nearest(all, typed) : NULL;
    if (begun.count)
        diag_hint(&parser->diag, "it could be %s", words_join(parser->arena, begun, ", "));
    else if (nearest)
        diag_hint(&parser->diag, "did you mean '%s'?", nearest);
    return NULL;
}

static const char *next_word(Parser *parser) {
    const char *word = parser->rest.count ? parser->rest.items[0] : NULL;
    parser->rest = words_from(parser->rest, 1);
    return word;
}

// `value` is what was attached to the option, or NULL.
static bool apply_option(Parser *parser, const Spelling *option, const char *value) {
    if (!takes_value(option->arg) && option->arg->kind != ARG_CALL_OR_BARE && value)
        return diag_error(&parser->diag, NOWHERE, "%s takes no value", option->name);
    if (takes_value(option->arg) && !value && !(value = next_word(parser)))
        return diag_error(&parser->diag, NOWHERE, "%s needs a value, %s", option->name,
                          option->arg->meta);
    return store(parser, *option, value);
}

static bool parse_long(Parser *parser, const char *word) {
    Str name, value;
    bool attached = str_cut(str_of(word), '=', &name, &value);
    const Spelling *option = find_option(parser, name);
    return option && apply_option(parser, option, attached ? value.ptr : NULL);
}

static bool parse_short(Parser *parser, const char *word) {
    VEC_EACH (spelling, &parser->spellings)
        if (strcmp(spelling->name, word) == 0)
            return apply_option(parser, spelling, NULL);
    for (const char *letter = word + 1; *letter; letter++) {
        const Spelling *option = find_option(parser, (Str){(char[]){'-', *letter}, 2});
        if (!option)
            return false;
        if (takes_value(option->arg) && letter[1])
            return apply_option(parser, option, letter + 1 + (letter[1] == '='));
        if (!apply_option(parser, option, NULL))
            return false;
    }
    return true;
}

// Replaces each @FILE with the file's lines. False if the files nest too deeply.
static bool expand_files(Parser *parser, Words args, int depth) {
    VEC_EACH (word, &args) {
        if (**word != '@') {
            VEC_PUSH(parser->arena, &parser->rest, *word);
            continue;
        }
        if (depth == MAX_NESTING)
            return diag_error(&parser->diag, (Loc){*word + 1, 0},
                              "argument files nest deeper than the limit of %d", MAX_NESTING);
        Str text, line;
        if (!file_read_text(parser->arena, *word + 1, MAX_CONFIG_BYTES, &text, &parser->diag))
            continue;
        Words lines = {0};
        while (str_next_line(&text, &line))
            if (line.len)
                VEC_PUSH(parser->arena, &lines, str_dup(parser->arena, line));
        if (!expand_files(parser, lines, depth + 1))
            return false;
    }
    return true;
}

// Parsing goes on after an error, so that the caller learns of every report file that is named.
static bool parse(Parser *parser, const Usage *usage, Words args, Words *positional) {
    bool ok = add_option(parser, &help_arg, parser);
    for (const ArgGroup *group = usage->groups; group->args; group++)
        for (const Arg *arg = group->args; arg->names; arg++)
            ok &= add_option(parser, arg, group->target);
    ok &= expand_files(parser, args, 0);
    bool options_ended = false;
    for (const char *word; (word = next_word(parser));) {
        if (options_ended || word[0] != '-' || !word[1])
            VEC_PUSH(parser->arena, positional, word);
        else if (strcmp(word, "--") == 0)
            options_ended = true;
        else
            ok &= (word[1] == '-' ? parse_long : parse_short)(parser, word);
    }
    return ok && !parser->diag.errors;
}

static void print_option(Arena *arena, const Arg *arg) {
    enum { HELP_COLUMN = 30, WIDTH = 100 };
    const char *names = words_join(arena, words_split(arena, str_of(arg->names), " "), ", ");
    int column = printf("  %s%s%s", names, takes_value(arg) ? " " : "", arg->meta ? arg->meta : "");
    Str word, rest = str_of(arg->variable ? str_printf(arena, "%s [$%s]", arg->help, arg->variable)
                                          : arg->help);
    for (bool first = true; str_next_word(&rest, &word); first = false) {
        if (first ? column >= HELP_COLUMN - 1 : column + 1 + (int)word.len > WIDTH) {
            putchar('\n');
            column = 0;
        }
        int gap = column < HELP_COLUMN ? HELP_COLUMN - column : 1;
        column += printf("%*s%.*s", gap, "", STR_ARG(word));
    }
    putchar('\n');
}

static void print_help(Arena *arena, const Usage *usage) {
    fputs(usage->intro, stdout);
    for (const ArgGroup *group = usage->groups; group->args; group++) {
        printf("\n%s:\n", group->title);
        for (const Arg *arg = group->args; arg->names; arg++)
            if (arg->help)
                print_option(arena, arg);
    }
}

bool args_parse(Arena *arena, const Usage *usage, Words args, Words *positional, int *status) {
    Parser parser = {.arena = arena};
    bool parsed = parse(&parser, usage, args, positional);
    if (!parsed)
        diag_hint(&parser.diag, "`%s --help` lists the options", usage->command);
    else if (parser.help)
        print_help(arena, usage);
    diag_flush(&parser.diag);
    diag_release(&parser.diag);
    *status = parsed ? EXIT_WELL : EXIT_USAGE;
    return parsed && !parser.help;
}
