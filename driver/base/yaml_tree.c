#include "base/yaml_tree.h"

#include "base/bounds.h"
#include "base/escape.h"
#include "base/map.h"

#include <ctype.h>
#include <yaml.h>

typedef struct Anchor {
    const YamlNode *node;
    size_t weight; // its nodes, with aliases expanded
    int height;
} Anchor;

typedef struct Reader {
    Arena *arena;
    const char *file;
    Str text;
    Diag *diag;
    yaml_parser_t parser;
    yaml_event_t event;
    Map anchors;
    size_t weight;
    int deepest;
} Reader;

static Loc here(const Reader *reader) {
    return (Loc){reader->file, (int)reader->event.start_mark.line + 1};
}

// libyaml checks the encoding before it counts lines, so such an error has only an offset.
static void explain_encoding(const Reader *reader) {
    const yaml_parser_t *parser = &reader->parser;
    Loc loc = {reader->file, 1};
    for (size_t i = 0; i < parser->problem_offset && i < reader->text.len; i++) {
        Str rest = str_from(reader->text, i);
        loc.line += *rest.ptr == '\n' || (*rest.ptr == '\r' && !str_starts(rest, STR("\r\n")));
    }
    diag_report_error(reader->diag, loc, "%s", parser->problem);
    if (strstr(parser->problem, "control"))
        diag_hint(reader->diag, "remove U+%04X, or write it as \\u%04x between double quotes",
                  (unsigned)parser->problem_value, (unsigned)parser->problem_value);
    else
        diag_hint(reader->diag, "YAML is UTF-8 throughout, comments too; save the file as UTF-8");
}

// Whether a tab stands among the blanks and dashes that begin the line.
static bool indented_by_tab(Str text, int number) {
    Str line = {0};
    while (number-- > 0 && str_next_line(&text, &line))
        continue;
    while (str_skip(&line, STR(" ")) || str_skip(&line, STR("-")))
        continue;
    return str_starts(line, STR("\t"));
}

static void explain_syntax(const Reader *reader) {
    const yaml_parser_t *parser = &reader->parser;
    Loc loc = {reader->file, (int)parser->problem_mark.line + 1};
    diag_report_error(reader->diag, loc, "%s%s%s",
                      parser->problem ? parser->problem : "out of memory",
                      parser->context ? " " : "", parser->context ? parser->context : "");
    if (indented_by_tab(reader->text, loc.line))
        diag_hint(reader->diag, "this line is indented with a tab, which YAML forbids; use spaces");
    else if (parser->error == YAML_SCANNER_ERROR && parser->context &&
             !strstr(parser->context, "scalar") && !strstr(parser->context, "key"))
        diag_hint(reader->diag, "quote text that starts with one of %% * ! & @ `");
}

static bool advance(Reader *reader) {
    yaml_event_delete(&reader->event);
    if (yaml_parser_parse(&reader->parser, &reader->event))
        return true;
    (reader->parser.error == YAML_READER_ERROR ? explain_encoding : explain_syntax)(reader);
    return false;
}

static const YamlNode *read_node(Reader *reader, int depth);

static bool read_list(Reader *reader, YamlNode *node, int depth) {
    node->kind = YAML_KIND_LIST;
    while (advance(reader)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        const YamlNode *item = read_node(reader, depth + 1);
        if (!item)
            return false;
        VEC_PUSH(reader->arena, &node->list, item);
    }
    return false;
}

// Adds the pairs of a map, or of a list of maps, whose keys are not there yet.
static bool merge(Reader *reader, YamlNode *node, Map *keys, const YamlNode *source) {
    if (source->kind == YAML_KIND_SCALAR)
        return diag_error(reader->diag, source->loc, "'<<' needs a map, or a list of maps");
    VEC_EACH (item, &source->list)
        if (!merge(reader, node, keys, *item))
            return false;
    VEC_EACH (pair, &source->map) {
        if (!map_get(keys, str_of(pair->key->text))) {
            map_put(reader->arena, keys, str_of(pair->key->text), (void *)pair->key);
            VEC_PUSH(reader->arena, &node->map, *pair);
        }
    }
    return true;
}

static bool read_map(Reader *reader, YamlNode *node, int depth) {
    node->kind = YAML_KIND_MAP;
    Map keys = {0};
    const YamlNode *merged = NULL;
    while (advance(reader)) {
        if (reader->event.type == YAML_MAPPING_END_EVENT)
            return !merged || merge(reader, node, &keys, merged);
        const YamlNode *key = read_node(reader, depth + 1);
        const YamlNode *value = key && advance(reader) ? read_node(reader, depth + 1) : NULL;
        if (!value)
            return false;
        if (key->kind != YAML_KIND_SCALAR)
            return diag_error(reader->diag, key->loc,
                              "a key must be text; quote one that starts with '{' or '['");
        const YamlNode *earlier = map_get(&keys, str_of(key->text));
        if (earlier)
            return diag_error(reader->diag, key->loc, "key '%s' is already on line %d", key->text,
                              earlier->loc.line);
        map_put(reader->arena, &keys, str_of(key->text), (void *)key);
        if (!key->quoted && strcmp(key->text, "<<") == 0)
            merged = value;
        else
            VEC_PUSH(reader->arena, &node->map, (YamlPair){key, value});
    }
    return false;
}

static bool within_limits(Reader *reader, size_t weight, int depth) {
    reader->weight += weight;
    if (depth > reader->deepest)
        reader->deepest = depth;
    if (depth > MAX_NESTING)
        return diag_error(reader->diag, here(reader), "YAML nests deeper than the limit of %d",
                          MAX_NESTING);
    if (reader->weight > MAX_YAML_NODES)
        return diag_error(reader->diag, here(reader),
                          "with aliases expanded, the YAML is past the limit of %d nodes",
                          MAX_YAML_NODES);
    return true;
}

static const YamlNode *read_alias(Reader *reader, int depth) {
    const char *name = (const char *)reader->event.data.alias.anchor;
    const Anchor *anchor = map_get(&reader->anchors, str_of(name));
    if (!anchor) {
        diag_report_error(reader->diag, here(reader), "no anchor '&%s' ends before this alias",
                          name);
        return NULL;
    }
    return within_limits(reader, anchor->weight, depth + anchor->height) ? anchor->node : NULL;
}

static bool read_scalar(Reader *reader, YamlNode *node) {
    Str text = {(const char *)reader->event.data.scalar.value, reader->event.data.scalar.length};
    node->text = str_dup(reader->arena, text);
    node->quoted = reader->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    return strlen(node->text) == text.len ||
           diag_error(reader->diag, node->loc, "a value may not hold NUL");
}

static const YamlNode *read_node(Reader *reader, int depth) {
    const yaml_event_t *event = &reader->event;
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(reader, depth);
    bool scalar = event->type == YAML_SCALAR_EVENT, list = event->type == YAML_SEQUENCE_START_EVENT;
    // The three kinds of event begin with the same two fields.
    Str name = str_copy(reader->arena, str_of((const char *)event->data.scalar.anchor));
    const char *tag = (const char *)event->data.scalar.tag;
    if (tag && tag[0] == '!') {
        diag_report_error(reader->diag, here(reader),
                          "YAML reads '%s' as a tag; quote a value that starts with '!'", tag);
        return NULL;
    }
    size_t weight_before = reader->weight;
    int deepest_before = reader->deepest;
    reader->deepest = depth;
    YamlNode *node = ARENA_NEW(reader->arena, YamlNode);
    *node = (YamlNode){.loc = here(reader), .text = ""};
    if (!within_limits(reader, 1, depth) ||
        !(scalar ? read_scalar(reader, node) : (list ? read_list : read_map)(reader, node, depth)))
        return NULL;
    if (name.len) {
        Anchor *anchor = ARENA_NEW(reader->arena, Anchor);
        *anchor = (Anchor){node, reader->weight - weight_before, reader->deepest - depth};
        map_put(reader->arena, &reader->anchors, name, anchor);
    }
    if (deepest_before > reader->deepest)
        reader->deepest = deepest_before;
    return node;
}

static bool advance_twice(Reader *reader) {
    bool advanced = advance(reader);
    return advanced && advance(reader);
}

static const YamlNode *read_document(Reader *reader) {
    YamlNode *empty = ARENA_NEW(reader->arena, YamlNode);
    *empty = (YamlNode){.kind = YAML_KIND_MAP, .loc = {reader->file, 1}, .text = ""};
    if (!advance_twice(reader))
        return NULL;
    if (reader->event.type == YAML_STREAM_END_EVENT)
        return empty;
    const YamlNode *root = advance(reader) ? read_node(reader, 0) : NULL;
    if (!root || !advance_twice(reader))
        return NULL;
    if (reader->event.type != YAML_STREAM_END_EVENT) {
        diag_report_error(reader->diag, here(reader), "a second YAML document starts here");
        return NULL;
    }
    return root->kind == YAML_KIND_SCALAR && !root->text[0] ? empty : root;
}

const YamlNode *yaml_tree_parse(Arena *arena, const char *file, Str text, Diag *diag) {
    Reader reader = {arena, file, text, diag};
    BUG_UNLESS(yaml_parser_initialize(&reader.parser));
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)reader.text.ptr,
                                 reader.text.len);
    const YamlNode *root = read_document(&reader);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return root;
}

const YamlNode *yaml_tree_get(const YamlNode *map, const char *key) {
    if (!map)
        return NULL;
    VEC_EACH (pair, &map->map)
        if (strcmp(pair->key->text, key) == 0)
            return pair->value;
    return NULL;
}

bool yaml_tree_check_keys(const YamlNode *map, Words known, Diag *diag) {
    if (map->kind != YAML_KIND_MAP)
        return diag_error(diag, map->loc, "expected 'key: value' pairs");
    VEC_EACH (pair, &map->map) {
        if (words_has(known, pair->key->text))
            continue;
        diag_report_error(diag, pair->key->loc, "unknown key '%s'", pair->key->text);
        const char *nearest = words_nearest(known, str_of(pair->key->text));
        Arena scratch = {0};
        if (nearest)
            diag_hint(diag, "did you mean '%s'?", nearest);
        else
            diag_hint(diag, "the keys here are %s", words_join(&scratch, known, ", "));
        arena_release(&scratch);
        return false;
    }
    return true;
}

void yaml_tree_add_scalar(Buf *out, Str text) {
    bool plain = text.len && text.ptr[0] != '-';
    for (size_t i = 0; plain && i < text.len; i++)
        plain =
            isalnum((unsigned char)text.ptr[i]) || (text.ptr[i] && strchr("_./+-", text.ptr[i]));
    if (plain) {
        buf_add(out, text);
        return;
    }
    buf_putc(out, '"');
    escape_add(out, text, ESCAPE_JSON);
    buf_putc(out, '"');
}
