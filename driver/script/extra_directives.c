#include "script/extra_directives.h"

#include "script/compare.h"

static const struct {
    const char *key;
    Keyword keyword;
    const char *shape; // with a 9 for each digit; NULL for any version
    const char *example;
} kinds[] = {
    {"lin", KEYWORD_L0_DRIVER, "99999", "27501"},
    {"win", KEYWORD_WINDOWS_DRIVER, "999.9999", "101.4943"},
    {"cpu", KEYWORD_CPU_DRIVER, NULL, "2026"},
};

bool run_if_parse(Arena *arena, const Directive *directive, Step *step, Diag *diag) {
    Str condition, command;
    if (!str_cut(directive->text, ',', &condition, &command) || !str_trim(condition).len ||
        !command.len)
        return diag_error(diag, directive->loc,
                          "RUN-IF: takes an expression, a comma and a command");
    command = str_trim(command);
    if (str_ends(command, STR("\\")))
        return diag_error(diag, directive->loc, "RUN-IF: cannot be continued with '\\'");
    if (str_starts(command, STR("%{")) && str_ends(command, STR("%}")))
        command = str_slice(command, 2, command.len - 2);
    const char *text =
        str_printf(arena, "%%if %.*s %%{ %.*s %%}", STR_ARG(str_trim(condition)), STR_ARG(command));
    *step = (Step){STEP_RUN, directive->loc, NULL, str_of(text)};
    return true;
}

static bool has_shape(Str version, const char *shape) {
    if (!is_version(version))
        return false;
    for (size_t i = 0; shape && i < version.len; i++)
        if (version.len != strlen(shape) || (version.ptr[i] == '.') != (shape[i] == '.'))
            return false;
    return true;
}

// Adds a comparison that holds if the driver is too old. It is false for a device that reports no
// such version, so that device is not refused here.
static bool add_bound(Buf *expr, size_t kind, Clause version, bool named[], Diag *diag) {
    if (named[kind])
        return diag_error(diag, version.loc, "the '%s' driver version is given twice",
                          kinds[kind].key);
    if (!has_shape(version.text, kinds[kind].shape))
        return diag_error(diag, version.loc, "'%.*s' is no '%s' driver version, such as %s",
                          STR_ARG(version.text), kinds[kind].key, kinds[kind].example);
    named[kind] = true;
    buf_printf(expr, "%sintel-driver-%s < %.*s", expr->len ? " || " : "", kinds[kind].key,
               STR_ARG(version.text));
    return true;
}

static bool add_keyed_bounds(Buf *expr, const Directive *directive, bool named[], Diag *diag) {
    Str rest = directive->text, entry, key, version;
    do {
        str_cut(rest, ',', &entry, &rest);
        str_cut(entry, ':', &key, &version);
        size_t kind = 0;
        while (kind < COUNT_OF(kinds) && !str_is(str_trim(key), kinds[kind].key))
            kind++;
        if (kind == COUNT_OF(kinds))
            return diag_error(diag, directive->loc,
                              "expected 'lin:', 'win:' or 'cpu:' and a version, not '%.*s'",
                              STR_ARG(str_trim(entry)));
        if (!add_bound(expr, kind, (Clause){str_trim(version), directive->loc}, named, diag))
            return false;
    } while (rest.len);
    return true;
}

bool driver_rules_add(Arena *arena, const Directive *directive, DriverBounds *bounds,
                      Script *script, Diag *diag) {
    Buf too_old = {0};
    bool ok = directive->keyword == KEYWORD_INTEL_DRIVER &&
              add_keyed_bounds(&too_old, directive, bounds->combined, diag);
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        if (directive->keyword == kinds[kind].keyword) {
            Clause version = {str_trim(directive->text), directive->loc};
            ok = add_bound(&too_old, kind, version, bounds->single, diag);
            bounds->last_single = directive->loc;
        }
    }
    const char *expr = str_printf(arena, "!intel || !(%s)", buf_finish(&too_old, arena).ptr);
    const char *written =
        str_printf(arena, "%s%.*s", keyword_text(directive->keyword).ptr, STR_ARG(directive->text));
    VEC_PUSH(arena, &script->driver_rules,
             (DriverRule){{str_of(written), directive->loc}, str_of(expr)});
    return ok;
}

// An Intel device must report a version for at least one of the single-driver directives.
void driver_rules_finish(Arena *arena, const DriverBounds *bounds, Script *script) {
    const char *expr = "!intel";
    Words written = {0};
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        if (bounds->single[kind]) {
            expr = str_printf(arena, "%s || intel-driver-%s >= 0", expr, kinds[kind].key);
            VEC_PUSH(arena, &written, keyword_text(kinds[kind].keyword).ptr);
        }
    }
    if (written.count) {
        Clause names = {str_of(words_join(arena, written, " ")), bounds->last_single};
        VEC_PUSH(arena, &script->driver_rules, (DriverRule){names, str_of(expr)});
    }
}
