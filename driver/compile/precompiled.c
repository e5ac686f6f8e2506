// The file is one of the cache's large ones. An ordinary entry with the same key holds a Note.
#include "compile/precompiled.h"

#include "cache/claim.h"
#include "cache/inputs.h"
#include "os/file.h"

#include <sys/stat.h>

typedef enum Standing { NEVER_WANTED, WANTED_BEFORE, MADE, USELESS } Standing;

typedef struct Note {
    Standing standing;
    uint64_t bytes; // if it has ever been made
    Inputs file;    // as it was made
} Note;

static Note read_note(Arena *arena, Cache *cache, Hash key) {
    Message entry = {.fd = -1};
    if (!cache_get(cache, arena, key, &entry.rest, NULL))
        return (Note){NEVER_WANTED};
    Note note = {(Standing)message_take_int(&entry)};
    note.bytes = (uint64_t)message_take_int(&entry);
    note.file = inputs_take(arena, &entry);
    return note;
}

static void write_note(Cache *cache, Hash key, Note note) {
    Buf entry = {0};
    message_put_int(&entry, note.standing);
    message_put_int(&entry, (int64_t)note.bytes);
    inputs_put(&entry, note.file);
    cache_put(cache, key, buf_str(&entry), NULL);
    buf_release(&entry);
}

// Nothing writes to the file once it is in place, so its stamp can be trusted at once.
static void note_file(Cache *cache, Hash key, uint64_t bytes, Input file) {
    file.print.settled = true;
    write_note(cache, key, (Note){MADE, bytes, {&file, 1}});
}

// A compiler would crash on a damaged one. The bytes are read only if the stamp has changed.
static bool is_whole(Cache *cache, Hash key, const Note *note, const char *path) {
    if (note->standing != MADE || note->file.count != 1)
        return false;
    const Fingerprint *then = &note->file.items[0].print;
    Fingerprint now = fingerprint_take(NULL, path, USE_READ, then);
    if (!fingerprint_eq(&now, then))
        return false;
    if (!hash_eq(now.stamp, then->stamp))
        note_file(cache, key, note->bytes, (Input){path, USE_READ, now});
    return true;
}

// Making one costs more than a plain build, and if each test has its own options, none would be
// reused. So only the first of a family is made at once, and each of the others when it is wanted a
// second time.
static bool is_worth_making(Arena *arena, Cache *cache, const Precompiled *wanted,
                            const Note *note) {
    if (note->standing != NEVER_WANTED)
        return true;
    int turn = claim_wait_for_turn(cache, wanted->family);
    bool is_first = read_note(arena, cache, wanted->family).standing == NEVER_WANTED;
    write_note(cache, is_first ? wanted->family : wanted->key, (Note){WANTED_BEFORE});
    file_close(&turn);
    return is_first;
}

static bool make(Arena *arena, Cache *cache, const Precompiled *wanted, const char *path) {
    const char *draft = cache_large_draft(cache, arena);
    if (!draft)
        return false;
    struct stat status;
    bool is_useful = wanted->make(wanted->context, draft) && stat(draft, &status) == 0 &&
                     (uint64_t)status.st_size >= wanted->least_bytes;
    uint64_t bytes = is_useful ? (uint64_t)status.st_size : 0;
    if (is_useful && cache_large_make_room(cache, bytes) &&
        cache_large_publish(cache, wanted->key, draft, bytes)) {
        note_file(cache, wanted->key, bytes,
                  (Input){path, USE_READ, fingerprint_take(NULL, path, USE_READ, NULL)});
        return true;
    }
    folder_remove(draft, NULL);
    write_note(cache, wanted->key, (Note){is_useful ? WANTED_BEFORE : USELESS, bytes});
    return false;
}

static bool obtain_in_turn(Arena *arena, Cache *cache, const Precompiled *wanted,
                           const char *path) {
    Note note = read_note(arena, cache, wanted->key);
    if (is_whole(cache, wanted->key, &note, path))
        return true;
    folder_remove(path, NULL);
    return note.standing != USELESS && is_worth_making(arena, cache, wanted, &note) &&
           cache_large_make_room(cache, note.bytes ? note.bytes : wanted->likely_bytes) &&
           make(arena, cache, wanted, path);
}

const char *precompiled_obtain(Arena *arena, Cache *cache, const Precompiled *wanted) {
    int turn = claim_wait_for_turn(cache, wanted->key);
    if (turn < 0)
        return NULL;
    const char *path = cache_large_path(cache, arena, wanted->key);
    bool is_there = obtain_in_turn(arena, cache, wanted, path);
    file_close(&turn);
    return is_there ? path : NULL;
}

void precompiled_give_up(Arena *arena, Cache *cache, const Precompiled *wanted) {
    write_note(cache, wanted->key, (Note){USELESS});
    folder_remove(cache_large_path(cache, arena, wanted->key), NULL);
}
