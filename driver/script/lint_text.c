#include "script/lint.h"

#include "script/prose.h"
#include "script/scan.h"

#include <ctype.h>

enum { MOST_DOUBTS = 100, MOST_PREFIXES_COMPARED = 200, MOST_LABELS_COMPARED = 2000 };

#define CHECK_SUFFIXES WORDS("-NEXT", "-SAME", "-EMPTY", "-NOT", "-DAG", "-LABEL")
#define LAUNCH_DIRECTIVES WORDS("BUFFER", "LAUNCH", "EXPECT", "FOR")

typedef struct TextLint {
    Arena *arena;
    Map mentioned;  // the names in the commands, any of which may be a check prefix
    Words families; // those that a substitution completes, such as `CHECK-` in `CHECK-%{arch}`
    Words prefixes; // those in capitals
    Words directives;
    Words conditions; // the terms of the file's REQUIRES, UNSUPPORTED and XFAIL lines
    Map compared;     // a cache: from a label to the name that it may be a typo of
    Map reported;
    bool filecheck, launch;
    bool bare;      // the file's directives stand outside comments
    Str run_leader; // what stands before its last RUN:
    bool in_part;
    Diag *diag;
} TextLint;

// A line or comment that starts as a directive does.
typedef struct Label {
    Loc loc;
    Str word, modifiers, rest;
    bool has_colon;
    bool trails; // its comment follows code, where any remark may stand
} Label;

static Str take_name(Str *text) {
    size_t end = 0;
    while (end < text->len && (isalnum((unsigned char)text->ptr[end]) || text->ptr[end] == '-' ||
                               text->ptr[end] == '_'))
        end++;
    Str name = str_slice(*text, 0, end);
    *text = str_from(*text, end);
    return name;
}

static bool is_capitals(Str word) {
    for (size_t i = 0; i < word.len; i++)
        if (islower((unsigned char)word.ptr[i]))
            return false;
    return word.len > 1 && isupper((unsigned char)word.ptr[0]);
}

static void mention(TextLint *lint, Str name) {
    if (map_get(&lint->mentioned, name))
        return;
    map_put(lint->arena, &lint->mentioned, name, lint);
    if (is_capitals(name) && lint->prefixes.count < MOST_PREFIXES_COMPARED)
        VEC_PUSH(lint->arena, &lint->prefixes, str_dup(lint->arena, name));
}

static void read_command(TextLint *lint, Str command) {
    bool checks = false, has_prefix = false;
    for (Str previous = {0}; command.len;) {
        Str name = take_name(&command);
        checks |= str_has(name, STR("FileCheck")) || str_has(name, STR("filecheck"));
        // A prefix may start with a dash, as `-O2` does. Labels are read from their first letter,
        // so note it without the dash too.
        if (has_prefix && str_starts(name, STR("-")) && !str_starts(name, STR("--")))
            mention(lint, str_from(name, 1));
        has_prefix |= checks && str_has(name, STR("-check-prefix"));
        lint->launch |= str_is(name, "launch") && str_ends(previous, STR("gpulit"));
        previous = name.len ? name : previous;
        if (name.len)
            mention(lint, name);
        if (is_capitals(name) && str_starts(command, STR("%")) &&
            lint->families.count < MOST_PREFIXES_COMPARED)
            VEC_PUSH(lint->arena, &lint->families, str_dup(lint->arena, name));
        if (command.len <= 1 || strchr("|;&", command.ptr[0])) {
            if (checks && !has_prefix)
                mention(lint, STR("CHECK"));
            lint->filecheck |= checks;
            checks = has_prefix = false;
        }
        command = str_from(command, 1);
    }
}

// Without -NEXT, -COUNT-3 and the like.
static Str prefix_of(Str word) {
    size_t count = str_find(word, STR("-COUNT-"));
    if (count != STR_NONE)
        return str_slice(word, 0, count);
    Words suffixes = CHECK_SUFFIXES;
    VEC_EACH (suffix, &suffixes)
        if (str_ends(word, str_of(*suffix)))
            return str_slice(word, 0, word.len - strlen(*suffix));
    return word;
}

static bool has_check_suffix(Str word) {
    return prefix_of(word).len < word.len;
}

static bool is_used_check(const TextLint *lint, Str word) {
    VEC_EACH (family, &lint->families)
        if (str_starts(word, str_of(*family)))
            return true;
    return map_get(&lint->mentioned, word) || map_get(&lint->mentioned, prefix_of(word));
}

static const char *likely_meant(TextLint *lint, Str word) {
    const char *meant = map_get(&lint->compared, word);
    if (meant || lint->compared.entries.count == MOST_LABELS_COMPARED)
        return meant && *meant ? meant : NULL;
    Words known = {0}, suffixes = CHECK_SUFFIXES;
    Arena scratch = {0};
    VEC_APPEND(&scratch, &known, &lint->directives);
    for (size_t i = 0; lint->filecheck && i < lint->prefixes.count; i++) {
        VEC_PUSH(&scratch, &known, lint->prefixes.items[i]);
        VEC_EACH (suffix, &suffixes)
            VEC_PUSH(&scratch, &known,
                     str_printf(&scratch, "%s%s", lint->prefixes.items[i], *suffix));
    }
    char *nearest = str_dup(lint->arena, str_of(words_nearest(known, word)));
    arena_release(&scratch);
    map_put(lint->arena, &lint->compared, word, nearest);
    return *nearest ? nearest : NULL;
}

static void check_missing_colon(TextLint *lint, const Label *label, const char *word) {
    // The launch script's parser reports these itself, going by what follows them. Here they would
    // match prose, such as a licence's FOR ANY DAMAGES.
    if (words_has(LAUNCH_DIRECTIVES, word))
        return;
    bool is_check = lint->filecheck && is_used_check(lint, label->word) &&
                    (str_starts(label->word, STR("CHECK")) || has_check_suffix(label->word));
    bool separated = label->rest.len && strchr(" \t;", label->rest.ptr[0]);
    if ((is_check || words_has(lint->directives, word)) && separated &&
        !prose_continues(label->rest))
        diag_doubt(lint->diag, label->loc,
                   "'%s' has no colon right after it, so this line is ignored; did you mean '%s:'?",
                   word, word);
}

static void report_unused(TextLint *lint, const Label *label, const char *meant) {
    Str prefix = prefix_of(label->word);
    if (map_get(&lint->reported, prefix))
        return;
    map_put(lint->arena, &lint->reported, prefix, lint);
    diag_doubt(lint->diag, label->loc, "no RUN line uses the check prefix '%.*s'", STR_ARG(prefix));
    if (meant)
        diag_hint(lint->diag, "did you mean '%s:'?", meant);
    else
        diag_hint(lint->diag, "give FileCheck --check-prefix=%.*s, or put COM: before a comment",
                  STR_ARG(prefix));
}

// `xCHECK:` and `CHECK_DISABLED:` are checks that someone has switched off on purpose.
static bool is_switched_off(const TextLint *lint, Str word) {
    Str prefix = prefix_of(word), rest = prefix;
    if (str_skip(&rest, STR("x")) || str_skip(&rest, STR("DISABLED-")) ||
        str_skip(&rest, STR("DISABLED_")))
        return str_starts(rest, STR("CHECK")) || is_used_check(lint, rest);
    return str_ends(prefix, STR("_DISABLED")) && str_starts(prefix, STR("CHECK"));
}

// The parts of a condition, each after its keyword.
static Words terms_of(Arena *arena, Str keyword, Str condition) {
    Words terms = words_split(arena, condition, ",");
    VEC_EACH (term, &terms)
        *term = str_printf(arena, "%.*s %s", STR_ARG(keyword), *term);
    return terms;
}

// Warns that lit reads `XRUN:` as `RUN:`, and likewise other directives. A condition that only
// repeats another line's is harmless, and gets no warning.
static void check_glued(TextLint *lint, const Label *label, const char *directive) {
    const char *keyword = str_printf(lint->arena, "%s:", directive);
    Words terms = terms_of(lint->arena, str_of(keyword), str_from(label->rest, 1));
    bool repeats = terms.count;
    VEC_EACH (term, &terms)
        repeats &= words_has(lint->conditions, *term);
    if (repeats)
        return;
    diag_doubt(lint->diag, label->loc, "'%.*s:' is read as '%s'", STR_ARG(label->word), keyword);
    diag_hint(lint->diag, "write '%s', or '%sx:' to switch the line off", keyword, directive);
}

static void check_label(TextLint *lint, const Label *label) {
    const char *word = str_dup(lint->arena, label->word);
    if (!label->has_colon) {
        check_missing_colon(lint, label, word);
        return;
    }
    if (label->modifiers.len && !str_is(str_trim(label->modifiers), "LITERAL") && lint->filecheck &&
        is_used_check(lint, label->word)) {
        diag_doubt(lint->diag, label->loc,
                   "unknown modifier '{%.*s}', so this line is ignored; did you mean '{LITERAL}'?",
                   STR_ARG(label->modifiers));
        return;
    }
    if (!lint->launch && !lint->in_part && !label->trails &&
        words_has(WORDS("LAUNCH", "EXPECT"), word) && !is_used_check(lint, label->word)) {
        diag_doubt(lint->diag, label->loc, "'%s:' is ignored, since no RUN line has %%{launch}",
                   word);
        return;
    }
    if (words_has(lint->directives, word) || words_has(LAUNCH_DIRECTIVES, word) ||
        is_used_check(lint, label->word) || is_switched_off(lint, label->word) ||
        prose_is_label(label->word, has_check_suffix(label->word)))
        return;
    const char *meant = likely_meant(lint, label->word);
    bool is_check = str_starts(label->word, STR("CHECK")) || has_check_suffix(label->word);
    // A label that ends with a directive's name is read as that directive, and not ignored.
    if (meant && words_has(lint->directives, meant) && str_ends(label->word, str_of(meant)) &&
        !words_has(LAUNCH_DIRECTIVES, meant))
        check_glued(lint, label, meant);
    else if (meant && (words_has(lint->directives, meant) ||
                       (has_check_suffix(str_of(meant)) && !has_check_suffix(label->word))))
        diag_doubt(lint->diag, label->loc, "unknown directive '%s:'; did you mean '%s:'?", word,
                   meant);
    else if (is_check || (lint->filecheck && !lint->in_part && !label->trails &&
                          (meant || !prose_is_remark(str_from(label->rest, 1)))))
        report_unused(lint, label, meant);
}

static bool opens_comment(const TextLint *lint, Str leader) {
    // In IR these start names, as in `%C1:_(s64) = ...`.
    if (leader.len == 1 && strchr("%@!", leader.ptr[0]))
        return str_eq(leader, lint->run_leader);
    return is_comment_leader(leader) && !str_is(leader, "-") &&
           !strchr("[(", leader.ptr[leader.len - 1]) &&
           (strchr("/#;!*@%-", leader.ptr[0]) || str_starts(leader, STR("(*")));
}

static bool find_label(const TextLint *lint, Str line, Label *label) {
    size_t start = 0;
    while (start < line.len && !isalnum((unsigned char)line.ptr[start]))
        start++;
    Str leader = str_trim(str_slice(line, 0, start));
    *label = (Label){label->loc, .rest = str_from(line, start)};
    if (leader.len ? !opens_comment(lint, leader) : !lint->bare)
        return false;
    label->word = take_name(&label->rest);
    Str modifiers, after;
    if (str_starts(label->rest, STR("{")) &&
        str_cut(str_from(label->rest, 1), '}', &modifiers, &after)) {
        label->modifiers = modifiers;
        label->rest = after;
    }
    label->has_colon = str_starts(label->rest, STR(":")) && !str_starts(label->rest, STR("::"));
    return is_capitals(label->word) ||
           (label->has_colon &&
            (str_starts(label->word, STR("CHECK-")) || has_check_suffix(label->word)));
}

// As in `f(); // CHECK: call`. Text in a comment, a directive or a string is left alone.
static bool find_trailing_label(const TextLint *lint, Str line, Label *label) {
    Words leaders = WORDS(" //", " /*", " ;", " #");
    size_t first = STR_NONE;
    VEC_EACH (leader, &leaders) {
        size_t at = str_find(line, str_of(*leader));
        first = at < first ? at : first;
    }
    Str code = str_trim(str_slice(line, 0, first));
    if (first == STR_NONE || lint->bare || !code.len || strchr("/#;*", code.ptr[0]) ||
        str_has(code, STR("\"")) || !find_label(lint, str_from(line, first), label))
        return false;
    label->trails = true;
    return label->has_colon;
}

// Reports a directive that only other kinds of suite have. False if the label is none.
static bool check_dialect(TextLint *lint, const Label *label, const Scanner *scanner) {
    for (Keyword keyword = KEYWORD_DEVICES; keyword < KEYWORD_COUNT; keyword++) {
        Str name = keyword_text(keyword);
        if (!label->has_colon || !str_eq(label->word, str_slice(name, 0, name.len - 1)))
            continue;
        bool extra = keyword >= KEYWORD_RUN_IF;
        if (keyword < KEYWORD_XFAIL_TRACKER && !(extra ? scanner->extra : scanner->devices) &&
            !is_used_check(lint, label->word))
            diag_doubt(lint->diag, label->loc, "'%s' is ignored in a suite without %s", name.ptr,
                       extra ? "`extra_directives: true`" : "a back end under `use:`");
        return true;
    }
    return false;
}

// `CHECK: XFAIL: x` is an XFAIL line too, since lit's keywords count anywhere.
static void check_embedded(TextLint *lint, const Directive *directive) {
    Label label = {0};
    if (find_label(lint, directive->before, &label) && label.has_colon && lint->filecheck &&
        is_used_check(lint, label.word)) {
        diag_doubt(lint->diag, directive->loc, "'%s' inside this check is read as a directive",
                   keyword_text(directive->keyword).ptr);
        diag_hint(lint->diag, "put END. on a line before the checks, or write the colon as {{:}}");
    }
}

// A backslash continues a command on the next RUN line, wherever that is.
static void check_continuation(TextLint *lint, const Directive *directive, Str after) {
    Str next, leader = str_trim(directive->before);
    if (directive->keyword != KEYWORD_RUN || !str_ends(directive->text, STR("\\")) ||
        !str_next_line(&after, &next) || str_has(next, STR("RUN:")))
        return;
    next = str_trim(next);
    str_skip(&next, leader);
    next = str_trim(next);
    if (next.len > 1 && (strchr("|>", next.ptr[0]) || (next.ptr[0] == '-' && next.ptr[1] != ' ')))
        diag_doubt(lint->diag, (Loc){directive->loc.file, directive->loc.line + 1},
                   "this line has no 'RUN:', so it does not continue the command above");
}

static void check_comment_end(TextLint *lint, const Directive *directive) {
    if (!directive->keeps_comment_end)
        return;
    diag_doubt(lint->diag, directive->loc,
               "in a suite without a back end, '*/' is part of this '%s' line, as it is to lit",
               keyword_text(directive->keyword).ptr);
    diag_hint(lint->diag, "close the comment on the next line");
}

// `seen` has a bit for each keyword so far.
static void check_tracker(TextLint *lint, const Directive *directive, unsigned seen) {
    if (directive->keyword < KEYWORD_XFAIL_TRACKER)
        return;
    Keyword explained =
        directive->keyword == KEYWORD_XFAIL_TRACKER ? KEYWORD_XFAIL : KEYWORD_UNSUPPORTED;
    if (!(seen & 1U << explained))
        diag_doubt(lint->diag, directive->loc, "'%s' is only a comment, and no '%s' line is above",
                   keyword_text(directive->keyword).ptr, keyword_text(explained).ptr);
}

static void note_condition(TextLint *lint, const Directive *directive) {
    if (directive->keyword < KEYWORD_REQUIRES || directive->keyword > KEYWORD_XFAIL ||
        !is_comment_leader(directive->before) || lint->conditions.count > MOST_LABELS_COMPARED)
        return;
    Words terms = terms_of(lint->arena, keyword_text(directive->keyword), directive->text);
    VEC_APPEND(lint->arena, &lint->conditions, &terms);
}

static void add_directives(TextLint *lint) {
    for (Keyword keyword = 0; keyword < KEYWORD_COUNT; keyword++) {
        Str name = keyword_text(keyword);
        if (keyword != KEYWORD_END)
            VEC_PUSH(lint->arena, &lint->directives,
                     str_dup(lint->arena, str_slice(name, 0, name.len - 1)));
    }
    Words launch = LAUNCH_DIRECTIVES;
    if (lint->launch)
        VEC_APPEND(lint->arena, &lint->directives, &launch);
}

static bool starts_part(Str line) {
    return str_starts(str_from(line, str_starts(line, STR("//")) ? 2 : 1), STR("--- "));
}

void lint_text(Arena *arena, const char *file, Str text, const Config *config, Clauses commands,
               bool launches, Diag *diag) {
    TextLint lint = {arena, .launch = launches, .diag = diag};
    VEC_EACH (command, &commands)
        read_command(&lint, command->text);
    add_directives(&lint);
    Scanner scanner = scanner_start(file, text, config);
    int end_line = INT32_MAX, most = diag->errors + diag->warnings + MOST_DOUBTS;
    unsigned seen = 0;
    for (Directive directive; scanner_next(&scanner, &directive);) {
        seen |= 1U << directive.keyword;
        if (directive.keyword == KEYWORD_RUN) {
            lint.run_leader = str_trim(directive.before);
            lint.bare |= !lint.run_leader.len;
        }
        note_condition(&lint, &directive);
        if (directive.keyword == KEYWORD_END && !directive.text.len)
            end_line = directive.loc.line;
        if (directive.keyword == KEYWORD_END || diag->errors + diag->warnings >= most)
            continue;
        check_embedded(&lint, &directive);
        check_continuation(&lint, &directive, scanner.rest);
        check_comment_end(&lint, &directive);
        check_tracker(&lint, &directive, seen);
    }
    Label label = {{file, 0}};
    for (Str rest = text, line;
         str_next_line(&rest, &line) && diag->errors + diag->warnings < most;) {
        label.loc.line++;
        lint.in_part |= starts_part(line);
        // Parts after END. are other files, and most often tests with annotations of their own.
        if (lint.in_part && label.loc.line > end_line)
            return;
        if ((find_label(&lint, line, &label) || find_trailing_label(&lint, line, &label)) &&
            !check_dialect(&lint, &label, &scanner))
            check_label(&lint, &label);
    }
}
