#include "model/sanitize.h"

#include "base/bounds.h"

static const char *const names[] = {"memory", "race", "init", "sync"};

static bool parse_name(Str name, Loc loc, Sanitize *checks, Diag *diag) {
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (str_is(name, names[i])) {
            *checks |= 1U << i;
            return true;
        }
    }
    if (str_is(name, "all"))
        *checks = SANITIZE_ALL;
    return str_is(name, "all") || str_is(name, "none") ||
           diag_error(diag, loc,
                      "a sanitizer's checks are memory, race, init, sync, all or none, not '%.*s'",
                      STR_ARG(name));
}

bool sanitize_parse(Clause text, Sanitize *checks, Diag *diag) {
    *checks = 0;
    Str rest = text.text, name;
    for (bool more = true; more;) {
        more = str_cut(rest, ',', &name, &rest);
        if (!parse_name(str_trim(name), text.loc, checks, diag))
            return false;
    }
    return true;
}

Words sanitize_names(Arena *arena, Sanitize checks) {
    Words words = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (checks >> i & 1)
            VEC_PUSH(arena, &words, names[i]);
    return words;
}

const char *sanitize_feature(Arena *arena, const char *name) {
    return str_printf(arena, "sanitize-%s", name);
}

static bool same_text(const char *a, const char *b) {
    return str_eq(str_of(a), str_of(b));
}

static bool same_place(Loc a, Loc b) {
    return a.line == b.line && same_text(a.file, b.file);
}

// A tool names the two accesses of a race in either order.
static bool is_repeat(const SanitizerFinding *a, const SanitizerFinding *b) {
    return same_text(a->kind, b->kind) && (a->loc.file || same_text(a->kernel, b->kernel)) &&
           ((same_place(a->loc, b->loc) && same_place(a->other, b->other)) ||
            (same_place(a->loc, b->other) && same_place(a->other, b->loc)));
}

static const size_t texts[] = {
    offsetof(SanitizerFinding, check),    offsetof(SanitizerFinding, kind),
    offsetof(SanitizerFinding, loc.file), offsetof(SanitizerFinding, other.file),
    offsetof(SanitizerFinding, kernel),   offsetof(SanitizerFinding, example),
};

static const char **text_at(SanitizerFinding *finding, size_t number) {
    return (const char **)((char *)finding + texts[number]);
}

void sanitizer_findings_add(Arena *arena, SanitizerFindings *findings, SanitizerFinding finding) {
    VEC_EACH (known, findings) {
        if (is_repeat(known, &finding)) {
            known->count += finding.count;
            known->may_be_more |= finding.may_be_more;
            return;
        }
    }
    if (findings->count >= MAX_KEPT_FINDINGS)
        return;
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const char **text = text_at(&finding, i);
        *text = str_dup_name(arena, *text);
    }
    VEC_PUSH(arena, findings, finding);
}

void sanitizer_findings_add_all(Arena *arena, SanitizerFindings *findings, SanitizerFindings more) {
    VEC_EACH (finding, &more)
        sanitizer_findings_add(arena, findings, *finding);
}

const char *sanitizer_finding_text(Arena *arena, const SanitizerFinding *finding) {
    Buf text = {0};
    buf_printf(&text, "%s: %s", sanitize_feature(arena, finding->check), finding->kind);
    Loc other = finding->other;
    if (other.line && same_text(other.file, finding->loc.file))
        buf_printf(&text, ", with line %d", other.line);
    else if (other.file)
        buf_printf(&text, ", with %s:%d", other.file, other.line);
    if (!finding->loc.file && finding->kernel)
        buf_printf(&text, ", in %s", finding->kernel);
    if (!finding->loc.file && finding->loc.line)
        buf_printf(&text, " at line %d of its source", finding->loc.line);
    buf_printf(&text, " (%zu time%s%s)", finding->count, finding->count == 1 ? "" : "s",
               finding->may_be_more ? " or more" : "");
    return buf_finish(&text, arena).ptr;
}

void sanitizer_findings_put(Buf *body, SanitizerFindings findings) {
    message_put_int(body, (int64_t)findings.count);
    VEC_EACH (finding, &findings) {
        for (size_t i = 0; i < COUNT_OF(texts); i++)
            message_put_name(body, *text_at(finding, i));
        message_put_int(body, finding->loc.line);
        message_put_int(body, finding->other.line);
        message_put_int(body, (int64_t)finding->count);
        message_put_int(body, finding->may_be_more);
    }
}

SanitizerFindings sanitizer_findings_take(Arena *arena, Message *message) {
    SanitizerFindings findings = {0};
    for (int64_t left = message_take_int(message); left > 0 && !message->broken; left--) {
        SanitizerFinding finding = {0};
        for (size_t i = 0; i < COUNT_OF(texts); i++)
            *text_at(&finding, i) = message_take_name(message);
        finding.loc.line = (int)message_take_int(message);
        finding.other.line = (int)message_take_int(message);
        finding.count = (size_t)message_take_int(message);
        finding.may_be_more = message_take_int(message);
        VEC_PUSH(arena, &findings, finding);
    }
    return findings;
}
