#include "suite/frameworks.h"

#include "base/bounds.h"
#include "base/path.h"
#include "os/file.h"

#include <errno.h>

static const struct {
    const char *key;
    const Protocol *protocol;
} frameworks[] = {
    [FRAMEWORK_NONE] = {"none"},
    [FRAMEWORK_CATCH2] = {"catch2", &catch2_protocol},
    [FRAMEWORK_GTEST] = {"gtest", &gtest_protocol},
};

Words framework_keys(Arena *arena) {
    Words keys = {0};
    for (size_t i = 0; i < COUNT_OF(frameworks); i++)
        VEC_PUSH(arena, &keys, frameworks[i].key);
    return keys;
}

const Protocol *framework_protocol(Framework framework) {
    return frameworks[framework].protocol;
}

Config *framework_config(Arena *arena, const Config *config) {
    Config *copy = ARENA_NEW(arena, Config);
    *copy = *config;
    const Protocol *protocol = framework_protocol(config->framework);
    for (const char *const *name = protocol->sharding_variables; *name; name++)
        env_unset(arena, &copy->env, *name);
    return copy;
}

TestCases framework_list(Arena *arena, const Config *config, CaseProgram program,
                         const char **trouble) {
    const Protocol *protocol = framework_protocol(config->framework);
    Listing listing = {arena, config, program};
    TestCases cases = {0};
    bool is_whole = protocol->list(&listing);
    if (is_whole)
        VEC_EACH (entry, &listing.cases.entries)
            VEC_PUSH(arena, &cases, *(TestCase *)entry->value);
    const char *cause = is_whole ? "its list is empty"
                        : listing.fault
                            ? str_printf(arena, "in its list, %s", listing.fault)
                            : "it wrote no list\n  it must get all of its arguments, "
                              "and be able to write the file that they name\n  its `main` must not "
                              "choose another report file after the arguments are read";
    *trouble = str_printf(arena, "lists no %s cases: %s", protocol->name, cause);
    return cases;
}

Str framework_take_file(Arena *arena, const char *path) {
    Str text;
    bool is_read = file_read(arena, path, MAX_REPORT_BYTES, &text, NULL);
    folder_remove(path, NULL);
    return is_read ? text : (Str){0};
}

static CaseReport read_file(Arena *arena, const Protocol *protocol, const char *name,
                            const char *path, Str details) {
    Str text;
    if (file_read(arena, path, MAX_REPORT_BYTES, &text, NULL))
        return protocol->read_report(arena, name, text, details);
    return (CaseReport){CASE_UNREADABLE,
                        errno == EFBIG ? str_printf(arena, "past the limit on a report (%zu MiB)",
                                                    MAX_REPORT_BYTES / MIB)
                                       : str_dup(arena, str_of(strerror(errno)))};
}

CaseReport framework_read_reports(Arena *arena, const Protocol *protocol, const char *name,
                                  ReportPlace place) {
    CaseReport worst = {CASE_UNREPORTED};
    Words files = {0};
    Str details = framework_take_file(arena, place.details);
    folder_list(arena, place.folder, &files, NULL);
    VEC_EACH (file, &files) {
        CaseReport report =
            read_file(arena, protocol, name, path_join(arena, place.folder, *file), details);
        if (file == files.items || report.outcome > worst.outcome)
            worst = report;
    }
    return worst;
}

static void remove_folder(void *path) {
    folder_remove(path, NULL);
}

const char *framework_make_folder(Arena *arena, const char *parent) {
    const char *temp = getenv("TMPDIR");
    Words parents = WORDS(parent, temp && *temp ? file_absolute(arena, temp) : "/tmp");
    VEC_EACH (each, &parents) {
        char *path = *each ? str_printf(arena, "%s/.case-XXXXXX", *each) : NULL;
        if (path && mkdtemp(path)) {
            arena_defer(arena, remove_folder, path);
            return path;
        }
    }
    return NULL;
}
