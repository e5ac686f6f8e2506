#include "report/writer.h"

#include "base/path.h"
#include "os/clock.h"
#include "report/record.h"
#include "report/results_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FLUSH_BYTES = 1 << 16, HEAD_BYTES = 1024 };

#define OUTDATED "this report is outdated: a later run began, and is still running or ended early"

typedef struct Format {
    size_t option; // the offset of its path in ReportOptions
    void (*write)(Writer *writer);
    const char *opening,
        *sign; // such a file, ours or lit's, begins with one and soon has the other
    bool with_excluded;
} Format;

static const Format formats[] = {
    {offsetof(ReportOptions, json), write_json, "{", "\"__version__\""},
    {offsetof(ReportOptions, junit), write_junit, "<?xml", "<testsuites", .with_excluded = true},
    {offsetof(ReportOptions, html), write_html, "<!DOCTYPE html>", "<title>gpulit"},
    {offsetof(ReportOptions, time_trace), write_time_trace, "{", "\"traceEvents\""},
    {offsetof(ReportOptions, resultdb), write_resultdb, "{", "\"__version__\""},
};

static const char *path_of(const ReportOptions *options, const Format *format) {
    return *(const char *const *)((const char *)options + format->option);
}

bool writer_has_files(const ReportOptions *options) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (path_of(options, &formats[i]))
            return true;
    return false;
}

static bool check_path(Arena *arena, const char *path, Diag *diag) {
    if (!*path)
        return diag_error(diag, NOWHERE, "the name of a report file is empty");
    if (file_is_folder(path))
        return diag_error(diag, (Loc){path, 0}, "cannot write: %s", strerror(EISDIR));
    const char *folder = path_folder(arena, path);
    if (file_exists(path) || (folder_make(folder, NULL) && access(folder, W_OK) == 0))
        return true;
    return diag_error(diag, (Loc){path, 0}, "cannot write: %s", strerror(errno));
}

bool writer_check(Arena *arena, const ReportOptions *options, Diag *diag) {
    Words taken = {0};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const char *path = path_of(options, &formats[i]);
        if (!path)
            continue;
        if (!check_path(arena, path, diag))
            return false;
        const char *absolute = file_absolute(arena, path);
        if (words_has(taken, absolute) && !options->unique_names && !path_below(absolute, "/dev"))
            return diag_error(diag, (Loc){path, 0}, "two reports cannot share one file");
        VEC_PUSH(arena, &taken, absolute);
    }
    return true;
}

// Frees the last test's memory and flushes a full buffer. The last byte stays in the buffer, since
// it tells the JSON writers whether a comma is due.
static void make_way(Writer *writer) {
    arena_release(&writer->scratch);
    Buf *out = &writer->out;
    if (out->len < FLUSH_BYTES)
        return;
    draft_add(&writer->draft, (Str){out->ptr, out->len - 1});
    out->ptr[0] = out->ptr[out->len - 1];
    buf_set_len(out, 1);
}

static void note_lost_record(Writer *writer) {
    if (!writer->draft.error)
        writer->draft.error = EIO;
}

Str writer_record(Writer *writer, const Entry *entry) {
    make_way(writer);
    Str object;
    if (journal_read_text(writer->journal, &writer->scratch, entry->record, &object))
        return object;
    note_lost_record(writer);
    return STR("");
}

TestResult writer_result(Writer *writer, const Entry *entry) {
    make_way(writer);
    Arena *scratch = &writer->scratch;
    TestResult result;
    if (entry->record.size && journal_read_result(writer->journal, scratch, entry->record, &result))
        return result;
    if (entry->record.size)
        note_lost_record(writer);
    result = (TestResult){.suite = str_dup(scratch, (Str){entry->name, entry->suite_size}),
                          .path = entry->name + entry->suite_size + strlen(" :: "),
                          .verdict = entry->verdict};
    VEC_PUSH(scratch, &result.devices, (DeviceResult){.verdict = entry->verdict});
    return result;
}

// As in lit, results.xml becomes results.RANDOM.xml.
static const char *reserve_unique(Arena *arena, const char *path, Diag *diag) {
    const char *suffix = path_suffix(path);
    char *unique =
        str_printf(arena, "%.*s.XXXXXX%s", (int)(strlen(path) - strlen(suffix)), path, suffix);
    int fd = mkstemps(unique, (int)strlen(suffix));
    if (fd < 0) {
        diag_report_error(diag, (Loc){path, 0}, "cannot write: %s", strerror(errno));
        return NULL;
    }
    close(fd);
    return unique;
}

static bool publish(Writer *writer, const Format *format, const char *path, Diag *diag) {
    writer->draft = draft_open(writer->arena, path);
    format->write(writer);
    draft_add(&writer->draft, buf_str(&writer->out));
    buf_release(&writer->out);
    arena_release(&writer->scratch);
    return draft_publish(&writer->draft, diag);
}

static bool write_file(Writer writer, const ReportOptions *options, const Format *format,
                       Diag *diag) {
    const char *path = path_of(options, format);
    if (options->unique_names && !(path = reserve_unique(writer.arena, path, diag)))
        return false;
    // Each shard has the same excluded tests, which would be counted once for each.
    bool with_excluded = format->with_excluded && !writer.tally->runs.items->info.shard_count;
    VEC_EACH (entry, &writer.tally->entries) {
        Verdict verdict = (*entry)->verdict;
        if (options->failures_only ? verdict_is_failure(verdict)
                                   : verdict != VERDICT_EXCLUDED || with_excluded)
            VEC_PUSH(writer.arena, &writer.entries, *entry);
    }
    return publish(&writer, format, path, diag);
}

bool writer_write_all(const ReportOptions *options, const Tally *tally, const Journal *journal,
                      double elapsed, Diag *diag) {
    bool ok = true;
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        Arena arena = {0};
        if (path_of(options, &formats[i]))
            ok &= write_file((Writer){tally, journal, elapsed, .arena = &arena}, options,
                             &formats[i], diag);
        arena_release(&arena);
    }
    return ok;
}

// The first bytes of a plain file, or nothing. Opening a pipe could block.
static Str read_head(Arena *arena, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return STR("");
    char *head = arena_alloc(arena, HEAD_BYTES);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = fd < 0 ? 0 : read(fd, head, HEAD_BYTES);
    file_close(&fd);
    return (Str){head, size > 0 ? (size_t)size : 0};
}

// Writes in place, for when no new file can be made, as on a full disk.
static void overwrite(const char *path, int flags, Str bytes) {
    int fd = open(path, O_WRONLY | O_CLOEXEC | flags);
    if (fd >= 0)
        file_write_fd(fd, bytes);
    file_close(&fd);
}

static void outdate_file(Arena *arena, const Format *format, const char *path) {
    Str head = read_head(arena, path);
    if (!str_starts(head, str_of(format->opening)) || !str_has(head, str_of(format->sign)))
        return;
    if (format->write == write_json) {
        if (!results_file_outdate(path, OUTDATED) && str_starts(head, STR(RESULTS_OPENING)))
            overwrite(path, 0, STR(RESULTS_OPENING_OUTDATED));
        return;
    }
    RunRecord run = {.info.started = clock_wall()};
    Tally of_nothing = {arena, {&run, 1}, .incomplete = WORDS(OUTDATED)};
    if (!publish(&(Writer){&of_nothing, .arena = arena}, format, path, NULL))
        overwrite(path, O_TRUNC, STR(""));
}

void writer_outdate(const ReportOptions *options) {
    for (size_t i = 0; i < COUNT_OF(formats) && !options->unique_names; i++) {
        Arena arena = {0};
        const char *path = path_of(options, &formats[i]);
        // Links are resolved first. Otherwise the file would be written in place, and a kill could
        // leave half of the results.
        if (path && (path = file_real_path(&arena, path)))
            outdate_file(&arena, &formats[i], path);
        arena_release(&arena);
    }
}
