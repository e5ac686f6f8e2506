#include "cache/fingerprint.h"

#include "base/bounds.h"
#include "cache/dated.h"
#include "cache/loader_cache.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/message.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SETTLE_SECONDS = 3, // more than the coarsest file system's clock step
    PIECE = 1 << 16,
    OVERLAP = 64, // pieces overlap, so that a macro's name is whole in one of them
};

// Reads no more than `size`, since some files of /proc have no end.
static bool read_content(const char *path, off_t size, Fingerprint *print) {
    char bytes[PIECE];
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    ssize_t got = fd < 0 ? -1 : PIECE;
    bool is_text = true;
    for (off_t at = 0; got == PIECE && at <= size; at += PIECE - OVERLAP) {
        got = TEMP_FAILURE_RETRY(pread(fd, bytes, PIECE, at));
        Str piece = {bytes, got > 0 ? (size_t)got : 0};
        hash_add(&print->content, piece);
        is_text = is_text && !memchr(piece.ptr, '\0', piece.len);
        piece = at ? dated_skip_first_name(piece) : piece;
        print->dated |= is_text && dated_text(got == PIECE ? dated_drop_last_name(piece) : piece);
    }
    file_close(&fd);
    // A program may be executable and not readable. Its stamp then stands in for its contents.
    if (got < 0)
        print->content = print->stamp;
    return got >= 0;
}

// Takes a large file's hash from the cache. A compiler is hundreds of megabytes, which every test
// would otherwise read again.
static void recall_content(Cache *cache, const char *path, off_t size, Fingerprint *print) {
    Arena arena = {0};
    Hash key = print->stamp;
    hash_add(&key, STR("content of a file, 2"));
    Message kept = {0};
    if (cache_get(cache, &arena, key, &kept.rest, NULL)) {
        print->content = message_take_hash(&kept);
        print->dated = message_take_int(&kept);
    } else if (read_content(path, size, print)) {
        Buf value = {0};
        message_put_hash(&value, print->content);
        message_put_int(&value, print->dated);
        cache_put(cache, key, buf_finish(&value, &arena), NULL);
    }
    arena_release(&arena);
}

static Hash stamp_of(const struct stat *status) {
    uint64_t fields[] = {status->st_dev,         status->st_ino,          status->st_size,
                         status->st_mtim.tv_sec, status->st_mtim.tv_nsec, status->st_ctim.tv_sec,
                         status->st_ctim.tv_nsec};
    return hash_of((Str){(const char *)fields, sizeof(fields)});
}

// Fills in the status of the path's target, following links. False if there is none.
static bool take_status(const char *path, Fingerprint *print, struct stat *status) {
    bool found = lstat(path, status) == 0;
    print->is_link = found && S_ISLNK(status->st_mode);
    if (print->is_link) {
        char target[PATH_MAX];
        ssize_t len = readlink(path, target, sizeof(target));
        hash_add(&print->shape, (Str){target, len > 0 ? (size_t)len : 0});
        found = stat(path, status) == 0;
    }
    hash_add_int(&print->shape, found ? status->st_mode : (unsigned)errno);
    return found;
}

static void add_surroundings(const char *path, unsigned uses, Fingerprint *print) {
    Arena arena = {0};
    // A program finds its own files relative to its real path, so that path counts.
    if (uses & USE_RUN)
        hash_add(&print->shape, str_of(file_real_path(&arena, path)));
    Words names;
    if ((uses & USE_LIST) && S_ISDIR(print->mode) && folder_list(&arena, path, &names, NULL))
        hash_add(&print->shape, str_of(words_join(&arena, names, "/")));
    arena_release(&arena);
}

static void add_times(const struct stat *status, Fingerprint *print) {
    struct timespec times[] = {status->st_mtim, status->st_ctim};
    print->times = hash_of((Str){(const char *)times, sizeof(times)});
    if (S_ISREG(status->st_mode))
        print->content = hash_of((Str){(const char *)times, sizeof(times[0])});
}

static void add_content(Cache *cache, const char *path, off_t size, const Fingerprint *earlier,
                        Fingerprint *print) {
    if (earlier && earlier->settled && hash_eq(earlier->stamp, print->stamp)) {
        print->content = earlier->content;
        print->dated = earlier->dated;
    } else if (print->settled && (size_t)size > MIB) {
        recall_content(cache, path, size, print);
    } else {
        read_content(path, size, print);
    }
}

Fingerprint fingerprint_take(Cache *cache, const char *path, unsigned uses,
                             const Fingerprint *earlier) {
    if (uses == USE_ENTRY)
        return (Fingerprint){loader_cache_state(path)};
    Fingerprint print = {0};
    struct stat status;
    if (!take_status(path, &print, &status))
        return print;
    print.mode = status.st_mode;
    add_surroundings(path, uses, &print);
    bool is_file = S_ISREG(status.st_mode), is_read = is_file && (uses & (USE_READ | USE_RUN));
    if (is_file) {
        hash_add_int(&print.shape, status.st_size);
        print.stamp = stamp_of(&status);
        print.settled = clock_wall() - (double)status.st_ctime > SETTLE_SECONDS;
        print.inode = status.st_ino;
        print.modified = status.st_mtime;
    }
    if (uses == USE_TIMES || (is_read && (uses & USE_TIMES) && (size_t)status.st_size > MIB))
        add_times(&status, &print);
    else if (is_read)
        add_content(cache, path, status.st_size, earlier, &print);
    return print;
}

bool fingerprint_eq(const Fingerprint *a, const Fingerprint *b) {
    return hash_eq(a->shape, b->shape) && hash_eq(a->content, b->content) &&
           hash_eq(a->times, b->times);
}
