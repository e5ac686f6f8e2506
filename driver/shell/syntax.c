#include "shell/syntax.h"

#include "base/bounds.h"
#include "base/words.h"

#include <ctype.h>

typedef struct Parser {
    Arena *arena;
    RunLine whole;
    Str rest;
    size_t next_node;  // the first that has not been passed
    const char *taken; // the end of the last word
    Word word;         // the one being read
    Buf text, pattern; // of that word
    bool globs;        // of that word
    bool external, is_compound;
    bool open_quote, substitutes;
    Diag *diag;
} Parser;

// Longer operators come first.
static const struct {
    const char *text;
    int fd;
    RedirectKind kind;
    bool both; // standard error goes there too
} redirections[] = {
    {"&>>", 1, REDIRECT_APPEND, true}, {"&>", 1, REDIRECT_WRITE, true}, {">>", 1, REDIRECT_APPEND},
    {">&", 1, REDIRECT_COPY},          {">|", 1, REDIRECT_WRITE},       {">", 1, REDIRECT_WRITE},
    {"<&", 0, REDIRECT_COPY},          {"<>", 0, REDIRECT_UPDATE},      {"<", 0, REDIRECT_READ},
};

static const Redirect errors_to_output = {2, REDIRECT_COPY, {"1"}};

static const struct {
    const char *start, *name;
} lacking[] = {
    {"<<", "here-documents"},
    {"<(", "process substitution"},
    {">(", "process substitution"},
    {"$(", "command substitution"},
    {"`", "command substitution"},
    {"$", "variables"},
    {"(", "subshells"},
    {"{", "groups of commands"},
    {"#", "comments"},
};

static const char *lacking_at(Str text) {
    for (size_t i = 0; i < COUNT_OF(lacking); i++)
        if (str_starts(text, str_of(lacking[i].start)))
            return lacking[i].name;
    return NULL;
}

const char *syntax_lacking(const char *word) {
    if (words_has(WORDS("for", "while", "until"), word))
        return "loops";
    if (words_has(WORDS("if", "case", "[["), word))
        return "conditionals";
    if (words_has(WORDS(".", "eval", "exec", "exit", "set", "source", "trap", "unset"), word))
        return "such a builtin";
    return lacking_at(str_of(word));
}

static bool refuse(Parser *parser, const char *cause) {
    if (parser->external)
        return false;
    diag_report_error(parser->diag, parser->whole.loc, "shell parser error: %s", cause);
    diag_hint(parser->diag, "in: %.*s", STR_ARG(str_slice(parser->whole.text, 0, 400)));
    return false;
}

static bool expected(Parser *parser, const char *what) {
    Str at = str_slice(parser->rest, 0, 20);
    return refuse(parser,
                  at.len ? str_printf(parser->arena, "expected %s at '%.*s'", what, STR_ARG(at))
                         : str_printf(parser->arena, "expected %s at the end", what));
}

static bool next_is(const Parser *parser, const char *bytes) {
    return parser->rest.len && parser->rest.ptr[0] && strchr(bytes, parser->rest.ptr[0]);
}

// Takes one byte, and notes a node that starts there. A node's key has no special bytes, so it goes
// into the word unchanged.
static char take_byte(Parser *parser) {
    Nodes nodes = parser->whole.nodes;
    if (parser->next_node < nodes.count &&
        parser->rest.ptr == parser->whole.text.ptr + nodes.items[parser->next_node].at) {
        VEC_PUSH(parser->arena, &parser->word.nodes, nodes.items[parser->next_node++]);
        VEC_LAST(&parser->word.nodes)->at = parser->text.len;
    }
    parser->rest.len--;
    return *parser->rest.ptr++;
}

static void add_literal(Parser *parser, char byte) {
    buf_putc(&parser->text, byte);
    if (byte && strchr("*?[\\", byte))
        buf_putc(&parser->pattern, '\\');
    buf_putc(&parser->pattern, byte);
}

static char copy_byte(Parser *parser) {
    char byte = take_byte(parser);
    add_literal(parser, byte);
    return byte;
}

// Copies an external shell's `$(...)`, `${...}` or backquotes whole, if one of them comes next.
static bool take_expansion(Parser *parser) {
    if (!parser->external || !next_is(parser, "$`"))
        return false;
    parser->word.varies = true;
    char open = copy_byte(parser), quote = 0;
    if (open == '$' && !next_is(parser, "({"))
        return true;
    open = open == '$' ? copy_byte(parser) : open;
    char close = open == '(' ? ')' : open == '{' ? '}' : open;
    int depth = 1;
    while (depth && parser->rest.len) {
        char byte = copy_byte(parser);
        if (byte == '\\' && quote != '\'' && parser->rest.len)
            copy_byte(parser);
        else if (quote ? byte == quote : byte == '\'' || byte == '"')
            quote ^= byte;
        else if (!quote)
            depth += byte == close ? -1 : byte == open;
    }
    parser->open_quote |= depth > 0;
    return true;
}

static void take_quoted(Parser *parser, char quote) {
    while (parser->rest.len) {
        if (quote == '"' && take_expansion(parser))
            continue;
        char byte = take_byte(parser);
        if (byte == quote)
            return;
        if (byte == '\\' && quote == '"' && next_is(parser, parser->external ? "\"\\$`" : "\"\\$"))
            byte = take_byte(parser);
        add_literal(parser, byte);
    }
    parser->open_quote = true;
}

static bool at_word_end(const Parser *parser) {
    return !parser->rest.len || next_is(parser, " \t\n\r\v\f|&;<>") ||
           (parser->external && next_is(parser, "()"));
}

static void take_word_part(Parser *parser, bool first) {
    parser->substitutes |= str_starts(parser->rest, STR("$(")) || next_is(parser, "`");
    // Within $'...' a backslash can quote the quote.
    parser->is_compound |= parser->external && str_starts(parser->rest, STR("$'")) &&
                           str_has(parser->rest, STR("\\'"));
    if (take_expansion(parser))
        return;
    char byte = take_byte(parser);
    if (byte == '\'' || byte == '"') {
        take_quoted(parser, byte);
    } else if (byte == '\\' && first && !parser->external && !next_is(parser, ";")) {
        add_literal(parser, byte); // as in lit, where suites rely on it: grep \.text
    } else if (byte == '\\') {
        if (parser->rest.len)
            copy_byte(parser);
    } else {
        parser->globs |= byte == '*' || byte == '?';
        buf_putc(&parser->text, byte);
        buf_putc(&parser->pattern, byte);
    }
}

// Between `[[` and `]]` the operators belong to the condition, so all of it counts as one word.
static void take_condition(Parser *parser) {
    while (parser->rest.len && !str_ends(buf_str(&parser->text), STR(" ]]"))) {
        if (at_word_end(parser))
            copy_byte(parser);
        else
            take_word_part(parser, false);
    }
}

static void note_external_word(Parser *parser, Word *word) {
    word->varies |= word->pattern || str_starts(word->written, STR("~"));
    // A line that uses PIPESTATUS must run whole, or the value would be lost between steps.
    parser->is_compound |= words_has_str(WORDS("do", "then", "{"), word->written) ||
                           (word->varies && strstr(word->text, "PIPESTATUS"));
}

static bool take_word(Parser *parser, Word *word) {
    parser->rest = str_trim_left(parser->rest);
    if (parser->external && next_is(parser, "#"))
        parser->rest = str_from(parser->rest, parser->rest.len);
    if (at_word_end(parser))
        return false;
    buf_set_len(&parser->text, 0);
    buf_set_len(&parser->pattern, 0);
    parser->globs = false;
    parser->word = (Word){.written = parser->rest};
    for (bool first = true; !at_word_end(parser); first = false)
        take_word_part(parser, first);
    if (parser->external && str_starts(parser->word.written, STR("[[ ")))
        take_condition(parser);
    *word = parser->word;
    word->text = str_dup(parser->arena, buf_str(&parser->text));
    word->pattern = parser->globs ? str_dup(parser->arena, buf_str(&parser->pattern)) : NULL;
    word->written.len -= parser->rest.len;
    parser->taken = parser->rest.ptr;
    if (parser->external)
        note_external_word(parser, word);
    return true;
}

static size_t leading_digits(Str text) {
    size_t count = 0;
    while (count < text.len && isdigit((unsigned char)text.ptr[count]))
        count++;
    return count;
}

// The row of the redirection that comes next, after any number; or -1.
static int find_redirection(Str text) {
    size_t digits = leading_digits(text);
    for (size_t i = 0; i < COUNT_OF(redirections); i++)
        if (str_starts(str_from(text, digits), str_of(redirections[i].text)))
            return digits && redirections[i].both ? -1 : (int)i;
    return -1;
}

static bool take_redirection(Parser *parser, int row, Command *command) {
    Str number = str_slice(parser->rest, 0, leading_digits(parser->rest));
    parser->rest = str_from(parser->rest, number.len);
    // A here-string's word is read as a file's name would be.
    if (parser->external && str_starts(parser->rest, STR("<<<")))
        parser->rest = str_from(parser->rest, strlen("<<"));
    const char *name = lacking_at(parser->rest);
    if (name)
        return refuse(parser, str_printf(parser->arena, "the internal shell has no %s", name));
    str_skip(&parser->rest, str_of(redirections[row].text));
    int64_t fd = redirections[row].fd;
    if (number.len && (!str_to_int(number, &fd) || fd > INT32_MAX))
        fd = INT32_MAX;
    Redirect redirect = {(int)fd, redirections[row].kind};
    if (!take_word(parser, &redirect.target))
        return expected(parser, "a file to redirect");
    Str target = str_of(redirect.target.text);
    bool to_file = redirect.kind == REDIRECT_COPY && fd == 1 && !number.len &&
                   leading_digits(target) < target.len && !str_is(target, "-");
    redirect.kind = to_file ? REDIRECT_WRITE : redirect.kind;
    VEC_PUSH(parser->arena, &command->redirects, redirect);
    if (to_file || redirections[row].both)
        VEC_PUSH(parser->arena, &command->redirects, errors_to_output);
    return true;
}

// %{run-aux} only marks its pipeline's phase, so it is dropped from the command's words.
static void add_word(Parser *parser, Command *command, const Word *word) {
    const Node *node = syntax_bare_node(word);
    if (!node || node->kind != NODE_AUX)
        VEC_PUSH(parser->arena, &command->words, *word);
}

static bool take_command(Parser *parser, Command *command) {
    bool any = false;
    for (Word word;;) {
        parser->rest = str_trim_left(parser->rest);
        int row = find_redirection(parser->rest);
        if (row >= 0 && !take_redirection(parser, row, command))
            return false;
        if (row >= 0)
            continue;
        if (!take_word(parser, &word))
            break;
        add_word(parser, command, &word);
        any = true;
    }
    // A real shell takes `> file` for a command.
    any |= parser->external && command->redirects.count;
    if (any && !command->words.count)
        VEC_PUSH(parser->arena, &command->words, (Word){":", .written = STR(":")});
    return any || expected(parser, "a command");
}

static bool take_commands(Parser *parser, Pipeline *pipeline) {
    for (bool piped = true; piped;) {
        Command command = {0};
        if (pipeline->commands.count == MAX_PIPELINE_COMMANDS && !parser->external)
            return refuse(parser,
                          str_printf(parser->arena, "past the limit on commands in a pipeline (%d)",
                                     MAX_PIPELINE_COMMANDS));
        if (!take_command(parser, &command))
            return false;
        piped = !str_starts(parser->rest, STR("||")) && str_skip(&parser->rest, STR("|"));
        if (piped && str_skip(&parser->rest, STR("&")))
            VEC_PUSH(parser->arena, &command.redirects, errors_to_output);
        VEC_PUSH(parser->arena, &pipeline->commands, command);
    }
    return true;
}

static bool take_pipeline(Parser *parser, Joint joint, CommandLine *line) {
    Pipeline pipeline = {joint, .text = str_trim_left(parser->rest)};
    bool ok = take_commands(parser, &pipeline);
    if (!pipeline.commands.count)
        return ok;
    pipeline.text.len = (size_t)(parser->taken - pipeline.text.ptr);
    pipeline.nodes =
        nodes_within(parser->arena, parser->whole.nodes, parser->whole.text, pipeline.text);
    VEC_PUSH(parser->arena, &line->pipelines, pipeline);
    return ok;
}

static Joint take_joint(Parser *parser) {
    if (str_skip(&parser->rest, STR("&&")))
        return JOINT_AND;
    if (str_skip(&parser->rest, STR("||")))
        return JOINT_OR;
    parser->is_compound |= take_byte(parser) != ';';
    return JOINT_ALWAYS;
}

static bool take_line(Parser *parser, CommandLine *line) {
    for (Joint joint = JOINT_ALWAYS; take_pipeline(parser, joint, line);) {
        if (!parser->rest.len)
            return true;
        bool background = next_is(parser, "&");
        joint = take_joint(parser);
        if (background && joint == JOINT_ALWAYS && !str_trim(parser->rest).len)
            return refuse(parser, "the internal shell has no background jobs ('&')");
    }
    return false;
}

static void finish_line(Parser *parser, CommandLine *line) {
    buf_release(&parser->text);
    buf_release(&parser->pattern);
    line->substitutes = parser->substitutes;
    line->is_compound = parser->is_compound;
    if (!line->is_compound)
        return;
    Pipeline whole = {.text = parser->whole.text, .nodes = parser->whole.nodes};
    VEC_EACH (pipeline, &line->pipelines)
        VEC_APPEND(parser->arena, &whole.commands, &pipeline->commands);
    line->pipelines.count = 0;
    VEC_PUSH(parser->arena, &line->pipelines, whole);
}

bool syntax_parse(Arena *arena, RunLine source, CommandLine *line, Diag *diag) {
    *line = (CommandLine){source};
    Parser parser = {arena, source, str_trim_left(source.text), .diag = diag};
    bool ok = !parser.rest.len || take_line(&parser, line);
    if (ok && parser.open_quote)
        ok = refuse(&parser, "a quote is never closed");
    if (ok && parser.substitutes)
        diag_warning(diag, source.loc,
                     "the internal shell has no command substitution, and passes it on as "
                     "text; quote it, or use `sh -c`");
    finish_line(&parser, line);
    return ok;
}

CommandLine syntax_outline(Arena *arena, RunLine source) {
    CommandLine line = {source};
    Parser parser = {arena, source, str_trim_left(source.text), .external = true};
    Joint joint = JOINT_ALWAYS;
    while (parser.rest.len && !next_is(&parser, "#")) {
        parser.is_compound |= !take_pipeline(&parser, joint, &line);
        joint = parser.rest.len ? take_joint(&parser) : JOINT_ALWAYS;
        parser.rest = str_trim_left(parser.rest);
    }
    parser.is_compound |= joint != JOINT_ALWAYS || parser.open_quote;
    finish_line(&parser, &line);
    return line;
}

const Node *syntax_bare_node(const Word *word) {
    const Node *node = word->nodes.items;
    return word->nodes.count && str_is(word->written, node_key(node->kind)) ? node : NULL;
}

bool syntax_reaches(const Pipeline *pipeline, int status) {
    return pipeline->joint == JOINT_ALWAYS || (pipeline->joint == JOINT_AND) == !status;
}
