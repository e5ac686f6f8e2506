#include "compile/recipe.h"

static const char *place_names[PLACE_COUNT] = {
    [PLACE_SOURCE] = "source", [PLACE_OUTPUT] = "output", [PLACE_OPTIONS] = "options",
    [PLACE_MACROS] = "macros", [PLACE_GRF] = "grf",       [PLACE_FOLDER] = "folder",
    [PLACE_KERNEL] = "kernel",
};

// Plain text, and the name of the place that follows it, if one does.
typedef struct Piece {
    Str text;
    const char *name;
} Piece;
typedef VEC(Piece) Pieces;

// `%%` is `%`, as on a RUN line.
static Pieces pieces_of(Arena *arena, const char *word) {
    Pieces pieces = {0};
    for (Str rest = str_of(word), name; rest.len;) {
        Piece piece = {0};
        bool has_percent = str_cut(rest, '%', &piece.text, &rest);
        if (str_starts(rest, STR("{")) && str_cut(str_from(rest, 1), '}', &name, &(Str){0})) {
            piece.name = str_dup(arena, name);
            rest = str_from(rest, name.len + strlen("{}"));
        } else if (has_percent) {
            piece.text.len++;
            str_skip(&rest, STR("%"));
        }
        VEC_PUSH(arena, &pieces, piece);
    }
    return pieces;
}

static Place place_named(const char *name) {
    Place place = 0;
    while (place < PLACE_COUNT && !str_is(str_of(name), place_names[place]))
        place++;
    return place;
}

// The name of the device's property that it stands for, or NULL.
static const char *property_named(const char *name) {
    Str rest = str_of(name);
    return str_skip(&rest, STR("device.")) && rest.len ? rest.ptr : NULL;
}

// The one that is not a property, or PLACE_COUNT.
static Place place_in(Pieces pieces) {
    VEC_EACH (piece, &pieces)
        if (place_named(piece->name) < PLACE_COUNT)
            return place_named(piece->name);
    return PLACE_COUNT;
}

bool recipe_check_word(Arena *arena, const char *word, Loc loc, Diag *diag) {
    Pieces pieces = pieces_of(arena, word);
    VEC_EACH (piece, &pieces) {
        if (!piece->name || property_named(piece->name))
            continue;
        if (place_named(piece->name) == PLACE_COUNT) {
            diag_report_error(diag, loc, "a compiler's command has no place '%%{%s}'", piece->name);
            diag_hint(diag, "there are %%{%s} and %%{device.NAME}",
                      words_join(arena, (Words){place_names, PLACE_COUNT}, "}, %{"));
            return false;
        }
        if (place_named(piece->name) != place_in(pieces))
            return diag_error(diag, loc, "%%{%s} and %%{%s} must be in different words",
                              place_names[place_in(pieces)], piece->name);
    }
    return true;
}

bool recipe_has_place(Arena *arena, const Recipe *recipe, Place place) {
    VEC_EACH (word, &recipe->command)
        if (place_in(pieces_of(arena, *word)) == place)
            return true;
    return false;
}

typedef struct Expansion {
    Arena *arena;
    PlaceValues values;
    const char *lacking; // a property that the device does not have
} Expansion;

static const char *fill(Expansion *expansion, Pieces pieces, const char *value) {
    Buf word = {0};
    VEC_EACH (piece, &pieces) {
        const char *property = property_named(piece->name);
        const char *text = property ? device_property(expansion->values.device, property) : value;
        buf_add(&word, piece->text);
        if (piece->name && text)
            buf_puts(&word, text);
        else if (piece->name)
            expansion->lacking = property;
    }
    return buf_finish(&word, expansion->arena).ptr;
}

static Words expand(Expansion *expansion, Words words) {
    Words expanded = {0};
    VEC_EACH (word, &words) {
        Pieces pieces = pieces_of(expansion->arena, *word);
        Place place = place_in(pieces);
        Words values = place < PLACE_COUNT ? expansion->values.of[place] : WORDS("");
        VEC_EACH (value, &values)
            VEC_PUSH(expansion->arena, &expanded, fill(expansion, pieces, *value));
    }
    return expanded;
}

// Whether one of the options is there, with its value in the next word or after an `=`.
static bool has_any(Words argv, Words options) {
    VEC_EACH (word, &argv) {
        Str name, value;
        str_cut(str_of(*word), '=', &name, &value);
        if (words_has_str(options, name))
            return true;
    }
    return false;
}

bool recipe_expand(Arena *arena, const Recipe *recipe, PlaceValues values, Words *argv,
                   Diag *diag) {
    Expansion expansion = {arena, values};
    Words given = expand(&expansion, recipe->command), defaults = {0};
    VEC_EACH (option, &recipe->defaults)
        if (!has_any(given, option->unless) && (values.has_registers || !option->for_registers))
            VEC_PUSH(arena, &defaults, option->word);
    Words options = expand(&expansion, defaults);
    VEC_APPEND(arena, &options, &values.of[PLACE_OPTIONS]);
    expansion.values.of[PLACE_OPTIONS] = options;
    *argv = expand(&expansion, recipe->command);
    if (!expansion.lacking)
        return true;
    diag_report_error(diag, recipe->loc, "%s has no property '%s', which the compiler %s needs",
                      values.device->kind, expansion.lacking, recipe->compiler.name);
    diag_hint(diag, "`gpulit devices --yaml` lists a device's properties");
    return false;
}
