// YAML as a tree whose nodes know their lines. Aliases and `<<` merges are resolved.
#pragma once

#include "base/diag.h"
#include "base/words.h"

typedef enum YamlKind { YAML_KIND_SCALAR, YAML_KIND_LIST, YAML_KIND_MAP } YamlKind;

typedef struct YamlNode YamlNode;
typedef struct YamlPair {
    const YamlNode *key, *value; // the key is a scalar
} YamlPair;

struct YamlNode {
    YamlKind kind;
    Loc loc;
    const char *text; // a scalar's; "" otherwise
    bool quoted;      // a scalar that was not written plain
    VEC(const YamlNode *) list;
    VEC(YamlPair) map;
};

// One document; an empty one is an empty map. NULL after a diagnostic.
const YamlNode *yaml_tree_parse(Arena *arena, const char *file, Str text, Diag *diag);
// The value under `key`, or NULL. `map` may be NULL or of another kind.
const YamlNode *yaml_tree_get(const YamlNode *map, const char *key);
// Fails unless `map` is a map with none but these keys, and suggests the nearest one.
bool yaml_tree_check_keys(const YamlNode *map, Words known, Diag *diag);
// Appends a scalar that reads back as `text`, quoted only where it must be. Bad UTF-8 reads back
// as escape_utf8 spells it.
void yaml_tree_add_scalar(Buf *out, Str text);
