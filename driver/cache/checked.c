// Each folder on a file's path is watched for changes to its entries. The file itself is watched
// for changes to its bytes, which may come through a hard link. Watches are set before the
// fingerprint is taken, so a change shows either in the fingerprint or as an event. A relevant
// event begins a new era, which empties the table.
#include "cache/checked.h"

#include "base/path.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    MOST_PRINTS = 1 << 14,
    PLACES = 1 << 16,
    // Watching starts only after this many looks at files, since it costs about as much as they do.
    LOOKS_BEFORE_WATCHING = 6000,
    // Watching stops after this many eras: the run's tests keep changing files that others read.
    MOST_ERAS = 16,
    MOST_LINKS = 40,
    NAME_EVENTS = IN_CREATE | IN_DELETE | IN_MOVE | IN_ATTRIB,
    FILE_EVENTS = IN_MODIFY | IN_ATTRIB | IN_CLOSE_WRITE,
};

// The kinds of entry in the table.
typedef enum Fact {
    FACT_PRINT,     // the fingerprint of a path, for given uses
    FACT_WAY,       // every step of this path is watched
    FACT_FOLDER,    // this folder's entries are watched, if it exists
    FACT_NAME,      // an event with this name matters, in any folder
    FACT_ALL_NAMES, // every event matters in the folder with this watch
} Fact;

typedef struct Place {
    Hash key;
    uint32_t era, print;
} Place;

typedef struct Table {
    pthread_mutex_t lock;
    uint64_t looks;
    uint32_t era, facts, print_count;
    Place places[PLACES];
    Fingerprint prints[MOST_PRINTS];
} Table;

// The descriptor and the memory belong to the process, and are inherited together.
static Table *table;
static int events = -1;

void checked_share(void) {
    if (table || (events = inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) < 0)
        return;
    void *memory =
        mmap(NULL, sizeof(Table), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return;
    table = memory;
    table->era = 1;
    pthread_mutexattr_t kind;
    pthread_mutexattr_init(&kind);
    pthread_mutexattr_setpshared(&kind, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&kind, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&table->lock, &kind);
    pthread_mutexattr_destroy(&kind);
}

static void *close_events(void *unused) {
    close(events);
    return unused;
}

// Closing the inotify descriptor takes some 15 ms, so a thread does it while the run finishes.
void checked_end(void) {
    if (!table)
        return;
    bool has_watches = table->looks >= LOOKS_BEFORE_WATCHING;
    munmap(table, sizeof(Table));
    table = NULL;
    pthread_t thread;
    if (has_watches && pthread_create(&thread, NULL, close_events, NULL) == 0)
        pthread_detach(thread);
}

static void begin_era(void) {
    table->era++;
    table->facts = table->print_count = 0;
}

// A slot may be killed or stopped while it holds the lock.
static bool lock(void) {
    struct timespec limit;
    int error = pthread_mutex_trylock(&table->lock);
    if (error == EBUSY && clock_gettime(CLOCK_REALTIME, &limit) == 0) {
        limit.tv_sec++;
        error = pthread_mutex_timedlock(&table->lock, &limit);
    }
    if (error == EOWNERDEAD) {
        begin_era();
        error = pthread_mutex_consistent(&table->lock);
    }
    return !error;
}

// Locks the table. False, with the table unlocked, if the era has changed since checked_begin.
static bool enter(Checking *checking) {
    if (checking->era && lock()) {
        if (checking->era == table->era)
            return true;
        pthread_mutex_unlock(&table->lock);
    }
    checking->era = 0;
    return false;
}

static Hash key_of(Fact fact, Str text, uint64_t number) {
    Hash key = hash_of(text);
    key.high ^= number << 8 | fact;
    return key;
}

// The place that has the key, or else a free one.
static Place *place_of(Hash key) {
    for (size_t at = key.low + key.high;; at++) {
        Place *place = &table->places[at % PLACES];
        if (place->era != table->era || hash_eq(place->key, key))
            return place;
    }
}

static bool has(Hash key) {
    return place_of(key)->era == table->era;
}

// `print` may be NULL, here and below.
static bool recall(Checking *checking, Hash key, Fingerprint *print) {
    if (!enter(checking))
        return false;
    bool is_known = has(key);
    if (is_known && print)
        *print = table->prints[place_of(key)->print];
    pthread_mutex_unlock(&table->lock);
    return is_known;
}

static bool record(Checking *checking, Hash key, const Fingerprint *print) {
    if (!enter(checking))
        return false;
    if (!has(key) && table->facts < PLACES / 2 && table->print_count < MOST_PRINTS) {
        table->facts++;
        *place_of(key) = (Place){key, table->era, table->print_count};
        if (print)
            table->prints[table->print_count++] = *print;
    }
    bool is_recorded = has(key);
    pthread_mutex_unlock(&table->lock);
    return is_recorded;
}

static bool matters(const struct inotify_event *event) {
    return !event->len || has(key_of(FACT_NAME, str_of(event->name), 0)) ||
           has(key_of(FACT_ALL_NAMES, STR(""), (uint64_t)event->wd));
}

static void hear_events(void) {
    _Alignas(struct inotify_event) char bytes[16384];
    bool has_changed = false;
    for (ssize_t got; (got = read(events, bytes, sizeof(bytes))) > 0;) {
        for (ssize_t at = 0; at < got;) {
            const struct inotify_event *event = (const void *)(bytes + at);
            has_changed |= matters(event);
            at += (ssize_t)(sizeof(*event) + event->len);
        }
    }
    if (has_changed || errno != EAGAIN)
        begin_era();
}

Checking checked_begin(size_t files) {
    Checking checking = {0};
    if (!table || !lock())
        return checking;
    if (table->looks >= LOOKS_BEFORE_WATCHING && table->era <= MOST_ERAS) {
        hear_events();
        checking.era = table->era;
    }
    table->looks += files;
    pthread_mutex_unlock(&table->lock);
    return checking;
}

static int watch(const char *path, uint32_t kinds) {
    return inotify_add_watch(events, path, kinds | IN_MASK_ADD);
}

// A missing folder is fine: its parent is already watched for that name to appear.
static bool watch_folder(Checking *checking, const char *folder) {
    Hash key = key_of(FACT_FOLDER, str_of(folder), 0);
    return recall(checking, key, NULL) ||
           ((watch(folder, NAME_EVENTS) >= 0 || errno == ENOENT || errno == ENOTDIR) &&
            record(checking, key, NULL));
}

static bool watch_way(Checking *checking, Arena *arena, const char *path, int links_left) {
    Hash key = key_of(FACT_WAY, str_of(path), 0);
    if (!path[strspn(path, "/")] || recall(checking, key, NULL))
        return true;
    const char *folder = path_folder(arena, path), *name = path_base(path);
    if (!*name || !watch_way(checking, arena, folder, links_left) ||
        !record(checking, key_of(FACT_NAME, str_of(name), 0), NULL) ||
        !watch_folder(checking, folder))
        return false;
    char target[PATH_MAX];
    ssize_t len = readlink(path, target, sizeof(target));
    if (len > 0 && (!links_left ||
                    !watch_way(checking, arena,
                               path_join(arena, folder, str_dup(arena, (Str){target, (size_t)len})),
                               links_left - 1)))
        return false;
    return record(checking, key, NULL);
}

static bool watch_all(Checking *checking, const char *path, unsigned uses) {
    Arena arena = {0};
    bool is_watched = watch_way(checking, &arena, path, MOST_LINKS);
    arena_release(&arena);
    struct stat status;
    if (!is_watched || stat(path, &status) != 0)
        return is_watched;
    if (!S_ISDIR(status.st_mode))
        return watch(path, FILE_EVENTS) >= 0;
    int number = watch(path, NAME_EVENTS);
    return number >= 0 &&
           (!(uses & (USE_LIST | USE_TIMES)) ||
            record(checking, key_of(FACT_ALL_NAMES, STR(""), (uint64_t)number), NULL));
}

// inotify does not report changes in /proc, /sys and /dev. A recently written file is likely to be
// a test's own, and to change again.
static bool is_worth_watching(const char *path, const Fingerprint *earlier) {
    return *path == '/' && !path_below(path, "/proc") && !path_below(path, "/sys") &&
           !path_below(path, "/dev") && (!S_ISREG(earlier->mode) || earlier->settled);
}

Fingerprint checked_take(Checking *checking, Cache *cache, const char *path, unsigned uses,
                         const Fingerprint *earlier) {
    if (!checking->era || uses == USE_ENTRY)
        return fingerprint_take(cache, path, uses, earlier);
    Hash key = key_of(FACT_PRINT, str_of(path), uses);
    Fingerprint print;
    if (recall(checking, key, &print))
        return print;
    bool is_watched = is_worth_watching(path, earlier) && watch_all(checking, path, uses);
    print = fingerprint_take(cache, path, uses, earlier);
    if (is_watched)
        record(checking, key, &print);
    return print;
}
