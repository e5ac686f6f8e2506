#include "match/options.h"

#include "base/bounds.h"
#include "match/text.h"

#include <limits.h>

typedef enum Kind {
    FLAG,
    TEXT,
    LIST,
    COMMA_LIST,
    CHOICE,  // `meta` has the choices, weakest first
    LARGEST, // a number
} Kind;

typedef struct Option {
    const char *name;
    Kind kind;
    size_t offset;
    const char *meta;
    const char *help; // NULL hides it
} Option;

#define AT(field) offsetof(CheckOptions, field)
static const Option table[] = {
    {"check-prefix", LIST, AT(prefixes), "NAME", "read NAME: lines in place of CHECK: lines"},
    {"check-prefixes", COMMA_LIST, AT(prefixes), "A,B", "several such prefixes"},
    {"comment-prefixes", COMMA_LIST, AT(comment_prefixes), "A,B", "in place of COM and RUN"},
    {"allow-unused-prefixes", FLAG, AT(allow_unused_prefixes), NULL, "a prefix may have no lines"},
    {"input-file", TEXT, AT(input_file), "FILE", "check FILE, not standard input"},
    {"allow-empty", FLAG, AT(allow_empty), NULL, "the input may be empty"},
    {"implicit-check-not", LIST, AT(implicit_nots), "PATTERN", "a CHECK-NOT around every check"},
    {"match-full-lines", FLAG, AT(match_full_lines), NULL, "a match must cover its whole line"},
    {"strict-whitespace", FLAG, AT(strict_whitespace), NULL, "spaces and tabs match exactly"},
    {"ignore-case", FLAG, AT(ignore_case), NULL, "letters match in either case"},
    {"enable-var-scope", FLAG, AT(enable_var_scope), NULL, "only $NAME outlives a CHECK-LABEL"},
    {"allow-deprecated-dag-overlap", FLAG, AT(allow_dag_overlap), NULL,
     "CHECK-DAG matches may overlap"},
    {"dump-input", CHOICE, AT(dump_when), "never|fail|always|help",
     "when to show the input with its matches (fail)"},
    {"dump-input-filter", CHOICE, AT(dump_filter), "error|annotation|annotation-full|all",
     "which lines to show (error; all with always)"},
    {"dump-input-context", LARGEST, AT(dump_context), "N", "lines to show around those (5)"},
    {"v", FLAG, AT(verbose), NULL, "report good matches too"},
    {"vv", FLAG, AT(very_verbose), NULL, "and absent NOT patterns, and discarded DAG matches"},
    {"color", FLAG, AT(colour), NULL, "use colours"},
    {"version", FLAG, AT(version), NULL, "print the version"},
    {"help", FLAG, AT(help), NULL, "print this text"},
    {"h", FLAG, AT(help)},
    {"help-hidden", FLAG, AT(help)},
    {"help-list", FLAG, AT(help)},
};

void check_options_help(Buf *out) {
    enum { COLUMN = 34 };
    buf_puts(out, "usage: gpulit filecheck [options] CHECK-FILE < INPUT\n\n"
                  "Checks the input against the CHECK lines of a file, as LLVM's FileCheck does.\n"
                  "Options are read from FILECHECK_OPTS first.\n\n"
                  "  -DNAME=TEXT, -D#NAME=NUMBER     define a variable\n");
    for (const Option *option = table; option->help; option++) {
        size_t start = out->len;
        buf_printf(out, "  %s%s%s%s",
                   option->name[0] == 'v' && strlen(option->name) < 3 ? "-" : "--", option->name,
                   option->meta ? "=" : "", option->meta ? option->meta : "");
        int width = (int)(out->len - start);
        buf_printf(out, "%s%*s%s\n", width < COLUMN ? "" : "\n",
                   width < COLUMN ? COLUMN - width : COLUMN, "", option->help);
    }
}

// As in LLVM, a quote that is left open ends with the text.
static Words split_words(Arena *arena, Str text) {
    Words words = {0};
    words_unquote(arena, text, &words);
    return words;
}

// Appends `words`, with each @FILE replaced by the words in it.
static bool expand(Log *log, const ToolCall *call, Words words, int *files, Words *all) {
    VEC_EACH (word, &words) {
        Str text;
        if (**word != '@' || strcmp(*word, "@-") == 0 ||
            !tool_read_file(log->arena, call, *word + 1, MAX_COMMAND_BYTES, &text, NULL))
            VEC_PUSH(log->arena, all, *word);
        else if (++*files > MAX_NESTING)
            return log_error(log, NO_PLACE,
                             "%s: more response files than the limit on nesting (%d)", *word,
                             MAX_NESTING);
        else if (!tool_as_text(*word + 1, &text, log->out) ||
                 !expand(log, call, split_words(log->arena, text), files, all))
            return false;
    }
    return true;
}

// From 1; 0 if it is not there.
static int choice_number(const char *choices, const char *value) {
    Str rest = str_of(choices), choice;
    for (int number = 1; rest.len; number++) {
        str_cut(rest, '|', &choice, &rest);
        if (str_is(choice, value))
            return number;
    }
    return 0;
}

static bool apply(Arena *arena, const Option *option, const char *value, void *field) {
    int64_t number = 0;
    switch (option->kind) {
    case FLAG:
        *(bool *)field = !*value || choice_number("1|true|True|TRUE", value);
        return *(bool *)field || choice_number("0|false|False|FALSE", value);
    case TEXT:
        *(const char **)field = value;
        return true;
    case LIST:
        VEC_PUSH(arena, (Words *)field, value);
        return true;
    case COMMA_LIST: {
        Str rest = str_of(value), item;
        for (bool more = true; more;) {
            more = str_cut(rest, ',', &item, &rest);
            VEC_PUSH(arena, (Words *)field, str_dup(arena, item));
        }
        return true;
    }
    case CHOICE:
        number = choice_number(option->meta, value);
        if (!number)
            return false;
        break;
    case LARGEST:
        if (!str_to_int(str_of(value), &number) || number < 0)
            return false;
    }
    if (number > *(int *)field)
        *(int *)field = number < INT_MAX ? (int)number : INT_MAX;
    return true;
}

static bool unknown_option(Log *log, const char *word, Str name) {
    Words known = {0};
    for (size_t i = 0; i < COUNT_OF(table); i++)
        VEC_PUSH(log->arena, &known, table[i].name);
    const char *nearest = words_nearest(known, name);
    if (nearest)
        return log_error(log, NO_PLACE, "unknown option '%s'; did you mean '--%s'?", word, nearest);
    return log_error(log, NO_PLACE, "unknown option '%s'; --help lists them", word);
}

// Reads the option at `*at`, and moves on to its value if that is the next word.
static bool parse_option(Log *log, Words words, size_t *at, CheckOptions *options) {
    const char *word = words.items[*at], *bare = word + 1 + (word[1] == '-');
    if (bare[0] == 'D') {
        VEC_PUSH(log->arena, &options->defines, bare + 1);
        return bare[1] || log_error(log, NO_PLACE, "-D needs NAME=VALUE, with no space before it");
    }
    Str name, rest;
    bool has_value = str_cut(str_of(bare), '=', &name, &rest);
    const Option *option = table;
    while (!str_is(name, option->name))
        if (++option == table + COUNT_OF(table))
            return unknown_option(log, word, name);
    const char *value = rest.ptr;
    if (option->meta && !has_value) {
        if (++*at == words.count)
            return log_error(log, NO_PLACE, "%s needs a value: %s", word, option->meta);
        value = words.items[*at];
    }
    return apply(log->arena, option, value, (char *)options + option->offset) ||
           log_error(log, NO_PLACE, "--%s cannot be '%s'; expected %s", option->name, value,
                     option->meta ? option->meta : "true|false");
}

static bool check_prefixes(Log *log, const char *kind, Words prefixes, Words *seen) {
    VEC_EACH (prefix, &prefixes) {
        if (!**prefix)
            return log_error(log, NO_PLACE, "supplied %s prefix must not be the empty string",
                             kind);
        for (const char *byte = *prefix; *byte; byte++)
            if (!text_is_name_byte(*byte))
                return log_error(log, NO_PLACE,
                                 "supplied %s prefix may hold only letters, digits, hyphens and "
                                 "underscores: '%s'",
                                 kind, *prefix);
        if (words_has(*seen, *prefix))
            return log_error(log, NO_PLACE,
                             "supplied %s prefix must be unique among check and comment "
                             "prefixes: '%s'",
                             kind, *prefix);
        VEC_PUSH(log->arena, seen, *prefix);
    }
    return true;
}

static bool finish(Log *log, CheckOptions *options) {
    static const char *check[] = {"CHECK"}, *comments[] = {"COM", "RUN"};
    options->default_prefix = !options->prefixes.count;
    if (options->default_prefix)
        options->prefixes = (Words){check, COUNT_OF(check)};
    if (!options->comment_prefixes.count)
        options->comment_prefixes = (Words){comments, COUNT_OF(comments)};
    options->verbose |= options->very_verbose;
    if (!options->dump_when)
        options->dump_when = DUMP_FAIL;
    if (!options->dump_filter)
        options->dump_filter = options->dump_when == DUMP_ALWAYS ? FILTER_ALL : FILTER_ERROR;
    if (options->dump_context < 0)
        options->dump_context = 5;
    Words seen = {0};
    return check_prefixes(log, "comment", options->comment_prefixes, &seen) &&
           check_prefixes(log, "check", options->prefixes, &seen);
}

bool check_options_parse(Log *log, const ToolCall *call, CheckOptions *options) {
    *options = (CheckOptions){.input_file = "-", .dump_context = -1};
    Words words = {0};
    Words inherited = split_words(log->arena, str_of(env_get(call->env, "FILECHECK_OPTS")));
    int files = 0;
    if (!expand(log, call, inherited, &files, &words) ||
        !expand(log, call, call->args, &files, &words))
        return false;
    bool options_ended = false;
    for (size_t at = 0; at < words.count; at++) {
        const char *word = words.items[at];
        if (!options_ended && strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (!options_ended && word[0] == '-' && word[1]) {
            if (!parse_option(log, words, &at, options))
                return false;
        } else if (options->check_file) {
            return log_error(log, NO_PLACE, "two check files: '%s' and '%s'", options->check_file,
                             word);
        } else {
            options->check_file = word;
        }
    }
    return finish(log, options);
}
