#include "suite/ctest/listing.h"

#include "base/bounds.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/regex.h"
#include "os/clock.h"
#include "os/process.h"

#include <errno.h>
#include <jansson.h>
#include <limits.h>
#include <stddef.h>
#include <unistd.h>

typedef struct Reader {
    Arena *arena;
    const json_t *graph; // where each test was added
    CtestEntry *entry;
} Reader;

// Each is false if the value is not of the property's type.
typedef bool ValueReader(Reader *reader, const json_t *value, void *field);

static bool read_text(Reader *reader, const json_t *value, void *field) {
    *(const char **)field = str_dup(reader->arena, str_of(json_string_value(value)));
    return json_is_string(value);
}

static bool read_words(Reader *reader, const json_t *value, void *field) {
    for (size_t i = 0; i < json_array_size(value); i++) {
        const char *word;
        if (!read_text(reader, json_array_get(value, i), &word))
            return false;
        VEC_PUSH(reader->arena, (Words *)field, word);
    }
    return json_is_array(value);
}

static bool read_flag(Reader *reader, const json_t *value, void *field) {
    (void)reader;
    *(bool *)field = json_is_true(value);
    return json_is_boolean(value);
}

static bool read_number(Reader *reader, const json_t *value, void *field) {
    (void)reader;
    json_int_t number = json_integer_value(value);
    *(int *)field = number < 0 ? -1 : number > INT_MAX ? INT_MAX : (int)number;
    return json_is_integer(value);
}

static bool read_seconds(Reader *reader, const json_t *value, void *field) {
    (void)reader;
    *(double *)field = json_number_value(value);
    return json_is_number(value);
}

static bool read_timeout_after_match(Reader *reader, const json_t *value, void *field) {
    return read_words(reader, json_object_get(value, "regex"), field) &&
           read_seconds(reader, json_object_get(value, "timeout"),
                        &reader->entry->timeout_after_match);
}

// A project names its types of resource as it likes. Kokkos and RAPIDS have `gpus`, and ROCm's
// libraries `gpus` or an architecture such as `gfx90a`.
static bool is_card(const char *type) {
    if (words_occur_in(WORDS("mem", "ram"), str_of(type)))
        return false;
    return words_occur_in(WORDS("gpu", "gfx", "cuda", "device", "card", "accel"), str_of(type)) ||
           str_starts(str_of(type), STR("hip"));
}

static bool read_resource_groups(Reader *reader, const json_t *value, void *field) {
    CtestEntry *entry = reader->entry;
    *(int *)field = (int)json_array_size(value);
    for (int group = 0; group < entry->group_count; group++) {
        const json_t *needs = json_object_get(json_array_get(value, (size_t)group), "requirements");
        for (size_t i = 0; i < json_array_size(needs); i++) {
            const json_t *need = json_array_get(needs, i);
            CtestResource resource = {group};
            if (!read_text(reader, json_object_get(need, ".type"), &resource.type) ||
                !read_number(reader, json_object_get(need, "slots"), &resource.slots))
                return false;
            if (is_card(resource.type))
                VEC_PUSH(reader->arena, &entry->cards, resource);
            else
                words_add_once(reader->arena, &entry->unhonoured,
                               str_printf(reader->arena, "resource '%s'", resource.type));
        }
    }
    return json_is_array(value);
}

// gtest_discover_tests and catch_discover_tests give the case's own place, as FILE:LINE.
static bool read_place(Reader *reader, const json_t *value, void *field) {
    const char *text = json_string_value(value), *colon = text ? strrchr(text, ':') : NULL;
    int64_t line;
    if (colon && str_to_int(str_of(colon + 1), &line) && line > 0 && line <= INT_MAX)
        *(Loc *)field =
            (Loc){str_dup(reader->arena, (Str){text, (size_t)(colon - text)}), (int)line};
    return true;
}

#define AT(field) offsetof(CtestEntry, field)

static const struct {
    const char *name;
    ValueReader *read;
    size_t offset;
} properties[] = {
    {"DEF_SOURCE_LINE", read_place, AT(loc)},
    {"DEPENDS", read_words, AT(depends)},
    {"DISABLED", read_flag, AT(disabled)},
    {"ENVIRONMENT", read_words, AT(environment)},
    {"ENVIRONMENT_MODIFICATION", read_words, AT(modifications)},
    {"FAIL_REGULAR_EXPRESSION", read_words, AT(fail_patterns)},
    {"FIXTURES_CLEANUP", read_words, AT(cleans_up)},
    {"FIXTURES_REQUIRED", read_words, AT(requires)},
    {"FIXTURES_SETUP", read_words, AT(sets_up)},
    {"LABELS", read_words, AT(labels)},
    {"PASS_REGULAR_EXPRESSION", read_words, AT(pass_patterns)},
    {"PROCESSORS", read_number, AT(processors)},
    {"REQUIRED_FILES", read_words, AT(required_files)},
    {"RESOURCE_GROUPS", read_resource_groups, AT(group_count)},
    {"RESOURCE_LOCK", read_words, AT(locks)},
    {"RUN_SERIAL", read_flag, AT(serial)},
    {"SKIP_REGULAR_EXPRESSION", read_words, AT(skip_patterns)},
    {"SKIP_RETURN_CODE", read_number, AT(skip_status)},
    {"TIMEOUT", read_seconds, AT(timeout)},
    {"TIMEOUT_AFTER_MATCH", read_timeout_after_match, AT(timeout_patterns)},
    {"WILL_FAIL", read_flag, AT(will_fail)},
    {"WORKING_DIRECTORY", read_text, AT(folder)},
};

static bool read_property(Reader *reader, const char *name, const json_t *value) {
    for (size_t i = 0; i < COUNT_OF(properties); i++)
        if (strcmp(properties[i].name, name) == 0)
            return properties[i].read(reader, value, (char *)reader->entry + properties[i].offset);
    // CMake keeps notes of its own under such names.
    if (name[0] != '_')
        VEC_PUSH(reader->arena, &reader->entry->unhonoured,
                 str_printf(reader->arena, "property %s", name));
    return true;
}

static const json_t *graph_item(const Reader *reader, const char *list, const json_t *index) {
    return json_is_integer(index) ? json_array_get(json_object_get(reader->graph, list),
                                                   (size_t)json_integer_value(index))
                                  : NULL;
}

static void read_backtrace(Reader *reader, const json_t *test) {
    const json_t *node = graph_item(reader, "nodes", json_object_get(test, "backtrace"));
    // If a project's own function calls add_test, use the place where that function is called,
    // which differs from test to test.
    for (int depth = 0; depth < MAX_NESTING; depth++) {
        const json_t *caller = graph_item(reader, "nodes", json_object_get(node, "parent"));
        const char *command =
            json_string_value(graph_item(reader, "commands", json_object_get(caller, "command")));
        if (!command || words_has(WORDS("add_subdirectory", "include"), command))
            break;
        node = caller;
    }
    Loc loc;
    if (read_text(reader, graph_item(reader, "files", json_object_get(node, "file")), &loc.file) &&
        read_number(reader, json_object_get(node, "line"), &loc.line))
        reader->entry->loc = loc;
}

// A hash of the test's command and properties. The tree's own path is left out, so that a run on
// another machine can be a baseline.
static const char *summarise(Reader *reader, const json_t *test) {
    Arena scratch = {0};
    Hash hash = {0};
    Words keys = WORDS("command", "properties");
    VEC_EACH (key, &keys) {
        char *text = json_dumps(json_object_get(test, *key), JSON_COMPACT);
        hash_add(&hash,
                 str_replace(&scratch, str_of(text), str_of(reader->entry->query->root), STR("")));
        free(text);
    }
    arena_release(&scratch);
    return str_dup(reader->arena, str_of(hash_hex(hash).text));
}

// Returns the name of a malformed field, or NULL.
static const char *read_test(Reader *reader, const json_t *test) {
    CtestEntry *entry = reader->entry;
    const json_t *command = json_object_get(test, "command");
    const json_t *list = json_object_get(test, "properties");
    if (!read_text(reader, json_object_get(test, "name"), &entry->name))
        return "name";
    if (command && !read_words(reader, command, &entry->command))
        return "command";
    read_backtrace(reader, test);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *property = json_array_get(list, i);
        const char *name = json_string_value(json_object_get(property, "name"));
        if (!name || !read_property(reader, name, json_object_get(property, "value")))
            return name ? name : "properties";
    }
    entry->summary = summarise(reader, test);
    return NULL;
}

static bool read_tests(Arena *arena, const CtestQuery *query, const json_t *top,
                       CtestEntries *entries, Diag *diag) {
    const json_t *tests = json_object_get(top, "tests");
    Loc tree = {query->root, 0};
    if (json_integer_value(json_object_get(json_object_get(top, "version"), "major")) != 1 ||
        !json_is_array(tests))
        return diag_error(diag, tree, "ctest's list of tests is not of version 1");
    for (size_t i = 0; i < json_array_size(tests); i++) {
        CtestEntry entry = {query,         .loc = tree,       .folder = query->root,
                            .timeout = -1, .skip_status = -1, .processors = 1};
        const char *bad =
            read_test(&(Reader){arena, json_object_get(top, "backtraceGraph"), &entry},
                      json_array_get(tests, i));
        if (bad)
            return diag_error(diag, entry.loc, "ctest's list has a bad '%s' for test %zu, '%s'",
                              bad, i + 1, entry.name);
        VEC_PUSH(arena, entries, entry);
    }
    return true;
}

bool listing_read(Arena *arena, const CtestQuery *query, Str json, CtestEntries *entries,
                  Diag *diag) {
    *entries = (CtestEntries){0};
    // The tree's scripts may print before the list, which starts on a line of its own.
    size_t start = str_starts(json, STR("{")) ? 0 : str_find(json, STR("\n{\n"));
    json = str_from(json, start == STR_NONE ? 0 : start);
    json_error_t error;
    json_t *top = json_loadb(json.ptr, json.len, 0, &error);
    if (!top) {
        diag_report_error(diag, (Loc){query->root, 0}, "ctest's list of tests is not JSON: %s",
                          error.text);
        diag_hint(diag, "`ctest --show-only=json-v1` needs CMake 3.14 or later");
        return false;
    }
    bool ok = read_tests(arena, query, top, entries, diag);
    json_decref(top);
    return ok;
}

static void add_option(Arena *arena, Words *argv, const char *option, const char *value) {
    if (!*value)
        return;
    VEC_PUSH(arena, argv, option);
    VEC_PUSH(arena, argv, value);
}

static Words arguments(Arena *arena, const CtestQuery *query, const char *name) {
    Words argv = words_copy(arena, WORDS(query->program, "--show-only=json-v1"));
    add_option(arena, &argv, "-C", query->configuration);
    add_option(arena, &argv, "-L", name ? "" : query->labels);
    add_option(arena, &argv, "-LE", name ? "" : query->labels_out);
    if (name) {
        Buf pattern = {0};
        buf_putc(&pattern, '^');
        regex_escape(&pattern, str_of(name));
        buf_putc(&pattern, '$');
        add_option(arena, &argv, "-R", buf_finish(&pattern, arena).ptr);
    }
    return argv;
}

// Even when it only lists the tests, ctest replaces the log of its last run. So keep that log under
// a hard link, and put it back afterwards.
static bool run_keeping_log(Arena *arena, Spawn spawn, Ran *ran) {
    const char *log = path_join(arena, spawn.cwd, "Testing/Temporary/LastTest.log");
    const char *kept = str_printf(arena, "%s.%d", log, (int)getpid());
    bool is_kept = link(log, kept) == 0;
    bool started = process_run(arena, spawn, clock_now() + MAX_LISTING_SECONDS, ran);
    int cause = errno;
    // If ctest has left the log alone, both names are of one file, and `rename` does nothing.
    if (is_kept && rename(kept, log) == 0)
        unlink(kept);
    errno = cause;
    return started;
}

bool listing_ask(Arena *arena, const CtestQuery *query, Env env, const char *folder,
                 const char *name, CtestEntries *entries, Diag *diag) {
    Arena scratch = {0};
    Spawn spawn = {.argv = arguments(&scratch, query, name), .env = env, .cwd = folder};
    Loc loc = {folder, 0};
    Ran ran;
    bool ok = run_keeping_log(&scratch, spawn, &ran);
    if (!ok) {
        diag_report_error(diag, loc, "cannot run %s: %s", query->program, strerror(errno));
        diag_hint(diag, "install CMake, or name the program with -D ctest=PATH");
    } else if (ran.exit.status || ran.exit.timed_out) {
        ok = diag_error(diag, loc, "`%s` %s\n%.*s", words_quote(&scratch, spawn.argv),
                        process_describe(&scratch, ran.exit),
                        STR_ARG(str_trim(ran.err.len ? ran.err : str_slice(ran.out, 0, 2000))));
    }
    ok = ok && listing_read(arena, query, ran.out, entries, diag);
    arena_release(&scratch);
    return ok;
}
