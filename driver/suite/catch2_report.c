#include "suite/catch2_report.h"

#include "base/buf.h"

#include <ctype.h>

// Version 3's statuses. Version 2, and early releases of 3, exit with their count of failures.
enum { STATUS_ALL_SKIPPED = 4, STATUS_FAILED = 42, MOST_STATUS = 255 };

// What the console reporter wrote. Nothing else writes to its file, and it indents every message,
// so no test can imitate its own lines. It flushes the file after each failure.
typedef struct Details {
    Arena *arena;
    const char *name;
    Str account;          // the text, without durations
    const char *rules[2]; // the last two lines of dashes, which enclose a heading
    Str heading;          // the name of the case that the messages are about, then its sections
    bool is_own;          // that case is the wanted one
    Str last_neighbour;

    const char *failed_at, *skip_message;
    bool any_failure, own_failure;
    int neighbours; // other cases with a failure
    bool has_ended; // the wanted case has a duration
    bool has_totals;
    int64_t cases, failed_cases, allowed_cases, failures;
} Details;

static bool is_rule(Str line, char byte) {
    enum { SHORTEST = 20 };
    for (size_t i = 0; i < line.len; i++)
        if (line.ptr[i] != byte)
            return false;
    return line.len >= SHORTEST;
}

// A long name is wrapped, at a space or with a hyphen.
static Str unwrapped(Arena *arena, Str text) {
    Buf kept = {0};
    for (size_t i = 0; i < text.len; i++)
        if (!isspace((unsigned char)text.ptr[i]) && text.ptr[i] != '-')
            buf_putc(&kept, text.ptr[i]);
    return buf_finish(&kept, arena);
}

static bool heading_is_own(const Details *details) {
    Arena arena = {0};
    bool is_own =
        str_starts(unwrapped(&arena, details->heading), unwrapped(&arena, str_of(details->name)));
    arena_release(&arena);
    return is_own;
}

static void read_heading(Details *details) {
    Str rule;
    if (details->rules[0])
        str_cut((Str){details->rules[0], (size_t)(details->rules[1] - details->rules[0])}, '\n',
                &rule, &details->heading);
    details->is_own = heading_is_own(details);
}

static void read_failure(Details *details, Str line) {
    Str first, rest;
    if (!details->any_failure)
        details->failed_at =
            str_dup(details->arena, str_slice(line, 0, str_find(line, STR(" FAILED:"))));
    details->any_failure = true;
    details->own_failure |= details->is_own;
    str_cut(details->heading, '\n', &first, &rest);
    if (!details->is_own && !str_eq(first, details->last_neighbour)) {
        details->last_neighbour = first;
        details->neighbours++;
    }
}

static void read_skip(Details *details, Str rest) {
    Str line;
    if (!details->skip_message && str_next_line(&rest, &line) &&
        str_starts(line, STR("explicitly with message")) && str_next_line(&rest, &line))
        details->skip_message = str_dup(details->arena, str_trim(line));
}

// The number before the label in a row such as "3 | 2 passed | 1 failed", or 0.
static int64_t count_in(Str row, const char *label) {
    Str cell, word;
    int64_t count;
    while (row.len) {
        str_cut(row, '|', &cell, &row);
        if (str_next_word(&cell, &word) && str_is(str_trim(cell), label) &&
            str_to_int(word, &count))
            return count;
    }
    return 0;
}

// A forked child that returns from its case writes totals too, so the worst of them count.
static void read_totals(Details *details, Str rest) {
    Str cases = {0}, assertions = {0};
    str_next_line(&rest, &cases);
    str_next_line(&rest, &assertions);
    details->has_totals |=
        str_starts(cases, STR("All tests passed (")) || str_is(cases, "No tests ran");
    if (!str_skip(&cases, STR("test cases:")) || !str_skip(&assertions, STR("assertions:")))
        return;
    details->has_totals = true;
    if (count_in(cases, "failed") < details->failed_cases)
        return;
    details->cases = count_in(cases, "");
    details->failed_cases = count_in(cases, "failed");
    details->allowed_cases = count_in(cases, "failed as expected");
    details->failures = count_in(assertions, "failed");
}

// "0.012 s: name", for a case or a section that has ended.
static bool take_duration(Str *line) {
    size_t length = 0;
    while (length < line->len && (isdigit((unsigned char)line->ptr[length]) ||
                                  line->ptr[length] == '.' || line->ptr[length] == ','))
        length++;
    Str rest = str_from(*line, length);
    if (!length || !str_skip(&rest, STR(" s: ")))
        return false;
    *line = rest;
    return true;
}

static Str without_colours(Arena *arena, Str text) {
    Buf plain = {0};
    for (size_t at; (at = str_find(text, STR("\033["))) != STR_NONE;) {
        buf_add(&plain, str_slice(text, 0, at));
        text = str_from(text, at + 2);
        while (text.len && strchr("0123456789;", text.ptr[0]))
            text = str_from(text, 1);
        str_skip(&text, STR("m"));
    }
    buf_add(&plain, text);
    return buf_finish(&plain, arena);
}

// Whether the text starts with the name, and a line ends there. A name may have several lines.
static bool starts_with_name(Str text, const char *name) {
    return str_skip(&text, str_of(name)) && str_starts(text, STR("\n"));
}

static Details read_details(Arena *arena, const char *name, Str text) {
    Details details = {arena, name};
    Str rest = without_colours(arena, text);
    const char *end = rest.ptr + rest.len;
    Buf account = {0};
    for (Str line; str_next_line(&rest, &line);) {
        if (take_duration(&line)) {
            details.has_ended |= starts_with_name((Str){line.ptr, (size_t)(end - line.ptr)}, name);
            continue;
        }
        buf_add(&account, line);
        buf_putc(&account, '\n');
        if (is_rule(line, '-')) {
            details.rules[0] = details.rules[1];
            details.rules[1] = line.ptr;
        } else if (is_rule(line, '.')) {
            read_heading(&details);
        } else if (is_rule(line, '=')) {
            read_totals(&details, rest);
        } else if (str_starts(line, STR(" "))) {
            continue;
        } else if (str_ends(line, STR(": FAILED:"))) {
            read_failure(&details, line);
        } else if (str_ends(line, STR(": SKIPPED:"))) {
            read_skip(&details, rest);
        }
    }
    details.account = str_trim(buf_finish(&account, arena));
    return details;
}

static CaseReport report_of(const Details *details, CaseOutcome outcome, const char *neighbour) {
    CaseReport report = {outcome, .account = details->account, .failed_at = details->failed_at,
                         .neighbour = neighbour};
    if (outcome == CASE_SKIPPED)
        report.remark = details->skip_message;
    if (outcome == CASE_FAILED && details->has_totals && !details->any_failure)
        report.remark = "the case failed though no assertion did, as when one that is tagged "
                        "[!shouldfail] passes";
    if (neighbour) {
        report.harmless_statuses[0] = STATUS_FAILED;
        report.harmless_statuses[1] =
            (int)(details->failures < MOST_STATUS ? details->failures : MOST_STATUS);
    } else if (outcome == CASE_SKIPPED) {
        report.harmless_statuses[0] = STATUS_ALL_SKIPPED;
    }
    return report;
}

static CaseOutcome outcome_without_result(const Details *details) {
    if (details->has_totals)
        return details->own_failure ? CASE_FAILED : CASE_ABSENT;
    return details->any_failure ? CASE_FAILED : CASE_UNFINISHED;
}

static CaseOutcome outcome_of_word(Str word) {
    static const char *const words[] = {
        [CASE_PASSED] = "PASS", [CASE_SKIPPED] = "SKIP", [CASE_FAILED_AS_TAGGED] = "XFAIL"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (str_is(word, words[i]))
            return (CaseOutcome)i;
    return CASE_FAILED;
}

CaseReport catch2_report_read(Arena *arena, const char *name, Str text, Str details_text) {
    Details details = read_details(arena, name, details_text);
    CaseOutcome worst = CASE_PASSED;
    bool has_result = false;
    Str neighbour = {0}, word, line;
    while (text.len) {
        if (str_skip(&text, STR(":test-result: ")) && str_cut(text, ' ', &word, &text)) {
            CaseOutcome outcome = outcome_of_word(word);
            bool is_own = starts_with_name(text, name);
            has_result |= is_own;
            worst = is_own && outcome > worst ? outcome : worst;
            if (!is_own && outcome == CASE_FAILED)
                str_cut(text, '\n', &neighbour, &line);
        }
        str_next_line(&text, &line);
    }
    return report_of(&details, has_result ? worst : outcome_without_result(&details),
                     neighbour.len ? str_dup(arena, neighbour) : NULL);
}

CaseReport catch2_report_read_version_2(Arena *arena, const char *name, Str text, Str unused) {
    (void)unused;
    Details details = read_details(arena, name, text);
    if (!details.has_totals || !details.has_ended)
        return report_of(&details, outcome_without_result(&details), NULL);
    // Where several cases ran, a failure is this one's unless its heading shows otherwise.
    bool has_neighbours = details.cases > 1 && details.neighbours;
    bool is_blamed = has_neighbours ? details.own_failure : details.any_failure;
    int64_t unexplained = details.failed_cases - (has_neighbours ? details.neighbours : 0);
    CaseOutcome outcome = CASE_PASSED;
    if (unexplained > 0 || (is_blamed && (details.failed_cases || !details.allowed_cases)))
        outcome = CASE_FAILED;
    else if (is_blamed)
        outcome = CASE_FAILED_AS_TAGGED;
    return report_of(&details, outcome,
                     has_neighbours && details.failed_cases ? str_dup(arena, details.last_neighbour)
                                                            : NULL);
}
