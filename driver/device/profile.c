#include "device/profile.h"

#include "backend/facts.h"
#include "base/bounds.h"
#include "base/embedded.h"
#include "base/yaml_tree.h"
#include "os/file.h"

static const struct {
    const char *key;
    size_t offset;
    bool required;
} fields[] = {
    {"backend", offsetof(Device, backend), true},
    {"type", offsetof(Device, type), true},
    {"name", offsetof(Device, name), true},
    {"driver", offsetof(Device, driver)},
    {"uuid", offsetof(Device, uuid)},
    {"pci", offsetof(Device, pci)},
};

static bool expect(const YamlNode *node, YamlKind kind, const char *what, Diag *diag) {
    static const char *const kinds[] = {[YAML_KIND_SCALAR] = "a single value",
                                        [YAML_KIND_LIST] = "a list",
                                        [YAML_KIND_MAP] = "a map"};
    return node->kind == kind || diag_error(diag, node->loc, "%s must be %s", what, kinds[kind]);
}

static bool read_fields(const YamlNode *node, Device *device, Diag *diag) {
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const YamlNode *value = yaml_tree_get(node, fields[i].key);
        if (value && !expect(value, YAML_KIND_SCALAR, fields[i].key, diag))
            return false;
        if (value && *value->text)
            *(const char **)((char *)device + fields[i].offset) = value->text;
        else if (fields[i].required)
            return diag_error(diag, node->loc, "this device has no '%s'", fields[i].key);
    }
    return true;
}

static bool read_features(Facts facts, const YamlNode *list, Diag *diag) {
    if (!list)
        return true;
    if (!expect(list, YAML_KIND_LIST, "features", diag))
        return false;
    VEC_EACH (item, &list->list) {
        if (!expect(*item, YAML_KIND_SCALAR, "a feature", diag))
            return false;
        facts_add(facts, (*item)->text);
    }
    return true;
}

static bool read_map(Arena *arena, const YamlNode *node, const char *key, Map *map, Diag *diag) {
    const YamlNode *pairs = yaml_tree_get(node, key);
    if (!pairs)
        return true;
    if (!expect(pairs, YAML_KIND_MAP, key, diag))
        return false;
    VEC_EACH (pair, &pairs->map) {
        if (!expect(pair->value, YAML_KIND_SCALAR, pair->key->text, diag))
            return false;
        map_put(arena, map, str_of(pair->key->text), (void *)pair->value->text);
    }
    return true;
}

static bool read_device(Arena *arena, const YamlNode *node, Devices *devices, Diag *diag) {
    if (devices->count == MAX_PROFILE_DEVICES)
        return diag_error(diag, node->loc, "profiles hold more devices than the limit of %d",
                          MAX_PROFILE_DEVICES);
    Device *device = ARENA_NEW(arena, Device);
    *device = (Device){.driver = "", .recorded = true};
    Facts facts = {arena, device};
    if (!yaml_tree_check_keys(node,
                              WORDS("backend", "type", "name", "driver", "uuid", "pci", "features",
                                    "values", "properties"),
                              diag) ||
        !read_fields(node, device, diag))
        return false;
    facts_add(facts, device->backend);
    facts_add(facts, device->type);
    if (!read_features(facts, yaml_tree_get(node, "features"), diag) ||
        !read_map(arena, node, "values", &device->features.values, diag) ||
        !read_map(arena, node, "properties", &device->properties, diag))
        return false;
    facts_number(arena, device, facts_next_ordinal(*devices, device->backend));
    facts_identify(arena, device);
    VEC_PUSH(arena, devices, device);
    return true;
}

static bool check_version(const YamlNode *root, Diag *diag) {
    const YamlNode *node = yaml_tree_get(root, "version");
    int64_t version;
    if (!node || !str_to_int(str_of(node->text), &version) || version < 1) {
        diag_report_error(diag, (node ? node : root)->loc,
                          "this is not a device profile: it lacks 'version: %d'", PROFILE_VERSION);
        diag_hint(diag, "`gpulit devices --yaml` records one");
        return false;
    }
    return version <= PROFILE_VERSION ||
           diag_error(diag, node->loc,
                      "this profile has version %s, and this gpulit reads up to %d", node->text,
                      PROFILE_VERSION);
}

bool profile_parse(Arena *arena, const char *file, Str text, Devices *devices, Diag *diag) {
    const YamlNode *root = yaml_tree_parse(arena, file, text, diag);
    if (!root || !check_version(root, diag) ||
        !yaml_tree_check_keys(root, WORDS("version", "source", "devices"), diag))
        return false;
    const YamlNode *list = yaml_tree_get(root, "devices");
    if (!list)
        return diag_error(diag, root->loc, "this profile has no 'devices'");
    if (!expect(list, YAML_KIND_LIST, "devices", diag))
        return false;
    VEC_EACH (item, &list->list)
        if (!read_device(arena, *item, devices, diag))
            return false;
    return true;
}

bool profile_load(Arena *arena, const char *name_or_file, Devices *devices, Diag *diag) {
    Str text;
    const char *shipped = str_printf(arena, "profiles/%s.yml", name_or_file);
    if (embedded_find(shipped, &text))
        return profile_parse(arena, shipped, text, devices, diag);
    if (file_exists(name_or_file))
        return file_read_text(arena, name_or_file, MAX_CONFIG_BYTES, &text, diag) &&
               profile_parse(arena, name_or_file, text, devices, diag);
    diag_report_error(diag, NOWHERE, "there is no profile or file named '%s'", name_or_file);
    diag_hint(diag, "the profiles are %s; `gpulit devices --yaml` records another",
              words_join(arena, embedded_list(arena, "profiles"), ", "));
    return false;
}

static void write_pair(Buf *out, const char *indent, Str key, const char *value) {
    buf_puts(out, indent);
    yaml_tree_add_scalar(out, key);
    buf_puts(out, ": ");
    yaml_tree_add_scalar(out, str_of(value));
    buf_putc(out, '\n');
}

static bool repeats_field(Str property) {
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (str_is(property, fields[i].key))
            return true;
    return str_is(property, "id") || str_is(property, "ordinal");
}

static void write_map(Arena *arena, Buf *out, const char *title, const Map *map, bool properties) {
    Words keys = {0};
    VEC_EACH (entry, &map->entries)
        if (!properties || !repeats_field(entry->key))
            VEC_PUSH(arena, &keys, entry->key.ptr);
    words_sort(&keys);
    if (keys.count)
        buf_printf(out, "    %s:\n", title);
    VEC_EACH (key, &keys)
        write_pair(out, "      ", str_of(*key), map_get(map, str_of(*key)));
}

static void write_device(Arena *arena, const Device *device, Buf *out) {
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const char *value = *(const char *const *)((const char *)device + fields[i].offset);
        if (value && *value)
            write_pair(out, i ? "    " : "  - ", str_of(fields[i].key), value);
    }
    Words names = features_names(arena, &device->features);
    words_sort(&names);
    buf_puts(out, "    features:\n");
    VEC_EACH (name, &names) {
        buf_puts(out, "      - ");
        yaml_tree_add_scalar(out, str_of(*name));
        buf_putc(out, '\n');
    }
    write_map(arena, out, "values", &device->features.values, false);
    write_map(arena, out, "properties", &device->properties, true);
}

void profile_write(Arena *arena, Devices devices, Buf *out) {
    bool copied = devices.count && devices.items[0]->recorded;
    buf_printf(out, "version: %d\nsource: %s\ndevices:%s\n", PROFILE_VERSION,
               copied ? "other profiles" : "recorded", devices.count ? "" : " []");
    VEC_EACH (device, &devices)
        write_device(arena, *device, out);
}
