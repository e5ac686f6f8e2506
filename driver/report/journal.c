#include "report/journal.h"

#include "base/bounds.h"
#include "base/escape.h"
#include "base/path.h"
#include "os/clock.h"
#include "os/file.h"
#include "report/record.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define JOURNAL_FORMAT "gpulit-journal"
#define FILE_PREFIX "journal-"
#define RESULT_OPENING "{\"result\":"
#define RESTS_ON "rests_on"
enum { JOURNAL_VERSION = 1, MOST_AT_ONCE = 256, SYNC_SECONDS = 5, KEPT_SECONDS = 30 * 24 * 3600 };

typedef struct Replay {
    Journal *journal;
    size_t size;      // of the text
    const char *host; // this machine, as a journal spells it
    double sitting;   // when the current sitting began
    bool elsewhere;   // that sitting was on another machine
    VEC(Past *) started;
} Replay;

static Past *past_of(Journal *journal, const char *name) {
    Past *past = map_get(&journal->past, str_of(name));
    if (!past) {
        past = ARENA_NEW(journal->arena, Past);
        map_put(journal->arena, &journal->past, str_copy(journal->arena, str_of(name)), past);
    }
    return past;
}

static void end_sitting(Replay *replay, bool died) {
    VEC_EACH (past, &replay->started) {
        (*past)->deaths += died && (*past)->running;
        (*past)->running = false;
    }
    replay->started.count = 0;
}

static void replay_result(Replay *replay, Fields *fields, const json_t *object, Extent record) {
    Journal *journal = replay->journal;
    TestResult result = record_read_result(fields, object);
    if (fields->bad)
        return;
    Past *past = past_of(journal, outcome_name(fields->arena, &result));
    past->record = record;
    past->recorded = replay->sitting;
    if (verdict_ran(result.verdict))
        past->deaths = 0;
    past->running = false;
    VEC_EACH (device, &result.devices) {
        journal->elapsed = fmax(journal->elapsed, device->start + device->elapsed);
        VEC_EACH (span, &device->held)
            journal->elapsed = fmax(journal->elapsed, span->end);
    }
}

static void replay_event(Replay *replay, Fields *fields, const json_t *event, Extent record) {
    Journal *journal = replay->journal;
    const char *text;
    const json_t *result = json_object_get(event, "result");
    if (premise_list_read(journal->arena, &journal->premises, fields, event, replay->elsewhere,
                          replay->size))
        return;
    if (result) {
        premise_list_reserve(&journal->premises,
                             premise_list_read_ranges(fields, event, RESTS_ON, replay->size));
        replay_result(replay, fields, result, record);
    } else if ((text = fields_name(fields, event, "start"))) {
        Past *past = past_of(journal, text);
        *past = (Past){.deaths = past->deaths, .running = true};
        VEC_PUSH(journal->arena, &replay->started, past);
    } else if ((text = fields_name(fields, event, "stop"))) {
        past_of(journal, text)->running = false;
    } else if ((text = fields_name(fields, event, "notice"))) {
        VEC_PUSH(journal->arena, &journal->notices, str_dup(journal->arena, str_of(text)));
    } else if (json_object_get(event, "began")) {
        end_sitting(replay, true);
        replay->sitting = fields_seconds(fields, event, "began");
        replay->elsewhere = !str_is(fields_text(fields, event, "host"), replay->host);
    } else if (json_object_get(event, "ended")) {
        end_sitting(replay, false);
    }
}

// False if the line is damaged.
static bool replay_line(Replay *replay, Str line, size_t offset) {
    Arena scratch = {0};
    Fields fields = {&scratch};
    json_t *event = json_loadb(line.ptr, line.len, JSON_ALLOW_NUL, NULL);
    bool is_object = json_is_object(event);
    if (is_object)
        replay_event(replay, &fields, event, (Extent){offset, line.len + 1});
    json_decref(event);
    arena_release(&scratch);
    return is_object && !fields.bad;
}

// The version that the first line states, or 0.
static double stated_version(Str line) {
    json_t *head = json_loadb(line.ptr, line.len, 0, NULL);
    Str format = str_of(json_string_value(json_object_get(head, "format")));
    double version =
        str_is(format, JOURNAL_FORMAT) ? json_number_value(json_object_get(head, "version")) : 0;
    json_decref(head);
    return version;
}

bool journal_parse(Journal *journal, Str text, size_t *whole, Diag *diag) {
    Str line, rest;
    *whole = 0;
    double version = str_cut(text, '\n', &line, &rest) ? stated_version(line) : 0;
    if (version == 0)
        return true;
    if (version != JOURNAL_VERSION)
        return diag_error(diag, (Loc){journal->path, 1},
                          "the journal has version %g, and this gpulit reads version %d", version,
                          JOURNAL_VERSION);
    Replay replay = {journal, text.len,
                     escape_utf8(journal->arena, outcome_hostname(journal->arena))};
    bool warned = false;
    int number = 1;
    for (rest = text; str_cut(rest, '\n', &line, &rest); number++) {
        if (!replay_line(&replay, line, *whole) && !warned) {
            diag_warning(diag, (Loc){journal->path, number},
                         "the journal is damaged; tests that it has lost will run again");
            warned = true;
        }
        *whole += line.len + 1;
    }
    end_sitting(&replay, true);
    journal->resumed = true;
    return true;
}

// The count of twins is left out, since a run may be resumed after a card is taken away.
static Hash key_of(Arena *arena, const RunInfo *info) {
    Hash key = info->list_hash;
    hash_add(&key, str_of(hash_hex(info->settings).text));
    hash_add(&key,
             str_of(str_printf(arena, "%s %d/%d %s", record_mode_name(info->mode), info->shard,
                               info->shard_count, info->name ? info->name : "")));
    Words kinds = {0};
    VEC_EACH (device, &info->devices)
        words_add_once(
            arena, &kinds,
            str_printf(arena, "%s %.*s", (*device)->kind, STR_ARG(str_of((*device)->driver))));
    words_sort(&kinds);
    VEC_EACH (kind, &kinds)
        hash_add(&key, str_of(*kind));
    return key;
}

// Opens and locks the file. Returns -1, with EAGAIN if a live run has it. Unlike flock, this kind
// of lock is not inherited by forked slots, so it is released as soon as the coordinator dies. A
// file system without locks still gets a journal.
static int claim(const char *path, int flags) {
    int fd = open(path, O_RDWR | O_APPEND | O_CLOEXEC | O_NOFOLLOW | flags, 0666);
    if (fd < 0)
        return -1;
    bool taken = fcntl(fd, F_SETLK, &(struct flock){.l_type = F_WRLCK}) != 0 &&
                 (errno == EAGAIN || errno == EACCES);
    struct stat status;
    if (taken || fstat(fd, &status) != 0 || !status.st_nlink) {
        file_close(&fd);
        errno = EAGAIN;
    }
    return fd;
}

static bool claim_first(Journal *journal, const char *stem, int flags) {
    for (int number = 0; number < MOST_AT_ONCE; number++) {
        const char *path = str_printf(journal->arena, "%s-%d.jsonl", stem, number);
        journal->spool.fd = claim(path, flags);
        if (journal->spool.fd >= 0) {
            journal->path = path;
            return true;
        }
        if (errno != EAGAIN && (flags & O_CREAT))
            break;
    }
    return false;
}

static bool read_past(Journal *journal, size_t *whole, Diag *diag) {
    Arena scratch = {0};
    Str text;
    bool ok =
        file_read_fd(&scratch, journal->spool.fd, journal->path, MAX_DATA_BYTES, &text, diag) &&
        journal_parse(journal, text, whole, diag);
    arena_release(&scratch);
    return ok;
}

static Buf *begin_line(Journal *journal) {
    buf_putc(&journal->spool.pending, '{');
    return &journal->spool.pending;
}

static void end_line(Journal *journal) {
    buf_puts(&journal->spool.pending, "}\n");
    spool_flush(&journal->spool);
}

static void begin_sitting(Journal *journal, size_t whole, double began) {
    // Truncating an empty file makes ext4 write it to the disk when it is closed.
    if (lseek(journal->spool.fd, 0, SEEK_END) != (off_t)whole &&
        ftruncate(journal->spool.fd, (off_t)whole) != 0)
        journal->spool.error = errno;
    journal->spool.written = whole;
    Buf *out = begin_line(journal);
    if (!whole) {
        fields_add_name(out, "format", JOURNAL_FORMAT);
        fields_add_count(out, "version", JOURNAL_VERSION);
    }
    fields_add_seconds(out, "began", began);
    fields_add_name(out, "host", outcome_hostname(journal->arena));
    end_line(journal);
}

Journal journal_temporary(Arena *arena) {
    return (Journal){arena, spool_temporary()};
}

bool journal_open(Arena *arena, Journal *journal, const RunInfo *info, bool resume, Diag *diag) {
    *journal = (Journal){arena, .synced = clock_now()};
    const char *stem = str_printf(arena, "%s/" FILE_PREFIX "%.16s", info->state_folder,
                                  hash_hex(key_of(arena, info)).text);
    size_t whole = 0;
    if (resume && claim_first(journal, stem, 0)) {
        if (!read_past(journal, &whole, diag)) {
            spool_release(&journal->spool);
            return false;
        }
    } else if (!folder_make(info->state_folder, NULL) || !claim_first(journal, stem, O_CREAT)) {
        diag_warning(diag, (Loc){info->state_folder, 0},
                     "cannot keep a journal here, so this run cannot be resumed: %s",
                     strerror(errno));
        *journal = journal_temporary(arena);
        return true;
    }
    begin_sitting(journal, whole, info->started);
    return true;
}

static void add_event(Journal *journal, const char *key, const char *text) {
    fields_add_name(begin_line(journal), key, text);
    end_line(journal);
}

// Syncing at every start would cost more than a small test does. A resumed run does sync each time,
// so that a test which takes the machine down is recorded at last.
void journal_add_start(Journal *journal, const char *name) {
    add_event(journal, "start", name);
    if (journal->path && (journal->resumed || clock_now() - journal->synced > SYNC_SECONDS)) {
        fdatasync(journal->spool.fd);
        journal->synced = clock_now();
    }
}

void journal_add_stop(Journal *journal, const char *name) {
    add_event(journal, "stop", name);
}

void journal_add_notice(Journal *journal, const char *text) {
    add_event(journal, "notice", text);
}

bool journal_is_for_resuming(const Journal *journal, const TestResult *result) {
    return journal->path && (result->elapsed > 0 || result->verdict > VERDICT_UNSUPPORTED);
}

void journal_add_premises(Journal *journal, Str evidence, Arena *arena, PremiseRanges *ranges) {
    premise_list_add(journal->arena, &journal->premises, evidence, &journal->spool.pending, arena,
                     ranges);
}

Extent journal_add_result(Journal *journal, Arena *scratch, const TestResult *result, Runs runs,
                          PremiseRanges premises) {
    Spool *spool = &journal->spool;
    uint64_t offset = spool_end(spool);
    buf_puts(&spool->pending, RESULT_OPENING "{");
    record_add_result(&spool->pending, scratch, result, runs);
    buf_putc(&spool->pending, '}');
    if (premises.count)
        premise_list_add_ranges(&spool->pending, RESTS_ON, premises);
    buf_putc(&spool->pending, '}');
    Extent record = spool_end_line(spool, offset);
    if (journal_is_for_resuming(journal, result))
        spool_flush(spool);
    return record;
}

bool journal_read_text(const Journal *journal, Arena *arena, Extent record, Str *object) {
    if (!spool_read(&journal->spool, arena, record, object) ||
        !str_skip(object, STR(RESULT_OPENING)) || !str_ends(*object, STR("}\n")))
        return false;
    // Only numbers follow the result.
    const char *end = memrchr(object->ptr, '}', object->len - 2);
    object->len = end ? (size_t)(end + 1 - object->ptr) : 0;
    return end;
}

bool journal_read_result(const Journal *journal, Arena *arena, Extent record, TestResult *result) {
    Str text;
    if (!journal_read_text(journal, arena, record, &text))
        return false;
    json_t *object = json_loadb(text.ptr, text.len, JSON_ALLOW_NUL, NULL);
    Fields fields = {arena};
    *result = record_read_result(&fields, object);
    json_decref(object);
    return !fields.bad;
}

bool journal_read_premises(const Journal *journal, Arena *arena, Extent record,
                           PremiseRanges *premises) {
    Str line;
    if (!spool_read(&journal->spool, arena, record, &line))
        return false;
    json_t *event = json_loadb(line.ptr, line.len, JSON_ALLOW_NUL, NULL);
    Fields fields = {arena};
    *premises = premise_list_read_ranges(&fields, event, RESTS_ON, (size_t)journal->premises.count);
    bool is_whole = event && !fields.bad;
    json_decref(event);
    return is_whole;
}

// Removes old journals that nobody resumed. Otherwise there would be one for each filter that was
// ever used.
static void remove_abandoned(Arena *arena, const char *folder) {
    Words names;
    folder_list(arena, folder, &names, NULL);
    VEC_EACH (name, &names) {
        const char *path = path_join(arena, folder, *name);
        struct stat status;
        if (str_starts(str_of(*name), STR(FILE_PREFIX)) && stat(path, &status) == 0 &&
            clock_wall() - (double)status.st_mtime > KEPT_SECONDS)
            unlink(path);
    }
}

void journal_release(Journal *journal, bool keep) {
    if (journal->path && keep) {
        fields_add_seconds(begin_line(journal), "ended", clock_wall());
        end_line(journal);
        remove_abandoned(journal->arena, path_folder(journal->arena, journal->path));
    } else if (journal->path) {
        unlink(journal->path);
    }
    spool_release(&journal->spool);
}
