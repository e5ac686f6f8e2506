#include "launch/combinations.h"

#include "formula/fill.h"
#include "launch/bindings.h"

enum { MOST_REGISTERS = 65536 };

typedef struct Expansion {
    Arena *arena;
    const LaunchScript *script;
    Scope scope;
    Combinations *combinations;
    Map builds;     // from the macros and the register file size to the build's place
    Words macros;   // the names that the source can see
    size_t visited; // combinations so far, including those that an empty loop or --with cut off
    const Loop *empty;
    const Loop *narrowed; // the last loop in which --with left no value
    Words offered;        // that loop's values
} Expansion;

static bool registers_of(Scope *scope, const LaunchPlan *launch, int *grf) {
    size_t count = 0;
    bool known = !launch->grf.count ||
                 formula_count(scope, launch->grf.items[0], "grf", 1, MOST_REGISTERS, &count);
    *grf = (int)count;
    return known;
}

static bool has_query(const KernelBuild *build, const char *name) {
    VEC_EACH (query, &build->structs)
        if (strcmp(query->name, name) == 0)
            return true;
    return false;
}

// Their names may have template arguments, and so differ from one combination to the next.
static void ask_about_declarations(const Expansion *expansion, KernelBuild *build) {
    Arena *arena = expansion->arena;
    const LaunchScript *script = expansion->script;
    VEC_EACH (record, &script->structs) {
        StructQuery query = {scope_expand(arena, &expansion->scope, (*record)->source_name)};
        if (has_query(build, query.name))
            continue;
        VEC_EACH (member, &(*record)->members)
            VEC_PUSH(arena, &query.members, member->name);
        VEC_PUSH(arena, &build->structs, query);
    }
    VEC_EACH (section, &script->sections)
        VEC_EACH (plan, &section->buffers)
            if ((*plan)->symbol)
                words_add_once(arena, &build->variables,
                               scope_expand(arena, &expansion->scope, (*plan)->symbol));
}

// Combinations that give the source the same macros share a build.
static KernelBuild *need_build(Expansion *expansion, Combination *combination, int grf) {
    Arena *arena = expansion->arena;
    const LaunchScript *script = expansion->script;
    KernelBuilds *builds = &expansion->combinations->builds;
    KernelBuild build = {script->source, script->source_path, .grf = grf};
    Buf identity = {0};
    buf_printf(&identity, "%d", grf);
    VEC_EACH (binding, &combination->bindings) {
        if (!words_has(expansion->macros, binding->name))
            continue;
        VEC_PUSH(arena, &build.macros, (Macro){binding->name, binding->text});
        buf_printf(&identity, "\n%s", binding->text);
    }
    Str key = buf_finish(&identity, arena);
    size_t *place = map_get(&expansion->builds, key);
    if (!place) {
        place = ARENA_NEW(arena, size_t);
        *place = builds->count;
        map_put(arena, &expansion->builds, key, place);
        if (script->format->adjust_build)
            script->format->adjust_build(arena, script, expansion->scope.device, &build);
        VEC_PUSH(arena, builds, build);
    }
    if (!places_have(combination->builds, *place)) {
        VEC_PUSH(arena, &combination->builds, *place);
        ask_about_declarations(expansion, &builds->items[*place]);
    }
    return &builds->items[*place];
}

static bool add_combination(Expansion *expansion) {
    Arena *arena = expansion->arena;
    Scope *scope = &expansion->scope;
    Combination combination = {0};
    VEC_APPEND(arena, &combination.bindings, &scope->bindings);
    for (size_t place = 0; place < expansion->script->builds.count; place++)
        VEC_PUSH(arena, &combination.builds, place);
    VEC_EACH (section, &expansion->script->sections) {
        VEC_EACH (directive, &section->directives) {
            int grf = 0;
            if (directive->kind != DIRECTIVE_LAUNCH || directive->launch.pipeline)
                continue;
            scope->loc = directive->loc;
            if (!registers_of(scope, &directive->launch, &grf))
                return false;
            const char *kernel = scope_expand(arena, scope, directive->launch.kernel);
            words_add_once(arena, &need_build(expansion, &combination, grf)->kernels, kernel);
        }
    }
    if (!combination.builds.count)
        need_build(expansion, &combination, 0);
    VEC_PUSH(arena, &expansion->combinations->all, combination);
    return true;
}

static bool count_combination(Expansion *expansion) {
    if (++expansion->visited <= MAX_COMBINATIONS)
        return true;
    return diag_error(expansion->scope.diag, expansion->script->loops.items[0].loc,
                      "the FOR and EACH lines are past the limit of %d combinations",
                      MAX_COMBINATIONS);
}

static bool is_row_chosen(const Expansion *expansion, const Loop *loop, const Binding *row) {
    for (size_t i = 0; loop->kind != LOOP_LET && i < loop->names.count; i++)
        if (!binding_is_chosen(&row[i], expansion->script->options.with))
            return false;
    return true;
}

static void note_narrowed(Expansion *expansion, const Loop *loop, Bindings values) {
    enum { MOST_OFFERED = 12 };
    Arena *arena = expansion->arena;
    expansion->narrowed = loop;
    expansion->offered = (Words){0};
    for (size_t at = 0; at < values.count; at += loop->names.count) {
        Words row = {0};
        for (size_t i = at; i < at + loop->names.count; i++)
            VEC_PUSH(arena, &row,
                     str_printf(arena, "%s=%s", values.items[i].name, values.items[i].text));
        bool is_last = expansion->offered.count == MOST_OFFERED;
        VEC_PUSH(arena, &expansion->offered, is_last ? "..." : words_join(arena, row, ","));
        if (is_last)
            break;
    }
}

// Goes through the loop at `depth`, which may use the earlier ones.
static bool expand(Expansion *expansion, size_t depth) {
    Scope *scope = &expansion->scope;
    if (depth == expansion->script->loops.count)
        return count_combination(expansion) && add_combination(expansion);
    const Loop *loop = &expansion->script->loops.items[depth];
    Bindings values = {0};
    bool any_chosen = false;
    scope->loc = loop->loc;
    if (!bindings_of_loop(expansion->arena, scope, loop, &values))
        return false;
    for (size_t at = 0; at < values.count; at += loop->names.count) {
        if (!is_row_chosen(expansion, loop, &values.items[at]))
            continue;
        any_chosen = true;
        for (size_t i = 0; i < loop->names.count; i++)
            VEC_PUSH(expansion->arena, &scope->bindings, values.items[at + i]);
        if (!expand(expansion, depth + 1))
            return false;
        scope->bindings.count -= loop->names.count;
    }
    if (!values.count)
        expansion->empty = loop;
    else if (!any_chosen)
        note_narrowed(expansion, loop, values);
    return any_chosen || count_combination(expansion);
}

static Words swept_names(Arena *arena, const LaunchScript *script, bool only_macros) {
    Words names = {0};
    VEC_EACH (loop, &script->loops)
        VEC_EACH (name, &loop->names)
            if (only_macros ? loop->kind == LOOP_FOR && !words_has(script->unseen_macros, *name)
                            : loop->kind != LOOP_LET)
                VEC_PUSH(arena, &names, *name);
    return names;
}

static Ending check_with(Arena *arena, const LaunchScript *script, const char **reason,
                         Diag *diag) {
    VEC_EACH (choice, &script->options.with) {
        Words names = swept_names(arena, script, false);
        Str name, value;
        str_cut(str_of(*choice), '=', &name, &value);
        if (words_has_str(names, name))
            continue;
        *reason = str_printf(arena, "--with %s: no FOR or EACH has the name %.*s", *choice,
                             STR_ARG(name));
        if (script->options.with_may_miss)
            return ENDED_SELF_SKIPPED;
        diag_report_error(diag, (Loc){script->path}, "%s", *reason);
        if (names.count)
            diag_hint(diag, "this script has %s", words_join(arena, names, ", "));
        *reason = NULL;
        return ENDED_MALFORMED;
    }
    return ENDED_PASSED;
}

static void notice_device(void *property, const Formula *part) {
    if (part->kind == FORMULA_DEVICE)
        *(const char **)property = part->name;
}

// A property that the loop's values, or the earlier loops', depend on; or NULL.
static const char *device_behind(const LaunchScript *script, const Loop *last) {
    const char *property = NULL;
    for (const Loop *loop = script->loops.items; loop <= last; loop++) {
        VEC_EACH (row, &loop->rows) {
            VEC_EACH (item, &row->items)
                if (item->formula)
                    model_walk(item->formula, notice_device, (void *)&property);
            VEC_EACH (bound, &row->range)
                model_walk(*bound, notice_device, (void *)&property);
        }
    }
    return property;
}

static Ending explain_none(const Expansion *expansion, const char **reason) {
    Arena *arena = expansion->arena;
    const LaunchScript *script = expansion->script;
    const Loop *loop = expansion->narrowed ? expansion->narrowed : expansion->empty;
    BUG_UNLESS(loop);
    const char *property = device_behind(script, loop), *cause = NULL;
    const char *keyword = loop->kind == LOOP_FOR ? "FOR" : "EACH";
    if (expansion->narrowed)
        cause = str_printf(arena, "--with %s leaves no combination; the %s has %s",
                           words_join(arena, script->options.with, ","), keyword,
                           words_join(arena, expansion->offered, " "));
    else if (loop->rows.items[0].range.count)
        cause = str_printf(arena, "%s: %s has no values, since its range is empty", keyword,
                           loop->names.items[0]);
    else
        cause = str_printf(arena, "%s: %s has no values, since device.%s is empty", keyword,
                           loop->names.items[0], property);
    if (expansion->narrowed ? script->options.with_may_miss : property != NULL) {
        *reason = cause;
        return ENDED_SELF_SKIPPED;
    }
    diag_report_error(expansion->scope.diag, loop->loc, "%s", cause);
    return ENDED_MALFORMED;
}

// Evaluates sizeof without the device's layout, which is not known before the build.
static bool size_before_build(Scope *scope, const Formula *formula, size_t *size) {
    ElementType type;
    if (formula->place != SIZE_OF_ELEMENT)
        return scope_error(scope, "sizeof(%s) is not known before the build", formula->name);
    if (!scope_type(scope, formula->name, &type))
        return false;
    *size = element_type_size(type);
    return type.width != 3 || scope_error(scope, "the size of a vector of three depends on the "
                                                 "API, and is not known before the build");
}

Ending combinations_make(Arena *arena, const LaunchScript *script, const Device *device,
                         Combinations *combinations, const char **reason, Diag *diag) {
    *combinations = (Combinations){0};
    Ending ending = check_with(arena, script, reason, diag);
    if (ending == ENDED_PASSED && script->format->admit)
        ending = script->format->admit(arena, script, device, reason, diag);
    if (ending != ENDED_PASSED)
        return ending;
    VEC_APPEND(arena, &combinations->builds, &script->builds);
    Expansion expansion = {arena,
                           script,
                           {diag, .device = device, .size_of = size_before_build},
                           combinations,
                           .macros = swept_names(arena, script, true)};
    if (!expand(&expansion, 0))
        return ENDED_MALFORMED;
    return combinations->all.count ? ENDED_PASSED : explain_none(&expansion, reason);
}

bool combinations_find_build(const Combinations *combinations, const Combination *combination,
                             Scope *scope, const LaunchPlan *launch, size_t *build) {
    int grf = 0;
    if (launch->pipeline) {
        *build = launch->pipeline->build;
        return true;
    }
    if (!registers_of(scope, launch, &grf))
        return false;
    VEC_EACH (place, &combination->builds)
        if (combinations->builds.items[*place].grf == grf)
            *build = *place;
    return true;
}

const char *combination_describe(Arena *arena, const LaunchScript *script,
                                 const Combination *combination, const char *separator) {
    Words parts = {0};
    const Binding *binding = combination->bindings.items;
    VEC_EACH (loop, &script->loops) {
        for (size_t i = 0; i < loop->names.count; i++, binding++)
            if (loop->kind != LOOP_LET)
                VEC_PUSH(arena, &parts, str_printf(arena, "%s=%s", binding->name, binding->text));
    }
    return parts.count ? words_join(arena, parts, separator) : NULL;
}
