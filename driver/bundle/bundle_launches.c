#include "bundle/bundle_launches.h"

#include "base/bounds.h"
#include "base/escape.h"
#include "base/path.h"
#include "bundle/build_record.h"
#include "os/file.h"

static json_t *add_entry(const Build *build, const LaunchUse *use) {
    json_t *entry = json_pack("{si si si}", "command", use->node.command, "number",
                              use->node.number, "of", launch_count_in_line(use));
    build_record_append(build->record, "launches", entry);
    return entry;
}

static const char *error_file(Arena *arena, const char *artifact) {
    return str_printf(arena, "%s.error", artifact);
}

static bool made_artifact(Ending ending) {
    return ending == ENDED_PASSED || ending == ENDED_NOT_BUILT;
}

const char *bundle_artifact(Arena *arena, const Build *build, const LaunchUse *use) {
    return str_printf(arena, "%s/launch-%d-%d", build->folder, use->node.command, use->node.number);
}

static const char *real_path(Arena *arena, const char *path) {
    const char *real = file_real_path(arena, path);
    return real ? real : path;
}

// The folder relative to the suite's root, which is another path on the machine that runs it.
static const char *portable_folder(Arena *arena, const Suite *suite, const char *folder) {
    folder = real_path(arena, folder);
    const char *below = path_below(folder, real_path(arena, suite->exec_root));
    below = below ? below : path_below(folder, real_path(arena, suite->source_root));
    return escape_utf8(arena, below ? below : folder);
}

bool bundle_store_launch(Arena *arena, const Build *build, const LaunchUse *use, const char *cwd,
                         const LaunchReport *report, Diag *diag) {
    const char *artifact = bundle_artifact(arena, build, use);
    json_t *entry = add_entry(build, use);
    json_object_set_new(entry, "file", json_string(path_base(artifact)));
    json_object_set_new(
        entry, "folder",
        json_string(portable_folder(arena, build->source->test->config->suite, cwd)));
    build_record_set_ending(arena, entry, report->ending, report->line, report->reason);
    if (report->signal)
        json_object_set_new(entry, "signal", json_integer(report->signal));
    return made_artifact(report->ending) ||
           file_publish(error_file(arena, artifact), report->err, diag);
}

void bundle_leave_launch(const Build *build, const LaunchUse *use) {
    add_entry(build, use);
}

static bool is_redirected_before(const Command *command, const Word *word) {
    return command->redirects.count &&
           command->redirects.items[0].target.written.ptr < word->written.ptr;
}

// Version 1 built only the internal shell's own launches, and of those only the ones with no `|`,
// `||` or redirection since the last `&&` or `;`.
static bool was_built(const Config *config, const LaunchUse *use) {
    if (config->shell || use->is_wrapped || use->pipeline->joint == JOINT_OR)
        return false;
    const Command *first = use->pipeline->commands.items;
    VEC_EACH (word, &first->words)
        if (syntax_bare_node(word) && node_is(syntax_bare_node(word), &use->node))
            return !is_redirected_before(first, word);
    return false;
}

static const char *old_artifact(Arena *arena, const Build *build, int number) {
    return str_printf(arena, "%s/launch-%d", build->folder, number);
}

static bool has_old_launch(Arena *arena, const Build *build, int number) {
    const char *artifact = old_artifact(arena, build, number);
    return file_exists(artifact) || file_exists(error_file(arena, artifact));
}

// Version 1 numbered launches through the whole test. If the build has more or fewer than this
// test, `%if` gave it other commands, so they cannot be matched and are left to be built at run
// time.
void bundle_list_old_launches(Arena *arena, const Build *build, LaunchUses uses) {
    const Config *config = build->source->test->config;
    int count = 0, number = 0;
    VEC_EACH (use, &uses)
        count += was_built(config, use);
    bool agrees = has_old_launch(arena, build, count) && !has_old_launch(arena, build, count + 1);
    VEC_EACH (use, &uses) {
        json_t *entry = add_entry(build, use);
        if (!agrees || !was_built(config, use))
            continue;
        const char *artifact = old_artifact(arena, build, ++number);
        // Version 1 dropped the options that follow a redirection, so such a build cannot be used.
        const Command *command = use->pipeline->commands.items;
        if (is_redirected_before(command, VEC_LAST(&command->words)))
            continue;
        json_object_set_new(entry, "file", json_string(path_base(artifact)));
        bool failed = file_exists(error_file(arena, artifact));
        build_record_set_ending(arena, entry, failed ? ENDED_FAILED : ENDED_PASSED, 0, NULL);
    }
}

static const json_t *find_entry(const Build *build, const LaunchUse *use) {
    const json_t *entries = json_object_get(build->record, "launches");
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        if (build_record_number(entry, "command") == use->node.command &&
            build_record_number(entry, "number") == use->node.number &&
            build_record_number(entry, "of") == launch_count_in_line(use))
            return entry;
    }
    return NULL;
}

bool bundle_find_launch(Arena *arena, const Build *build, const LaunchUse *use, BuiltLaunch *built,
                        Diag *diag) {
    const json_t *entry = find_entry(build, use);
    *built = (BuiltLaunch){0};
    if (!entry) {
        diag_report_error(diag, use->line->source.loc,
                          "the bundle has no build of this %%{launch}: where it was made, the line "
                          "had other launches");
        diag_hint(diag, "run --build-only with a --profile of this device, and the same -D values");
        return false;
    }
    const char *file = build_record_text(entry, "file"),
               *folder = build_record_text(entry, "folder");
    if (!file)
        return true;
    const Suite *suite = build->source->test->config->suite;
    built->artifact = path_join(arena, build->folder, path_base(file));
    if (folder) {
        VEC_PUSH(arena, &built->folders,
                 real_path(arena, path_join(arena, suite->exec_root, folder)));
        VEC_PUSH(arena, &built->folders,
                 real_path(arena, path_join(arena, suite->source_root, folder)));
    }
    built->report = (LaunchReport){.ending = build_record_ending(entry),
                                   .phase = LAUNCH_COMPILING,
                                   .reason = build_record_text(entry, "reason"),
                                   .line = build_record_number(entry, "line"),
                                   .signal = build_record_number(entry, "signal")};
    built->failed = !made_artifact(built->report.ending);
    return !built->failed || file_read(arena, error_file(arena, built->artifact), MAX_DATA_BYTES,
                                       &built->report.err, diag);
}
