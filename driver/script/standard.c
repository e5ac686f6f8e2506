#include "script/standard.h"

#include "base/path.h"
#include "os/file.h"

typedef enum Base { SOURCE, SOURCE_FOLDER, TEMP, TEMP_FOLDER, TEMP_STEM, ROOT, COLON } Base;
typedef enum Form { PLAIN, NAME, STEM, REAL, FOR_SED, RELATIVE } Form;

static const struct {
    const char *key;
    Base base;
    Form form;
} standard[] = {
    {"%s", SOURCE, PLAIN},
    {"%t", TEMP, PLAIN},
    {"%S", SOURCE_FOLDER, PLAIN},
    {"%p", SOURCE_FOLDER, PLAIN},
    {"%/s", SOURCE, PLAIN},
    {"%/t", TEMP, PLAIN},
    {"%/S", SOURCE_FOLDER, PLAIN},
    {"%/p", SOURCE_FOLDER, PLAIN},
    {"%/et", TEMP, PLAIN},
    {"%:s", SOURCE, RELATIVE},
    {"%:t", TEMP, RELATIVE},
    {"%:S", SOURCE_FOLDER, RELATIVE},
    {"%:p", SOURCE_FOLDER, RELATIVE},
    {"%{s:real}", SOURCE, REAL},
    {"%{t:real}", TEMP, REAL},
    {"%{S:real}", SOURCE_FOLDER, REAL},
    {"%{p:real}", SOURCE_FOLDER, REAL},
    {"%{/s:real}", SOURCE, REAL},
    {"%{/t:real}", TEMP, REAL},
    {"%{/S:real}", SOURCE_FOLDER, REAL},
    {"%{/p:real}", SOURCE_FOLDER, REAL},
    {"%{/s:regex_replacement}", SOURCE, FOR_SED},
    {"%{/t:regex_replacement}", TEMP, FOR_SED},
    {"%{/S:regex_replacement}", SOURCE_FOLDER, FOR_SED},
    {"%{/p:regex_replacement}", SOURCE_FOLDER, FOR_SED},
    {"%{s:basename}", SOURCE, NAME},
    {"%{s:stem}", SOURCE, STEM},
    {"%basename_t", TEMP_STEM, NAME},
    {"%{t:stem}", TEMP_STEM, NAME},
    {"%{t:folder}", TEMP_FOLDER, PLAIN},
    {"%{pathsep}", COLON, PLAIN},
    {"%{fs-src-root}", ROOT, PLAIN},
    {"%{fs-tmp-root}", ROOT, PLAIN},
    {"%{fs-sep}", ROOT, PLAIN},
};
_Static_assert(COUNT_OF(standard) == STANDARD_COUNT, "STANDARD_COUNT is the table's length");

static const char *base_path(Arena *arena, TestPaths paths, Base base) {
    switch (base) {
    case SOURCE:
        return paths.source;
    case SOURCE_FOLDER:
        return path_folder(arena, paths.source);
    case TEMP:
        return paths.temp;
    case TEMP_FOLDER:
        return path_folder(arena, paths.temp);
    case TEMP_STEM:
        return str_dup(arena,
                       (Str){paths.temp, strlen(paths.temp) - strlen(path_suffix(paths.temp))});
    case ROOT:
        return "/";
    case COLON:
        return ":";
    }
    BUG("unknown base");
}

// The name without its last suffix. Leading dots do not start a suffix.
static Str stem_of(const char *name) {
    const char *dot = strrchr(name + strspn(name, "."), '.');
    return dot ? (Str){name, (size_t)(dot - name)} : str_of(name);
}

static Str in_form(Arena *arena, const char *path, Form form) {
    switch (form) {
    case PLAIN:
        return str_of(path);
    case NAME:
        return str_of(path_base(path));
    case STEM:
        return stem_of(path_base(path));
    case REAL:
        return str_of(file_real_so_far(arena, path));
    case FOR_SED:
        return str_replace(arena, str_replace(arena, str_of(path), STR("@"), STR("\\@")), STR("&"),
                           STR("\\&"));
    case RELATIVE:
        return str_from(str_of(path), 1);
    }
    BUG("unknown form");
}

// Takes a key from the front of the text and gives its seal, or else takes and gives the `%`.
static Str take_key(StandardValues *values, Seals *seals, Str *text) {
    for (size_t i = 0; i < STANDARD_COUNT; i++) {
        if (!str_skip(text, str_of(standard[i].key)))
            continue;
        if (!values->seals[i].len) {
            const char *path = base_path(seals->arena, values->paths, standard[i].base);
            values->seals[i] = seal_path(seals, in_form(seals->arena, path, standard[i].form));
        }
        return values->seals[i];
    }
    *text = str_from(*text, 1);
    return STR("%");
}

Str standard_substitute(StandardValues *values, Seals *seals, Str text) {
    if (!str_has(text, STR("%")))
        return text;
    Buf out = {0};
    for (size_t at; (at = str_find(text, STR("%"))) != STR_NONE;) {
        buf_add(&out, str_slice(text, 0, at));
        text = str_from(text, at);
        buf_add(&out, take_key(values, seals, &text));
    }
    buf_add(&out, text);
    return buf_finish(&out, seals->arena);
}

bool standard_has(const char *key) {
    for (size_t i = 0; i < STANDARD_COUNT; i++)
        if (strcmp(standard[i].key, key) == 0)
            return true;
    return false;
}

void standard_add_keys(Arena *arena, Words *keys) {
    for (size_t i = 0; i < STANDARD_COUNT; i++)
        VEC_PUSH(arena, keys, standard[i].key);
}
