#include "suite/source.h"

#include "base/path.h"
#include "launch/launch_script.h"
#include "launch/registry.h"
#include "script/expand.h"
#include "suite/cases.h"

#include <limits.h>

// In a file with no launch script, SOURCE: may be a remark or a prefix of FileCheck's.
static bool may_launch(const Source *source) {
    bool launches = str_has(source->text, STR("LAUNCH:"));
    VEC_EACH (step, &source->script.steps)
        launches |= str_has(step->text, STR("%{launch}"));
    return launches;
}

// Empty if the path depends on the device, since it could then have any suffix.
static const char *suffix_of_launch_source(Arena *arena, const Source *source) {
    const Config *config = source->test->config;
    Expansion expansion = {
        .config = config, .paths = source->paths, .features = {&config->features}};
    Clause path = source->launch_source;
    Diag unheard = {0};
    bool known = !str_has(path.text, STR("%if")) &&
                 script_expand_text(arena, &source->script, &expansion, &path, &unheard);
    diag_release(&unheard);
    return known ? path_suffix(str_dup(arena, path.text)) : "";
}

bool source_load(Arena *arena, const Test *test, Source *source, Diag *diag) {
    *source =
        (Source){.test = test, .paths = test_paths(arena, test), .suffix = path_suffix(test->file)};
    source->launch_format = script_format_for(test->config->launch_format, test->file);
    // A ctest test's name is not a file name, so its ending is not a suffix.
    if (test_entry(test))
        source->suffix = "";
    if (!cases_load_script(arena, test, &source->text, &source->script, diag))
        return false;
    if (test->unsupported_not)
        source->script.unsupported = (Clauses){0};
    source->script.ruled_out = test->unsupported && !test->unsupported_not;
    if (test->config->suite->backends.count && may_launch(source))
        source->launch_source =
            launch_script_source(arena, source->paths.source, source->text, source->launch_format);
    // A launch expands the path with the definitions above its own RUN line. Anything else that
    // expands it uses all definitions.
    source->launch_source.loc.line = INT_MAX;
    if (source->launch_source.text.len)
        source->suffix = suffix_of_launch_source(arena, source);
    return true;
}

Clauses source_conditions(Arena *arena, const Source *source) {
    Clauses conditions = {0};
    VEC_APPEND(arena, &conditions, &source->script.required);
    VEC_APPEND(arena, &conditions, &source->script.unsupported);
    VEC_EACH (xfail, &source->script.xfail)
        if (!str_is(xfail->text, "*"))
            VEC_PUSH(arena, &conditions, *xfail);
    return conditions;
}
