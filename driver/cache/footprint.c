#include "cache/footprint.h"

#include "base/bounds.h"
#include "base/path.h"
#include "cache/loader_cache.h"
#include "os/file.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Touched {
    const char *path;
    unsigned uses;      // what the command learnt of the file before it first wrote it
    Fingerprint before; // for those uses
    bool written;
} Touched;

// Files that describe the machine's state, and do not affect what a compiler makes.
static const char *const incidental[] = {
    "/dev/null",      "/dev/zero",
    "/dev/urandom",   "/dev/random",
    "/dev/tty",       "/dev/stdin",
    "/dev/stdout",    "/dev/stderr",
    "/dev/fd",        "/proc",
    "/sys/fs/cgroup", "/sys/fs/selinux",
    "/sys/kernel/mm", "/sys/devices/system",
};
// In a path under /proc or /dev, these can lead to a file that depends on which process asks.
#define DETOURS WORDS("/cwd/", "/root/", "/../")
// Precompiled headers and modules record their headers' timestamps, which the cache does not
// compare.
static const char *const timed_suffixes[] = {".pch", ".pcm"};

PRINTF_LIKE(2, 3) static void lose(Footprint *footprint, const char *format, ...) {
    va_list args;
    va_start(args, format);
    if (!footprint->lost)
        footprint->lost = str_vprintf(&footprint->arena, format, args);
    va_end(args);
}

static void lost(void *context, const char *reason) {
    lose(context, "%s", reason);
}

// Drops `.` and doubled slashes. A `..` stays, since what comes before it may be a link.
static Str tidy(Str path, char *to) {
    size_t len = 0;
    for (Str part; path.len;) {
        str_cut(path, '/', &part, &path);
        if (!part.len || str_is(part, "."))
            continue;
        to[len] = '/';
        memcpy(to + len + 1, part.ptr, part.len);
        len += 1 + part.len;
    }
    if (!len)
        to[len++] = '/';
    to[len] = '\0';
    return (Str){to, len};
}

static bool is_incidental(Str path) {
    for (size_t i = 0; i < COUNT_OF(incidental); i++)
        if (path_below(path.ptr, incidental[i]))
            return true;
    return false;
}

static bool takes_detour(Str path) {
    if (words_occur_in(DETOURS, path))
        return true;
    size_t descriptor = str_find(path, STR("/fd/"));
    return descriptor != STR_NONE && strchr(path.ptr + descriptor + strlen("/fd/"), '/');
}

static bool counts(Footprint *footprint, Str path, Use use) {
    if (is_incidental(path)) {
        if (takes_detour(path))
            lose(footprint, "reaches a file through %s", path.ptr);
        return false;
    }
    if (path_below(path.ptr, footprint->scratch) && !str_has(path, STR("/../")))
        return false;
    // Ignore looks at the folders above the temporary one, which differ from run to run.
    return use != USE_LOOK || !path_below(footprint->scratch, path.ptr);
}

static void learn(Footprint *footprint, Touched *file, unsigned uses) {
    if (!footprint->cache && (uses & (USE_READ | USE_RUN)))
        uses |= USE_TIMES;
    if ((file->uses | uses) == file->uses)
        return;
    Fingerprint earlier = file->before;
    bool was_read = file->uses & (USE_READ | USE_RUN), first = !file->uses;
    file->uses |= uses;
    Fingerprint *now = &file->before;
    *now = fingerprint_take(footprint->cache, file->path, file->uses, was_read ? &earlier : NULL);
    if (!first && (earlier.mode != now->mode || !hash_eq(earlier.stamp, now->stamp)))
        lose(footprint, "used %s, which changed meanwhile", file->path);
    bool plain = S_ISREG(now->mode) || S_ISDIR(now->mode);
    if (now->mode && (uses & USE_READ) && (!plain || path_below(file->path, "/sys")))
        lose(footprint, "reads %s, which is not a plain file", file->path);
    if (now->dated)
        lose(footprint, "reads %s, which names __DATE__, __TIME__ or __TIMESTAMP__", file->path);
}

static void used(void *context, const char *given, Use use);

// Adds a script's interpreter, which the kernel opens with no system call that could be watched.
static void use_interpreter(Footprint *footprint, const char *script) {
    char head[256];
    int fd = open(script, O_RDONLY | O_CLOEXEC);
    ssize_t got = fd < 0 ? 0 : read(fd, head, sizeof(head));
    file_close(&fd);
    Str line = {head, got > 0 ? (size_t)got : 0}, program;
    if (!str_skip(&line, STR("#!")) || !str_next_word(&line, &program))
        return;
    if (program.ptr[0] == '/')
        used(footprint, str_dup(&footprint->arena, program), USE_RUN);
    else
        lose(footprint, "runs %s, whose interpreter has a relative path", script);
}

static Touched *find_touched(Footprint *footprint, Str path) {
    Touched *file = map_get(&footprint->files, path);
    if (!file) {
        file = ARENA_NEW(&footprint->arena, Touched);
        file->path = str_dup(&footprint->arena, path);
        map_put(&footprint->arena, &footprint->files, str_of(file->path), file);
    }
    return file;
}

static void used(void *context, const char *given, Use use) {
    Footprint *footprint = context;
    if (use == USE_ENTRY) {
        if (!footprint->loader_cache.path)
            footprint->loader_cache = (Input){
                LOADER_CACHE, USE_TIMES, fingerprint_take(NULL, LOADER_CACHE, USE_TIMES, NULL)};
        return;
    }
    char room[2 * PATH_MAX + 2];
    Str path = tidy(str_slice(str_of(given), 0, sizeof(room) - 2), room);
    if (!counts(footprint, path, use))
        return;
    Touched *file = find_touched(footprint, path);
    if (file->written)
        return;
    bool first_run = use == USE_RUN && !(file->uses & USE_RUN);
    learn(footprint, file, use == USE_REPLACE ? USE_LOOK : use == USE_CHANGE ? USE_READ : use);
    file->written = use & (USE_REPLACE | USE_CHANGE);
    if (first_run && S_ISREG(file->before.mode))
        use_interpreter(footprint, file->path);
}

Observer footprint_observer(Footprint *footprint) {
    return (Observer){used, lost, footprint};
}

static void add_input(Footprint *footprint, const Touched *file, Record *record) {
    VEC_PUSH(&footprint->arena, &record->inputs, (Input){file->path, file->uses, file->before});
}

// Whether this is an output under another path. Compilers look at their output under its real path
// too, to check that it is not their input.
static bool is_output(const Footprint *footprint, const Fingerprint *print) {
    VEC_EACH (stamp, &footprint->output_stamps)
        if (!print->is_link && hash_eq(*stamp, print->stamp))
            return true;
    return false;
}

static void add_unwritten(Footprint *footprint, const Touched *file, Record *record) {
    Fingerprint now = fingerprint_take(footprint->cache, file->path, file->uses, &file->before);
    if (file->uses == USE_LOOK && is_output(footprint, &now))
        return;
    if (!fingerprint_eq(&now, &file->before) || !hash_eq(now.stamp, file->before.stamp))
        lose(footprint, "used %s, which changed meanwhile", file->path);
    Touched kept = *file;
    // A wrapper such as make uses a file's time to learn whether it has changed, so treat a look at
    // a file as a read.
    if (file->uses == USE_LOOK && S_ISREG(now.mode))
        kept = (Touched){file->path, USE_READ,
                         fingerprint_take(footprint->cache, file->path, USE_READ, NULL)};
    add_input(footprint, &kept, record);
}

static Str add_output(Footprint *footprint, const char *path, mode_t mode, OutputScope scope,
                      Record *record) {
    Arena *arena = &footprint->arena;
    RecordOutput output = {record_output_name(arena, scope, path), mode};
    for (size_t i = 0; i < COUNT_OF(timed_suffixes); i++)
        if (strcmp(path_suffix(path), timed_suffixes[i]) == 0)
            lose(footprint, "writes %s, which holds the times of other files", path);
    if (!output.name)
        lose(footprint, "writes %s, which is outside its folder and not named by -o", path);
    else if (!file_read(arena, path, MAX_DATA_BYTES, &output.bytes, NULL))
        lose(footprint, "writes %s, which cannot be read back", path);
    else
        VEC_PUSH(arena, &record->outputs, output);
    return output.bytes;
}

static bool is_archive(Str bytes) {
    return str_starts(bytes, STR("!<arch>\n")) || str_starts(bytes, STR("!<thin>\n"));
}

static void add_written(Footprint *footprint, Touched *file, OutputScope scope, Record *record) {
    Fingerprint now = fingerprint_take(footprint->cache, file->path, USE_LOOK, NULL);
    if (now.mode == file->before.mode && hash_eq(now.stamp, file->before.stamp)) {
        // A temporary file that is gone again, or a write that did not happen.
        learn(footprint, file, USE_READ);
        add_input(footprint, file, record);
    } else if (!now.mode) {
        lose(footprint, "removes %s", file->path);
    } else if (!S_ISREG(now.mode) || now.is_link) {
        lose(footprint, "writes %s, which is not a plain file", file->path);
    } else {
        VEC_PUSH(&footprint->arena, &footprint->output_stamps, now.stamp);
        Str bytes = add_output(footprint, file->path, now.mode, scope, record);
        // An output that the command only looked at before writing is not an input. An archive that
        // was absent is the exception: had it been there, the archiver would have added to it.
        if (file->uses != USE_LOOK || (!file->before.mode && is_archive(bytes)))
            add_input(footprint, file, record);
    }
}

// Adds the loader cache's entries for the libraries that the command loaded. Their names are known
// from the files that were read: the loader opens either the path that its cache gives, or that
// name in the system's folders.
static void add_loader_entries(Footprint *footprint, Inputs *inputs) {
    Arena *arena = &footprint->arena;
    const Input *whole = &footprint->loader_cache;
    if (!whole->path)
        return;
    Words names = {0};
    VEC_EACH (entry, &footprint->files.entries) {
        const Touched *file = entry->value;
        if ((file->uses & USE_READ) && loader_cache_may_name(path_base(file->path)))
            words_add_once(arena, &names, path_base(file->path));
    }
    VEC_EACH (name, &names) {
        const char *path = loader_cache_path(arena, *name);
        VEC_PUSH(arena, inputs,
                 (Input){path, USE_ENTRY, fingerprint_take(NULL, path, USE_ENTRY, NULL)});
    }
    Fingerprint now = fingerprint_take(NULL, whole->path, whole->uses, NULL);
    if (hash_eq(now.stamp, whole->print.stamp))
        return;
    lose(footprint, "used %s, which changed meanwhile", whole->path);
    VEC_PUSH(arena, inputs, *whole);
}

bool footprint_record(Footprint *footprint, OutputScope scope, Record *record) {
    VEC_EACH (entry, &footprint->files.entries) {
        Touched *file = entry->value;
        if (file->written && !footprint->lost)
            add_written(footprint, file, scope, record);
    }
    VEC_EACH (entry, &footprint->files.entries) {
        const Touched *file = entry->value;
        if (!file->written && !footprint->lost)
            add_unwritten(footprint, file, record);
    }
    add_loader_entries(footprint, &record->inputs);
    return !footprint->lost;
}

Inputs footprint_inputs(Footprint *footprint) {
    Inputs inputs = {0};
    VEC_EACH (entry, &footprint->files.entries) {
        const Touched *file = entry->value;
        if (file->written)
            continue;
        Fingerprint now = file->before;
        if (file->uses == USE_LOOK)
            now = fingerprint_take(NULL, file->path, USE_LOOK, NULL);
        // Skip a file that was only looked at and has changed: it is the output, under another
        // path.
        if (hash_eq(now.stamp, file->before.stamp))
            VEC_PUSH(&footprint->arena, &inputs, (Input){file->path, file->uses, file->before});
    }
    add_loader_entries(footprint, &inputs);
    return inputs;
}

void footprint_release(Footprint *footprint) {
    arena_release(&footprint->arena);
    *footprint = (Footprint){0};
}
