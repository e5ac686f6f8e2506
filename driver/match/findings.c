#include "match/findings.h"

#include "match/nearest.h"

#include <ctype.h>

// One result that is being reported.
typedef struct Telling {
    Findings *findings;
    const Attempt *attempt;
    MarkKind kind;
    bool aloud; // also print it; a success goes only into the dump, if there is one
} Telling;

static bool dumps(const Findings *findings) {
    return findings->options->dump_when != DUMP_NEVER;
}

static void add_mark(Findings *findings, Mark mark) {
    if (dumps(findings))
        VEC_PUSH(findings->log->arena, &findings->marks, mark);
}

static void add_note(const Telling *telling, Str range, const char *note) {
    add_mark(telling->findings, (Mark){telling->kind, telling->attempt->check, range, note});
    if (telling->aloud)
        log_say(telling->findings->log, LEVEL_NOTE, range, "%s", note);
}

static void add_escaped(Buf *out, Str text) {
    for (size_t i = 0; i < text.len; i++) {
        unsigned char byte = text.ptr[i];
        if (byte == '\\' || byte == '"' || byte == '\t' || byte == '\n')
            buf_printf(out, "\\%c", byte == '\t' ? 't' : byte == '\n' ? 'n' : byte);
        else if (isprint(byte))
            buf_putc(out, (char)byte);
        else
            buf_printf(out, "\\%03o", byte);
    }
}

static const char *describe_value(Arena *arena, Str name, Str value) {
    Str shown = str_slice(value, 0, LOG_WIDEST_LINE);
    bool plain = true;
    for (size_t i = 0; i < shown.len; i++)
        plain &= isprint((unsigned char)shown.ptr[i]) && shown.ptr[i] != '"';
    Buf note = {0};
    buf_puts(&note, "with \"");
    add_escaped(&note, name);
    buf_puts(&note, "\" equal to \"");
    (plain ? buf_add : add_escaped)(&note, shown);
    buf_puts(&note, shown.len < value.len ? "...\"" : "\"");
    buf_puts(&note, plain ? "" : " (escaped value)");
    return buf_finish(&note, arena).ptr;
}

static void tell_values(const Telling *telling, Str place) {
    const Search *search = telling->attempt->search;
    for (size_t i = 0; i < search->values.count; i++) {
        const Piece *piece = &search->pattern->pieces.items[i];
        Str value = search->values.items[i];
        if (piece->kind != PIECE_TEXT && value.ptr)
            add_note(telling, place_at(place),
                     describe_value(telling->findings->log->arena, piece->text, value));
    }
}

static void tell_captures(const Telling *telling) {
    VEC_EACH (definition, &telling->attempt->check->pattern.definitions)
        add_note(telling, definition->variable->text,
                 str_printf(telling->findings->log->arena, "captured var \"%.*s\"",
                            STR_ARG(definition->variable->name)));
}

static void tell_headline(const Telling *telling, const char *verb) {
    const Check *check = telling->attempt->check;
    Log *log = telling->findings->log;
    if (!telling->aloud)
        return;
    log_say(log, telling->kind < MARK_EXCLUDED ? LEVEL_REMARK : LEVEL_ERROR,
            place_at(check->pattern.text), "%.*s: %s string %s in input%s", STR_ARG(check->name),
            check->kind == CHECK_NOT ? "excluded" : "expected", verb,
            check->count > 1
                ? str_printf(log->arena, " (%d out of %d)", telling->attempt->number, check->count)
                : "");
}

void findings_match(Findings *findings, const Attempt *attempt, Str match) {
    const Check *check = attempt->check;
    bool excluded = check->kind == CHECK_NOT;
    findings->last_match = findings->marks.count;
    if (!excluded &&
        !(check->kind == CHECK_END ? findings->options->very_verbose : findings->options->verbose))
        return;
    Telling telling = {findings, attempt, excluded ? MARK_EXCLUDED : MARK_FOUND,
                       excluded || !dumps(findings)};
    add_mark(findings, (Mark){telling.kind, check, match});
    tell_headline(&telling, "found");
    if (telling.aloud)
        log_say(findings->log, LEVEL_NOTE, match, "found here");
    if (attempt->search) {
        tell_values(&telling, match);
        tell_captures(&telling);
    }
}

static void tell_nearest(Findings *findings, const Attempt *attempt) {
    Telling telling = {findings, attempt, MARK_NEAR, true};
    Faults numbers = nearest_numbers(findings->log->arena, attempt->search, attempt->region);
    VEC_EACH (number, &numbers)
        add_note(&telling, number->place, number->cause);
    Str place = numbers.count ? NO_PLACE : nearest_miss(attempt->search, attempt->region);
    if (place.ptr) {
        add_mark(findings, (Mark){MARK_NEAR, attempt->check, place});
        log_say(findings->log, LEVEL_NOTE, place, "possible intended match here");
    }
}

void findings_no_match(Findings *findings, const Attempt *attempt) {
    const Check *check = attempt->check;
    Faults faults = attempt->search->faults;
    MarkKind kind = faults.count               ? MARK_FAULTY
                    : check->kind == CHECK_NOT ? MARK_ABSENT
                                               : MARK_NOT_FOUND;
    if (kind == MARK_ABSENT && !findings->options->very_verbose)
        return;
    Telling telling = {findings, attempt, kind, kind != MARK_ABSENT || !dumps(findings)};
    add_mark(findings, (Mark){kind, check, attempt->region});
    VEC_EACH (fault, &faults) {
        log_say(findings->log, LEVEL_ERROR, fault->place, "%s", fault->cause);
        add_mark(findings, (Mark){kind, check, place_at(attempt->region),
                                  str_dup(findings->log->arena, str_of(fault->cause))});
    }
    if (!faults.count && telling.aloud) {
        tell_headline(&telling, "not found");
        log_say(findings->log, LEVEL_NOTE, place_at(attempt->region), "scanning from here");
    }
    tell_values(&telling, attempt->region);
    if (kind == MARK_NOT_FOUND && check->kind != CHECK_EMPTY)
        tell_nearest(findings, attempt);
}

static void remark_last_match(Findings *findings, MarkKind kind) {
    for (size_t i = findings->last_match; i < findings->marks.count; i++)
        findings->marks.items[i].kind = kind;
}

void findings_wrong_line(Findings *findings, const Check *check, Str skipped, Str match) {
    Log *log = findings->log;
    size_t first_break = 0;
    while (first_break < skipped.len && skipped.ptr[first_break] != '\n' &&
           skipped.ptr[first_break] != '\r')
        first_break++;
    bool too_far = check->kind != CHECK_SAME && first_break < skipped.len;
    Str name, modifiers;
    str_cut(check->name, '{', &name, &modifiers);
    log_say(log, LEVEL_ERROR, place_at(check->pattern.text), "%.*s: %s", STR_ARG(name),
            check->kind == CHECK_SAME ? "is not on the same line as the previous match"
            : too_far                 ? "is not on the line after the previous match"
                                      : "is on the same line as previous match");
    log_say(log, LEVEL_NOTE, place_at(match), "'next' match was here");
    log_say(log, LEVEL_NOTE, place_at(skipped), "previous match ended here");
    if (too_far)
        log_say(log, LEVEL_NOTE, place_at(str_from(skipped, first_break + 1)),
                "non-matching line after previous match is here");
    if (findings->options->verbose)
        remark_last_match(findings, MARK_WRONG_LINE);
    else
        add_mark(findings, (Mark){MARK_WRONG_LINE, check, match});
}

void findings_discard(Findings *findings, Str earlier) {
    if (dumps(findings))
        remark_last_match(findings, MARK_DISCARDED);
    else
        log_say(findings->log, LEVEL_NOTE, earlier,
                "match discarded, overlaps earlier DAG match here");
}
