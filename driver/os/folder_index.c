#include "os/folder_index.h"

#include "base/map.h"
#include "os/file.h"

#include <limits.h>
#include <sys/inotify.h>
#include <unistd.h>

// A user has few inotify instances, and closing one takes milliseconds. So a folder is at first
// listed again for each query, and is watched only once those listings have cost about as much as a
// watch. Costs are counted in entries.
enum { COST_OF_LISTING = 64, COST_OF_WATCHING = 8192 };

typedef struct Folder {
    Arena arena;
    Map names;    // a set
    Map by_start; // to Words
    bool listed;
    size_t spent; // the cost of its listings so far
    int watch;    // or 0, which inotify never gives
} Folder;

struct FolderIndex {
    Arena *arena;
    Str mark;
    Map folders; // by path
    int inotify; // or -1
};

static void release_index(void *item) {
    FolderIndex *index = item;
    VEC_EACH (entry, &index->folders.entries)
        arena_release(&((Folder *)entry->value)->arena);
    file_close(&index->inotify);
}

FolderIndex *folder_index_new(Arena *arena, const char *mark) {
    FolderIndex *index = ARENA_NEW(arena, FolderIndex);
    *index = (FolderIndex){arena, str_of(mark), .inotify = -1};
    arena_defer(arena, release_index, index);
    return index;
}

// The name up to the end of its first mark, or nothing.
static Str start_of(const FolderIndex *index, Str name) {
    size_t at = str_find(name, index->mark);
    return str_slice(name, 0, at == STR_NONE ? 0 : at + index->mark.len);
}

static void add_name(const FolderIndex *index, Folder *folder, const char *given) {
    if (!start_of(index, str_of(given)).len || map_get(&folder->names, str_of(given)))
        return;
    Str name = str_copy(&folder->arena, str_of(given)), start = start_of(index, name);
    map_put(&folder->arena, &folder->names, name, folder);
    Words *names = map_get(&folder->by_start, start);
    if (!names) {
        names = ARENA_NEW(&folder->arena, Words);
        map_put(&folder->arena, &folder->by_start, start, names);
    }
    VEC_PUSH(&folder->arena, names, name.ptr);
}

static void list(FolderIndex *index, Folder *folder, const char *path) {
    if (folder->spent >= COST_OF_WATCHING) {
        if (index->inotify < 0)
            index->inotify = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
        int watch = inotify_add_watch(index->inotify, path, IN_CREATE | IN_MOVED_TO | IN_MOVE_SELF);
        folder->watch = watch > 0 ? watch : 0;
    }
    arena_release(&folder->arena);
    folder->names = folder->by_start = (Map){0};
    Arena scratch = {0};
    Words names;
    folder_list(&scratch, path, &names, NULL);
    VEC_EACH (name, &names)
        add_name(index, folder, *name);
    folder->spent += folder->listed ? COST_OF_LISTING + names.count : 0;
    folder->listed = true;
    arena_release(&scratch);
}

// After any event but a new name, the watch may miss files, so the folder must be listed again.
static void take_event(const FolderIndex *index, const struct inotify_event *event) {
    VEC_EACH (entry, &index->folders.entries) {
        Folder *folder = entry->value;
        if (folder->watch == event->wd && event->len)
            add_name(index, folder, event->name);
        else if (folder->watch == event->wd || event->mask & IN_Q_OVERFLOW)
            folder->watch = 0;
    }
}

static void take_events(const FolderIndex *index) {
    _Alignas(struct inotify_event) char events[64 * (sizeof(struct inotify_event) + NAME_MAX + 1)];
    for (ssize_t got; (got = read(index->inotify, events, sizeof(events))) > 0;) {
        for (ssize_t at = 0; at < got;) {
            const struct inotify_event *event = (const void *)(events + at);
            take_event(index, event);
            at += (ssize_t)(sizeof(*event) + event->len);
        }
    }
}

Words folder_index_find(FolderIndex *index, Arena *arena, const char *path, const char *start,
                        bool up_to_date) {
    Folder *folder = map_get(&index->folders, str_of(path));
    if (!folder) {
        folder = ARENA_NEW(index->arena, Folder);
        map_put(index->arena, &index->folders, str_copy(index->arena, str_of(path)), folder);
    }
    if (up_to_date && folder->watch)
        take_events(index);
    if (!folder->listed || (up_to_date && !folder->watch))
        list(index, folder, path);
    Words found = {0}, *names = map_get(&folder->by_start, start_of(index, str_of(start)));
    for (size_t i = 0; names && i < names->count; i++)
        if (str_starts(str_of(names->items[i]), str_of(start)))
            VEC_PUSH(arena, &found, str_dup(arena, str_of(names->items[i])));
    return found;
}
