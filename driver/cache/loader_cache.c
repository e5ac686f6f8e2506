// The format is that of glibc's dl-cache.h.
#include "cache/loader_cache.h"

#include "base/bounds.h"
#include "base/path.h"
#include "base/rounding.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/witness.h"

#include <sys/stat.h>

#define MAGIC STR("glibc-ld.so.cache1.1")
// Before glibc 2.32, a table in an older format comes first.
#define OLD_MAGIC STR("ld.so-1.7.0")
enum { OLD_HEAD_BYTES = 16, OLD_COUNT_AT = 12, OLD_ENTRY_BYTES = 12, HEAD_BYTES = 48 };
enum { SETTLE_SECONDS = 3 };

// With this bit, the low half of `hwcap` is an index into the cache's list of subfolders, which may
// change when another library is installed.
#define HWCAP_NUMBERED (UINT64_C(1) << 62)

typedef struct Entry {
    uint32_t flags;      // its kind and architecture
    uint32_t name, path; // offsets from the table's start
    uint32_t os_version;
    uint64_t hwcap;
} Entry;

typedef struct Table {
    Str bytes;
    size_t count;
} Table;

// The file, as this process last read it.
static struct {
    Arena arena;
    Str bytes;
    struct stat status;
    bool is_settled; // a later change would show in `status`
} known;

static uint32_t number_at(Str bytes, size_t offset) {
    uint32_t number = 0;
    if (offset + sizeof(number) <= bytes.len)
        memcpy(&number, bytes.ptr + offset, sizeof(number));
    return number;
}

static bool find_table(Str bytes, Table *table) {
    if (str_starts(bytes, OLD_MAGIC)) {
        size_t end = OLD_HEAD_BYTES + (size_t)number_at(bytes, OLD_COUNT_AT) * OLD_ENTRY_BYTES;
        bytes = str_from(bytes, divide_up(end, 8) * 8);
    }
    *table = (Table){bytes, number_at(bytes, MAGIC.len)};
    return str_starts(bytes, MAGIC) && HEAD_BYTES + table->count * sizeof(Entry) <= bytes.len;
}

static Entry entry_at(Table table, size_t index) {
    Entry entry;
    memcpy(&entry, table.bytes.ptr + HEAD_BYTES + index * sizeof(Entry), sizeof(Entry));
    return entry;
}

// Empty unless a NUL ends it.
static Str text_at(Table table, uint32_t offset) {
    Str text, rest;
    return str_cut(str_from(table.bytes, offset), '\0', &text, &rest) ? text : STR("");
}

static void add_file(Hash *state, const char *path) {
    struct stat status = {0};
    hash_add_int(state, stat(path, &status));
    hash_add_int(state, status.st_size);
    hash_add_int(state, status.st_mtim.tv_sec);
    hash_add_int(state, status.st_mtim.tv_nsec);
}

Hash loader_cache_state_in(Str bytes, Str name) {
    Table table;
    if (!find_table(bytes, &table))
        return hash_of(bytes);
    bool is_family = str_ends(name, STR("*"));
    Str start = str_slice(name, 0, name.len - is_family);
    Hash state = {0};
    for (size_t i = 0; i < table.count; i++) {
        Entry entry = entry_at(table, i);
        if (!str_starts(str_from(table.bytes, entry.name), start) ||
            (!is_family && text_at(table, entry.name).len != name.len))
            continue;
        Str path = text_at(table, entry.path);
        hash_add(&state, path);
        hash_add_int(&state, entry.flags);
        hash_add_int(&state, entry.os_version);
        hash_add_int(&state, entry.hwcap & HWCAP_NUMBERED ? entry.hwcap >> 32 : entry.hwcap);
        if (is_family)
            add_file(&state, path.ptr);
    }
    return state;
}

// A build has dozens of names, so the file is read again only if it may have changed.
static Str current_bytes(void) {
    struct stat status = {0};
    bool exists = stat(LOADER_CACHE, &status) == 0;
    if (known.is_settled && status.st_dev == known.status.st_dev &&
        status.st_ino == known.status.st_ino && status.st_ctime == known.status.st_ctime)
        return known.bytes;
    arena_release(&known.arena);
    // Hide this read from the witness, since the file is not an input of the test.
    const Witness *witness = witness_set(NULL);
    if (!exists || !file_read(&known.arena, LOADER_CACHE, MAX_DATA_BYTES, &known.bytes, NULL))
        known.bytes = STR("");
    witness_set(witness);
    known.status = status;
    known.is_settled = clock_wall() - (double)status.st_ctime > SETTLE_SECONDS;
    return known.bytes;
}

const char *loader_cache_path(Arena *arena, const char *name) {
    return str_printf(arena, LOADER_CACHE "/%s", name);
}

Hash loader_cache_state(const char *path) {
    return loader_cache_state_in(current_bytes(), str_of(path_base(path)));
}

// A guess from the name. ldconfig lists a library under its soname, which could be anything.
bool loader_cache_may_name(const char *name) {
    return strstr(name, ".so") || (str_starts(str_of(name), STR("lib")) && !*path_suffix(name));
}
