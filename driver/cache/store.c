// An entry is the file store-vN/XX/KEY: a checksum (the seal), then the value. Its modification
// time is its last use. The size of each new entry is appended to the size log, a file named
// `ledger`, so that a run can tell whether the store is over its limit without visiting every
// entry.
#include "cache/store.h"

#include "base/bounds.h"
#include "base/path.h"
#include "os/clock.h"
#include "os/file.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define STORE_PREFIX "store-v"
#define STORE_NAME STORE_PREFIX "1"
#define DEFAULT_LIMIT (5120 * MIB)
#define SAFE_OPEN (O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK)

enum {
    DISK_BLOCK = 4096,
    USE_GRAIN = 600,         // seconds within which a second use is not recorded
    DRAFT_LIFE = 3600,       // seconds after which a half-written file has no writer
    LARGE_LIFE = 3600,       // seconds after its last use in which a large file keeps its room
    PUTS_PER_CHECK = 256,    // so that a long run keeps to the limit too
    SIZE_LOG_BYTES = 1 << 19 // a longer size log is replaced by its total
};

struct Cache {
    const char *folder, *store, *size_log, *claims, *large;
    uint64_t limit;
    const char *bad_limit; // $GPULIT_CACHE_SIZE, if it is no size
    bool warned;           // of a failed write
};

typedef struct Stored {
    const char *path;
    uint64_t bytes;
    double used;
} Stored;
typedef VEC(Stored) StoredList;

static bool parse_size(Str text, uint64_t *bytes) {
    static const char units[] = "KMGT";
    const char *unit = strchr(units, toupper((unsigned char)text.ptr[text.len - 1]));
    double number;
    if (!str_to_real(str_slice(text, 0, text.len - (unit != NULL)), &number))
        return false;
    number = ldexp(number, unit ? 10 * (int)(unit - units + 1) : 0);
    if (number < 0 || number > 0x1p62)
        return false;
    *bytes = (uint64_t)number;
    return true;
}

static const char *find_folder(Arena *arena, Env env) {
    const char *named = env_get(env, "GPULIT_CACHE_DIR");
    const char *caches = env_get(env, "XDG_CACHE_HOME"), *home = env_get(env, "HOME");
    if (named && *named)
        return file_absolute(arena, named);
    if (caches && *caches == '/')
        return path_join(arena, caches, "gpulit");
    return home && *home == '/' ? path_join(arena, home, ".cache/gpulit") : NULL;
}

static Cache *cache_in(Arena *arena, const char *folder, uint64_t limit) {
    const char *store = path_join(arena, folder, STORE_NAME);
    Cache *cache = ARENA_NEW(arena, Cache);
    *cache = (Cache){folder,
                     store,
                     path_join(arena, store, "ledger"),
                     path_join(arena, store, "claims"),
                     path_join(arena, store, "large"),
                     limit};
    return cache;
}

Cache *cache_open(Arena *arena, Env env) {
    const char *folder = find_folder(arena, env);
    if (!folder)
        return NULL;
    Cache *cache = cache_in(arena, folder, DEFAULT_LIMIT);
    Str size = str_trim(str_of(env_get(env, "GPULIT_CACHE_SIZE")));
    if (size.len && !parse_size(size, &cache->limit))
        cache->bad_limit = str_dup(arena, size);
    return cache;
}

void cache_put_place(Buf *body, const Cache *cache) {
    message_put_name(body, cache_folder(cache));
    message_put_int(body, cache ? (int64_t)cache->limit : 0);
}

Cache *cache_take_place(Arena *arena, Message *message) {
    const char *folder = message_take_name(message);
    uint64_t limit = (uint64_t)message_take_int(message);
    return folder ? cache_in(arena, folder, limit) : NULL;
}

const char *cache_folder(const Cache *cache) {
    return cache ? cache->folder : NULL;
}

static const char *entry_path(const Cache *cache, Arena *arena, Hash key) {
    HashHex hex = hash_hex(key);
    return str_printf(arena, "%s/%.2s/%s", cache->store, hex.text, hex.text);
}

// The checksum covers the key too, so that an entry stored under the wrong name counts as damaged.
static Hash seal_of(Hash key, Str value) {
    hash_add(&key, value);
    return key;
}

static uint64_t on_disk(uint64_t bytes) {
    return (bytes + DISK_BLOCK - 1) / DISK_BLOCK * DISK_BLOCK;
}

static bool read_sealed(Arena *arena, int fd, Hash key, Str *value) {
    struct stat status;
    Str bytes;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode) ||
        !file_read_fd(arena, fd, "", MAX_DATA_BYTES, &bytes, NULL))
        return false;
    Str rest = str_from(bytes, sizeof(Hash));
    Hash seal = seal_of(key, rest);
    if (!str_starts(bytes, (Str){(const char *)&seal, sizeof(seal)}))
        return false;
    if (clock_wall() - (double)status.st_mtime > USE_GRAIN)
        futimens(fd, NULL);
    *value = rest;
    return true;
}

bool cache_get(Cache *cache, Arena *arena, Hash key, Str *value, Diag *diag) {
    if (!cache)
        return false;
    const char *path = entry_path(cache, arena, key);
    int fd = open(path, O_RDONLY | SAFE_OPEN);
    if (fd < 0)
        return false;
    bool whole = read_sealed(arena, fd, key, value);
    file_close(&fd);
    if (whole)
        return true;
    if (diag)
        diag_warning(diag, (Loc){path, 0}, "damaged cache entry; building again");
    folder_remove(path, NULL);
    return false;
}

// Returns how many sizes the size log holds now.
static uint64_t size_log_add(const Cache *cache, uint64_t bytes) {
    int fd = open(cache->size_log, O_WRONLY | O_CREAT | O_APPEND | SAFE_OPEN, 0666);
    bool added = fd >= 0 && file_write_fd(fd, (Str){(const char *)&bytes, sizeof(bytes)});
    uint64_t count = added ? (uint64_t)lseek(fd, 0, SEEK_CUR) / sizeof(bytes) : 0;
    file_close(&fd);
    return count;
}

// Whether the size log shows the store to be within its limit. False if the log is damaged.
static bool size_log_within_limit(const Cache *cache) {
    int fd = open(cache->size_log, O_RDONLY | SAFE_OPEN);
    if (fd < 0)
        return !file_exists(cache->store);
    Arena arena = {0};
    Str sizes;
    bool within = file_read_fd(&arena, fd, "", SIZE_LOG_BYTES, &sizes, NULL) &&
                  sizes.len % sizeof(uint64_t) == 0;
    for (uint64_t room = cache->limit, bytes; within && sizes.len; room -= bytes) {
        memcpy(&bytes, sizes.ptr, sizeof(bytes));
        sizes = str_from(sizes, sizeof(bytes));
        within = bytes <= room;
    }
    file_close(&fd);
    arena_release(&arena);
    return within;
}

// file_publish would write through a link that stood in the entry's place.
static bool publish_entry(const char *path, Str bytes) {
    struct stat status;
    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode) && !folder_remove(path, NULL))
        return false;
    return file_publish(path, bytes, NULL);
}

static void count_new_entry(Cache *cache, uint64_t bytes, Diag *diag) {
    if (size_log_add(cache, bytes) % PUTS_PER_CHECK == 0 || bytes > cache->limit / PUTS_PER_CHECK)
        cache_trim(cache, diag);
}

void cache_put(Cache *cache, Hash key, Str value, Diag *diag) {
    uint64_t bytes = on_disk(sizeof(Hash) + value.len);
    if (!cache || bytes > cache->limit || bytes > MAX_DATA_BYTES)
        return;
    Arena arena = {0};
    Hash seal = seal_of(key, value);
    Buf entry = {0};
    buf_add(&entry, (Str){(const char *)&seal, sizeof(seal)});
    buf_add(&entry, value);
    if (publish_entry(entry_path(cache, &arena, key), buf_str(&entry))) {
        count_new_entry(cache, bytes, diag);
    } else if (diag && !cache->warned) {
        cache->warned = true;
        diag_warning(diag, (Loc){cache->folder, 0},
                     "cannot write to the cache (%s); set GPULIT_CACHE_DIR, or pass --no-cache",
                     strerror(errno));
    }
    buf_release(&entry);
    arena_release(&arena);
}

int cache_open_claims(Cache *cache) {
    return folder_make(cache->store, NULL) ? open(cache->claims, O_RDWR | O_CREAT | SAFE_OPEN, 0666)
                                           : -1;
}

static void list_shelf(Arena *arena, const char *shelf, StoredList *list) {
    struct stat status;
    Words names;
    if (lstat(shelf, &status) != 0 || !S_ISDIR(status.st_mode) ||
        !folder_list(arena, shelf, &names, NULL))
        return;
    VEC_EACH (name, &names) {
        const char *path = path_join(arena, shelf, *name);
        if (lstat(path, &status) != 0)
            continue;
        double used = clock_seconds(status.st_mtim);
        if (**name != '.')
            VEC_PUSH(arena, list, (Stored){path, on_disk((uint64_t)status.st_size), used});
        else if (clock_wall() - used > DRAFT_LIFE)
            unlink(path);
    }
}

static int compare_use(const void *a, const void *b) {
    double first = ((const Stored *)a)->used, second = ((const Stored *)b)->used;
    return (first > second) - (first < second);
}

// Goes a tenth below the limit, so that the next few runs need not visit every entry again.
static void drop_oldest(StoredList *list, CacheUsage *usage) {
    qsort(list->items, list->count, sizeof(Stored), compare_use);
    VEC_EACH (stored, list) {
        if (usage->bytes <= usage->limit - usage->limit / 10)
            return;
        if (folder_remove(stored->path, NULL)) {
            usage->bytes -= stored->bytes;
            usage->entries--;
        }
    }
}

const char *cache_large_path(const Cache *cache, Arena *arena, Hash key) {
    const char *path = path_join(arena, cache->large, hash_hex(key).text);
    struct stat status;
    if (lstat(path, &status) == 0 && clock_wall() - (double)status.st_mtime > USE_GRAIN)
        utimensat(AT_FDCWD, path, NULL, AT_SYMLINK_NOFOLLOW);
    return path;
}

const char *cache_large_draft(const Cache *cache, Arena *arena) {
    char *path = str_printf(arena, "%s/.draft-XXXXXX", cache->large);
    int fd = folder_make(cache->large, NULL) ? mkostemp(path, O_CLOEXEC) : -1;
    if (fd < 0)
        return NULL;
    file_close(&fd);
    // Remove mkostemp's private file, so that the writer creates it with the usual mode.
    unlink(path);
    return path;
}

bool cache_large_make_room(Cache *cache, uint64_t bytes) {
    if (bytes > cache->limit / 2)
        return false;
    Arena arena = {0};
    StoredList list = {0};
    list_shelf(&arena, cache->large, &list);
    VEC_EACH (stored, &list)
        bytes += stored->bytes;
    if (list.count)
        qsort(list.items, list.count, sizeof(Stored), compare_use);
    VEC_EACH (stored, &list)
        if (bytes > cache->limit / 2 && clock_wall() - stored->used > LARGE_LIFE &&
            folder_remove(stored->path, NULL))
            bytes -= stored->bytes;
    arena_release(&arena);
    return bytes <= cache->limit / 2;
}

bool cache_large_publish(Cache *cache, Hash key, const char *draft, uint64_t bytes) {
    Arena arena = {0};
    bool is_in_place = rename(draft, cache_large_path(cache, &arena, key)) == 0;
    arena_release(&arena);
    if (is_in_place)
        count_new_entry(cache, on_disk(bytes), NULL);
    return is_in_place;
}

static void warn_of_bad_limit(Cache *cache, Diag *diag) {
    if (!diag || !cache->bad_limit)
        return;
    diag_warning(diag, NOWHERE, "GPULIT_CACHE_SIZE needs a size such as 500M or 20G, not '%s'",
                 cache->bad_limit);
    cache->bad_limit = NULL;
}

CacheUsage cache_measure(Cache *cache, bool trim, Diag *diag) {
    warn_of_bad_limit(cache, diag);
    Arena arena = {0};
    StoredList list = {0};
    for (unsigned shelf = 0; shelf <= UCHAR_MAX; shelf++)
        list_shelf(&arena, str_printf(&arena, "%s/%02x", cache->store, shelf), &list);
    list_shelf(&arena, cache->large, &list);
    CacheUsage usage = {cache->folder, list.count, 0, cache->limit};
    VEC_EACH (stored, &list)
        usage.bytes += stored->bytes;
    if (trim && list.count && usage.bytes > usage.limit)
        drop_oldest(&list, &usage);
    if (trim && file_exists(cache->store))
        publish_entry(cache->size_log, (Str){(const char *)&usage.bytes, sizeof(usage.bytes)});
    arena_release(&arena);
    return usage;
}

void cache_trim(Cache *cache, Diag *diag) {
    if (!cache)
        return;
    warn_of_bad_limit(cache, diag);
    if (!size_log_within_limit(cache))
        cache_measure(cache, true, diag);
}

bool cache_clear(Cache *cache, Diag *diag) {
    Arena arena = {0};
    Words names = {0};
    bool ok = !file_exists(cache->folder) || folder_list(&arena, cache->folder, &names, diag);
    VEC_EACH (name, &names) {
        Str version = str_of(*name);
        int64_t number;
        if (str_skip(&version, STR(STORE_PREFIX)) && str_to_int(version, &number))
            ok &= folder_remove(path_join(&arena, cache->folder, *name), diag);
    }
    arena_release(&arena);
    return ok;
}
