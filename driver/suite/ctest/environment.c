#include "suite/ctest/environment.h"

#include "base/bounds.h"
#include "base/path.h"
#include "os/file.h"
#include "os/process.h"

#include <ctype.h>
#include <sys/stat.h>

#define GROUP_VARIABLE "CTEST_RESOURCE_GROUP"
#define MASK_ENDING "_VISIBLE_DEVICES"

static const struct {
    const char *name, *separator;
    bool prepends;
} additions[] = {
    {"string_append", ""},      {"string_prepend", "", true},
    {"path_list_append", ":"},  {"path_list_prepend", ":", true},
    {"cmake_list_append", ";"}, {"cmake_list_prepend", ";", true},
};

// `before` is what `reset` goes back to. False for an unknown operation.
static bool modify(Arena *arena, Env before, Env *env, const char *name, Str operation,
                   const char *value) {
    const char *old = env_get(*env, name);
    for (size_t i = 0; i < COUNT_OF(additions); i++) {
        if (!str_is(operation, additions[i].name))
            continue;
        if (old && *old)
            value = str_printf(arena, "%s%s%s", additions[i].prepends ? value : old,
                               additions[i].separator, additions[i].prepends ? old : value);
        operation = STR("set");
    }
    if (!words_has_str(WORDS("set", "unset", "reset"), operation))
        return false;
    if (!str_is(operation, "set"))
        value = str_is(operation, "reset") ? env_get(before, name) : NULL;
    if (value)
        env_set(arena, env, name, value);
    else
        env_unset(arena, env, name);
    return true;
}

bool ctest_environment_apply(Arena *arena, const CtestEntry *entry, Words pin, Env *env,
                             Diag *diag) {
    env_unset(arena, env, GROUP_VARIABLE "_COUNT");
    VEC_EACH (setting, &pin)
        env_put(arena, env, *setting);
    env_put(arena, env, "CTEST_INTERACTIVE_DEBUG_MODE=1");
    if (*entry->query->configuration)
        env_set(arena, env, "CMAKE_CONFIG_TYPE", entry->query->configuration);
    VEC_EACH (setting, &entry->environment)
        (strchr(*setting, '=') ? env_put : env_unset)(arena, env, *setting);
    Env before = *env;
    VEC_EACH (change, &entry->modifications) {
        Str name, rest, operation, value;
        if (!str_cut(str_of(*change), '=', &name, &rest) ||
            !str_cut(rest, ':', &operation, &value) ||
            !modify(arena, before, env, str_dup(arena, name), operation, value.ptr))
            return diag_error(
                diag, entry->loc,
                "ENVIRONMENT_MODIFICATION has '%s', which is not NAME=OPERATION:VALUE "
                "with one of ctest's operations",
                *change);
    }
    return true;
}

static CtestMask mask_in(Arena *arena, Str text) {
    if (!str_has(text, STR(GROUP_VARIABLE)))
        return (CtestMask){0};
    Str rest = text;
    for (size_t end; (end = str_find(rest, STR(MASK_ENDING))) != STR_NONE;) {
        size_t start = end;
        while (start && isupper((unsigned char)rest.ptr[start - 1]))
            start--;
        end += strlen(MASK_ENDING);
        Str before = str_slice(rest, 0, start);
        if (!str_ends(before, STR("$")) && !str_ends(before, STR("${")))
            return (CtestMask){str_dup(arena, str_slice(rest, start, end)),
                               !memchr(text.ptr, 0, text.len)};
        rest = str_from(rest, end);
    }
    return (CtestMask){0};
}

static CtestMask mask_in_file(Arena *arena, const char *path) {
    Arena scratch = {0};
    Str text = STR("");
    struct stat status;
    if (path && stat(path, &status) == 0 && S_ISREG(status.st_mode))
        file_read(&scratch, path, MAX_SOURCE_BYTES, &text, NULL);
    CtestMask mask = mask_in(arena, text);
    arena_release(&scratch);
    return mask;
}

// Looks for such code in the words of the command, and in the files and programs that they name, as
// `-PFILE` and `sh -c "FILE ..."` do.
static CtestMask find_own_mask(Arena *arena, const CtestEntry *entry, Env env) {
    Words names = {0};
    VEC_EACH (word, &entry->command) {
        CtestMask mask = mask_in(arena, str_of(*word));
        if (mask.variable)
            return mask;
        Words pieces = words_split(arena, str_of(*word), " \t\n\"'=;|&<>()");
        VEC_PUSH(arena, &pieces, strchr(*word, '=') ? strchr(*word, '=') + 1 : *word);
        VEC_EACH (piece, &pieces)
            words_add_once(arena, &names, *piece + (str_starts(str_of(*piece), STR("-P")) ? 2 : 0));
    }
    CtestMask mask = {0};
    for (size_t i = 0; !mask.variable && i < names.count; i++) {
        const char *path = path_join(arena, entry->folder, names.items[i]);
        mask = mask_in_file(arena, file_exists(path)
                                       ? path
                                       : process_find(arena, names.items[i], env, entry->folder));
    }
    return mask;
}

// A device's ID in CTEST_RESOURCE_GROUP_*. A pinned program numbers its devices from 0. One that
// sets its own mask needs the ID by which the whole machine knows the device.
static const char *id_of(Arena *arena, CtestMask mask, Env unpinned, Devices devices,
                         size_t place) {
    if (!mask.variable)
        return str_printf(arena, "%zu", place);
    size_t ordinal = (size_t)devices.items[place]->ordinal;
    Words inherited = words_split(arena, str_of(env_get(unpinned, mask.variable)), ",");
    return mask.is_sure && ordinal < inherited.count ? inherited.items[ordinal]
                                                     : str_printf(arena, "%zu", ordinal);
}

static void extend(Arena *arena, Env *env, const char *name, const char *separator,
                   const char *item) {
    const char *old = env_get(*env, name);
    env_set(arena, env, name,
            old && *old ? str_printf(arena, "%s%s%s", old, separator, item) : item);
}

CtestMask ctest_environment_find_mask(Arena *arena, const CtestEntry *entry, Env env) {
    if (!entry->cards.count)
        return (CtestMask){0};
    // The test's own PATH decides which programs it names.
    Diag said_later = {0};
    ctest_environment_apply(arena, entry, (Words){0}, &env, &said_later);
    diag_release(&said_later);
    return find_own_mask(arena, entry, env);
}

Words ctest_environment_pin(Arena *arena, const CtestEntry *entry, CtestMask mask, Devices devices,
                            Words pin, Env unpinned) {
    if (!entry->cards.count || !devices.count)
        return pin;
    Env groups = {0};
    env_put(arena, &groups, str_printf(arena, GROUP_VARIABLE "_COUNT=%d", entry->group_count));
    for (int group = 0; group < entry->group_count; group++)
        env_put(arena, &groups, str_printf(arena, GROUP_VARIABLE "_%d=", group));
    for (size_t i = 0; i < entry->cards.count; i++) {
        const CtestResource *card = &entry->cards.items[i];
        const char *types = str_printf(arena, GROUP_VARIABLE "_%d", card->group);
        char *units = str_printf(arena, "%s_%s", types, card->type);
        for (char *letter = units; *letter; letter++)
            *letter = (char)toupper((unsigned char)*letter);
        if (!env_get(groups, units))
            extend(arena, &groups, types, ",", card->type);
        extend(arena, &groups, units, ";",
               str_printf(arena, "id:%s,slots:%d",
                          id_of(arena, mask, unpinned, devices, i % devices.count), card->slots));
    }
    VEC_EACH (setting, &pin)
        if (!mask.variable || !strstr(*setting, MASK_ENDING "="))
            env_put(arena, &groups, *setting);
    return groups.entries;
}
