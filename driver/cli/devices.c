#include "backend/registry.h"
#include "base/escape.h"
#include "cli/commands.h"
#include "cli/option_tables.h"
#include "device/inventory.h"
#include "device/profile.h"
#include "os/file.h"
#include "suite/discover.h"

#include <errno.h>
#include <jansson.h>
#include <unistd.h>

enum { JSON_VERSION = 1, WIDTH = 100, LABEL_WIDTH = 14 };

typedef struct ListOptions {
    bool json, yaml;
    DeviceOptions devices;
    SuiteOptions suite;
} ListOptions;

static const Arg list_args[] = {
    {"--json", ARG_FLAG, offsetof(ListOptions, json), NULL, "print JSON"},
    {"--yaml", ARG_FLAG, offsetof(ListOptions, yaml), NULL, "print a profile, for --profile"},
    {0},
};

static Words sorted_features(Arena *arena, const Device *device) {
    Words names = features_names(arena, &device->features);
    words_sort(&names);
    return names;
}

static Words assignments(Arena *arena, const Map *map) {
    Words words = {0};
    VEC_EACH (entry, &map->entries) {
        Buf word = {0};
        buf_printf(&word, "%s=", entry->key.ptr);
        buf_add_quoted(&word, str_of(entry->value));
        VEC_PUSH(arena, &words, buf_finish(&word, arena).ptr);
    }
    words_sort(&words);
    return words;
}

static void write_row(Buf *out, const char *label, Words words) {
    size_t column = WIDTH;
    VEC_EACH (word, &words) {
        if (column + 1 + strlen(*word) > WIDTH) {
            buf_end_line(out);
            buf_printf(out, "  %-*s", LABEL_WIDTH - 3, word == words.items ? label : "");
            column = LABEL_WIDTH - 1;
        }
        buf_printf(out, " %s", *word);
        column += 1 + strlen(*word);
    }
    buf_end_line(out);
}

static void write_text(Arena *arena, Devices devices, Buf *out) {
    Buf text = {0};
    VEC_EACH (each, &devices) {
        const Device *device = *each;
        Words twins = {0}, views = {0};
        VEC_EACH (other, &devices) {
            if (other != each && (*other)->pool == device->pool)
                VEC_PUSH(arena, &twins, (*other)->id);
            if (other != each && (*other)->card == device->card)
                VEC_PUSH(arena, &views, (*other)->id);
        }
        buf_printf(&text, "%s%s  %s (%s%s%s)\n", each == devices.items ? "" : "\n", device->id,
                   device->name, device->type, *device->driver ? ", driver " : "", device->driver);
        write_row(&text, "same card", views);
        write_row(&text, "twins", twins);
        write_row(&text, "features", sorted_features(arena, device));
        write_row(&text, "values", assignments(arena, &device->features.values));
        write_row(&text, "properties", assignments(arena, &device->properties));
        write_row(&text, "pinned by", device->pin);
    }
    escape_add(out, buf_finish(&text, arena), ESCAPE_LINES);
}

// A driver's strings may not be valid UTF-8, which JSON needs.
static json_t *json_text(Arena *arena, const char *text) {
    return text ? json_string(escape_utf8(arena, text)) : json_null();
}

static json_t *json_words(Arena *arena, Words words) {
    json_t *array = json_array();
    VEC_EACH (word, &words)
        json_array_append_new(array, json_text(arena, *word));
    return array;
}

static json_t *json_map(Arena *arena, const Map *map) {
    json_t *object = json_object();
    VEC_EACH (entry, &map->entries)
        json_object_set_new(object, escape_utf8(arena, entry->key.ptr),
                            json_text(arena, entry->value));
    return object;
}

static json_t *json_device(Arena *arena, const Device *device) {
    const char *const texts[][2] = {
        {"id", device->id},     {"backend", device->backend}, {"type", device->type},
        {"name", device->name}, {"kind", device->kind},       {"driver", device->driver},
        {"uuid", device->uuid}, {"pci", device->pci},
    };
    json_t *object = json_object();
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        json_object_set_new(object, texts[i][0], json_text(arena, texts[i][1]));
    json_object_set_new(object, "card", json_integer(device->card));
    json_object_set_new(object, "pool", json_integer(device->pool));
    json_object_set_new(object, "features", json_words(arena, sorted_features(arena, device)));
    json_object_set_new(object, "values", json_map(arena, &device->features.values));
    json_object_set_new(object, "properties", json_map(arena, &device->properties));
    json_object_set_new(object, "pin", json_words(arena, device->pin));
    return object;
}

static void write_json(Arena *arena, Devices devices, Buf *out) {
    json_t *list = json_array();
    VEC_EACH (device, &devices)
        json_array_append_new(list, json_device(arena, *device));
    json_t *root = json_pack("{s:i, s:o}", "version", JSON_VERSION, "devices", list);
    char *text = json_dumps(root, JSON_INDENT(2));
    buf_printf(out, "%s\n", text);
    free(text);
    json_decref(root);
}

// The devices that a run of these paths would have.
static bool find_suites_devices(Inventory *inventory, const SuiteOptions *options, Words paths,
                                Words *backends, Survey *found, Diag *diag) {
    Arena *arena = inventory->arena;
    Discovery discovery = {options, MODE_DRY_RUN, inventory, cache_open(arena, env_of_process())};
    if (!discover(arena, &discovery, paths, diag))
        return false;
    VEC_EACH (suite, &discovery.suites) {
        VEC_EACH (backend, &(*suite)->backends)
            words_add_once(arena, backends, *backend);
    }
    found->devices = inventory->selected;
    if (backends->count)
        return true;
    diag_report_error(diag, (Loc){paths.items[0], 0}, "this suite runs on no device");
    diag_hint(
        diag,
        "a preset gives it some, as in `use: [cuda]`; with no path, the machine's are listed");
    return false;
}

static int list_devices(Arena *arena, const ListOptions *options, Words paths, Diag *diag) {
    Inventory inventory = {arena, &options->devices};
    Words backends = paths.count ? (Words){0} : backend_names(arena);
    Survey found = {0};
    if (paths.count
            ? !find_suites_devices(&inventory, &options->suite, paths, &backends, &found, diag)
            : !inventory_find(&inventory, backends, env_of_process(), false, &found, diag))
        return EXIT_USAGE;
    Devices devices = found.devices;
    bool complete = inventory_check_selection(&inventory, diag);
    if (complete && !devices.count) {
        complete = diag_error(diag, NOWHERE, "no device was found");
        diag_hint(diag, "%s", inventory_advice(arena, backends));
    }
    Buf out = {0};
    (options->json ? write_json : options->yaml ? profile_write : write_text)(arena, devices, &out);
    if (!file_write_fd(STDOUT_FILENO, buf_str(&out)))
        complete =
            diag_error(diag, NOWHERE, "cannot write to standard output: %s", strerror(errno));
    buf_release(&out);
    return complete ? EXIT_WELL : EXIT_INCOMPLETE;
}

int command_devices(Arena *arena, Words args) {
    ListOptions options = {0};
    const ArgGroup groups[] = {{"Output", list_args, &options},
                               {"Devices", device_args, &options.devices},
                               {"With a path", suite_args, &options.suite},
                               {0}};
    const Usage usage = {"gpulit devices",
                         "usage: gpulit devices [--json | --yaml] [options] [PATH...]\n\n"
                         "Lists this machine's devices, with the features that tests can require.\n"
                         "With a path, lists them as the suite there sees them.\n",
                         groups};
    Words positional = {0};
    int status;
    if (!args_parse(arena, &usage, args, &positional, &status))
        return status;
    Diag diag = {0};
    if (positional.count && !file_exists(positional.items[0]) && strchr(positional.items[0], ':'))
        diag_report_error(&diag, NOWHERE, "'%s' is no file or folder; --device takes a selector",
                          positional.items[0]);
    else if (options.json && options.yaml)
        diag_report_error(&diag, NOWHERE, "give --json or --yaml, not both");
    status = diag.errors ? EXIT_USAGE : list_devices(arena, &options, positional, &diag);
    diag_flush(&diag);
    diag_release(&diag);
    return status;
}
