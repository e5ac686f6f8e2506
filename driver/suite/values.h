// The values in a configuration: `${name}` is replaced, then the text is read as its type.
// Every function is false after a diagnostic.
#pragma once

#include "suite/loader.h"

typedef struct Entry {
    const char *name;
    Loc loc;
    const YamlNode *value; // NULL for a bare name in a list
} Entry;
typedef VEC(Entry) Entries;

// Counts `bytes` towards the limit on one file's growth, which loops and `${}` could make endless.
bool value_spend(Loader *loader, Loc loc, size_t bytes);

// Written as nothing, `~` or `null`.
bool value_is_null(const YamlNode *node);
bool value_text(Loader *loader, const YamlNode *node, const char **text);
// For RUN lines: an inserted path stays one word, and is not taken for a substitution.
bool value_run_line(Loader *loader, const YamlNode *node, const char **text);
// For /bin/sh: an inserted path stays one word.
bool value_command(Loader *loader, const YamlNode *node, const char **text);
// Clean and absolute.
bool value_path(Loader *loader, const YamlNode *node, const char **path);
bool value_flag(Loader *loader, const YamlNode *node, bool *flag);
bool value_number(Loader *loader, const YamlNode *node, int least, int *number);
bool value_seconds(Loader *loader, const YamlNode *node, double *seconds);
// The position of the text among `choices`.
bool value_choice(Loader *loader, const YamlNode *node, Words choices, int *choice);

typedef VEC(const YamlNode *) Nodes;
// A list's items. Anything else is a list of one, and NULL or null is an empty one.
Nodes value_items(Loader *loader, const YamlNode *node);
// Each appends the items that are not empty.
bool value_words(Loader *loader, const YamlNode *node, Words *words);
bool value_run_lines(Loader *loader, const YamlNode *node, Clauses *lines);
// Feature expressions, whose syntax is checked here. `*` is one if `allow_star`.
bool value_expressions(Loader *loader, const YamlNode *node, bool allow_star, Clauses *list);
// The pairs of a map, or of a list of maps and bare names.
bool value_entries(Loader *loader, const YamlNode *node, Entries *entries);

// True, yes, on and 1, or their opposites, in any case. False if it is none of them.
bool flag_parse(const char *text, bool *flag);
// The variable, now marked as read, or NULL.
Variable *variable_find(const Loader *loader, Str name);
void variable_set(Loader *loader, const char *name, Variable variable);
