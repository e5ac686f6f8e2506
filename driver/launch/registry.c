#include "launch/registry.h"

#include "launch/amber/amber.h"
#include "launch/directives/directives.h"
#include "launch/piglit/piglit.h"

#include <string.h>

static const ScriptFormat *const formats[] = {&directives_format, &piglit_format, &amber_format};

const ScriptFormat *script_format_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (!name || strcmp(formats[i]->name, name) == 0)
            return formats[i];
    return NULL;
}

const char *script_format_of_file(const char *path) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i]->suffix && str_ends(str_of(path), str_of(formats[i]->suffix)))
            return formats[i]->name;
    return NULL;
}

const char *script_format_for(const char *chosen, const char *path) {
    const char *suffix = script_format_find(chosen)->suffix;
    return !suffix || str_ends(str_of(path), str_of(suffix)) ? chosen : NULL;
}

Words script_format_names(Arena *arena) {
    Words names = {0};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        VEC_PUSH(arena, &names, formats[i]->name);
    return names;
}
