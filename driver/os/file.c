#include "os/file.h"

#include "base/bounds.h"
#include "base/path.h"
#include "os/signals.h"
#include "os/witness.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <poll.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail(Diag *diag, const char *path, const char *action) {
    int cause = errno;
    if (diag)
        diag_report_error(diag, (Loc){path, 0}, "cannot %s: %s", action, strerror(cause));
    errno = cause;
    return false;
}

static bool too_large(Diag *diag, const char *name, size_t limit) {
    if (diag)
        diag_report_error(diag, (Loc){name, 0}, "larger than the limit on file size (%zu MiB)",
                          limit / MIB);
    errno = EFBIG;
    return false;
}

static bool must_retry(ssize_t result) {
    return result < 0 && errno == EINTR && !signals_wait_is_over();
}

bool file_read_fd(Arena *arena, int fd, const char *name, size_t limit, Str *text, Diag *diag) {
    struct stat status;
    size_t expected = !fstat(fd, &status) && S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    if (expected > limit)
        return too_large(diag, name, limit);
    Buf bytes = {0};
    ssize_t got = 0;
    do {
        char *end = buf_reserve(&bytes, bytes.len ? 64 : expected ? expected : 4096);
        do
            got = read(fd, end, bytes.capacity - bytes.len - 1);
        while (must_retry(got));
        buf_set_len(&bytes, bytes.len + (got > 0 ? (size_t)got : 0));
    } while (got > 0 && bytes.len <= limit && bytes.len != expected);
    arena_defer(arena, free, bytes.ptr);
    *text = buf_str(&bytes);
    if (got < 0)
        return fail(diag, name, "read");
    return bytes.len <= limit || too_large(diag, name, limit);
}

bool file_read(Arena *arena, const char *path, size_t limit, Str *text, Diag *diag) {
    witness_path(path, CONTACT_READ);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return fail(diag, path, "read");
    bool ok = file_read_fd(arena, fd, path, limit, text, diag);
    file_close(&fd);
    return ok;
}

bool file_as_text(const char *name, Str *text, Diag *diag) {
    if (str_skip(text, STR("\xEF\xBB\xBF")) ||
        !(str_starts(*text, STR("\xFF\xFE")) || str_starts(*text, STR("\xFE\xFF"))))
        return true;
    if (diag) {
        diag_report_error(diag, (Loc){name, 1}, "the file is in UTF-16, and gpulit reads UTF-8");
        diag_hint(diag, "save it as UTF-8, or convert it with `iconv -f UTF-16 -t UTF-8`");
    }
    errno = EILSEQ;
    return false;
}

bool file_read_text(Arena *arena, const char *path, size_t limit, Str *text, Diag *diag) {
    return file_read(arena, path, limit, text, diag) && file_as_text(path, text, diag);
}

// After an interrupt, gives up on a reader that has stopped reading, so that this process can end.
static ssize_t write_some(int fd, Str bytes) {
    enum { PATIENCE_SECONDS = 2 };
    if (!signals_interrupt())
        return write(fd, bytes.ptr, bytes.len);
    int ready = poll(&(struct pollfd){fd, POLLOUT, 0}, 1, PATIENCE_SECONDS * 1000);
    if (!ready)
        errno = ETIMEDOUT;
    return ready > 0 ? write(fd, bytes.ptr, bytes.len < PIPE_BUF ? bytes.len : PIPE_BUF) : -1;
}

bool file_write_fd(int fd, Str bytes) {
    while (bytes.len) {
        ssize_t wrote = write_some(fd, bytes);
        if (must_retry(wrote))
            continue;
        // Another process may have made a terminal or pipe that we share non-blocking.
        if (wrote < 0 && errno == EAGAIN)
            poll(&(struct pollfd){fd, POLLOUT, 0}, 1, -1);
        else if (wrote < 0)
            return false;
        else
            bytes = str_from(bytes, (size_t)wrote);
    }
    return true;
}

void file_close(int *fd) {
    int cause = errno;
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
    errno = cause;
}

Draft draft_open(Arena *arena, const char *path) {
    Draft draft = {.path = path, .fd = -1};
    int flags = O_WRONLY | O_CREAT | O_CLOEXEC;
    struct stat status;
    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        draft.fd = open(path, flags | O_TRUNC, 0666);
    } else {
        const char *folder = path_folder(arena, path);
        // A process ID is not unique where machines or containers share the folder.
        unsigned long long tag = 0;
        BUG_UNLESS(getrandom(&tag, sizeof(tag), 0) == sizeof(tag));
        draft.hidden = str_printf(arena, "%s/.gpulit-%llx.tmp", folder, tag);
        if (folder_make(folder, NULL))
            draft.fd = open(draft.hidden, flags | O_EXCL, 0666);
    }
    draft.error = draft.fd < 0 ? errno : 0;
    return draft;
}

void draft_add(Draft *draft, Str bytes) {
    if (!draft->error && !file_write_fd(draft->fd, bytes))
        draft->error = errno;
}

bool draft_publish(Draft *draft, Diag *diag) {
    if (draft->fd >= 0 && close(draft->fd) != 0 && !draft->error)
        draft->error = errno;
    draft->fd = -1;
    if (!draft->error && draft->hidden && rename(draft->hidden, draft->path) != 0)
        draft->error = errno;
    if (!draft->error)
        return true;
    if (draft->hidden)
        unlink(draft->hidden);
    errno = draft->error;
    return fail(diag, draft->path, "write");
}

bool file_publish(const char *path, Str bytes, Diag *diag) {
    Arena arena = {0};
    Draft draft = draft_open(&arena, path);
    draft_add(&draft, bytes);
    bool ok = draft_publish(&draft, diag);
    arena_release(&arena);
    errno = draft.error;
    return ok;
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool file_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

const char *file_absolute(Arena *arena, const char *path) {
    char cwd[PATH_MAX];
    bool relative = path[0] != '/' && getcwd(cwd, sizeof(cwd));
    return path_clean(arena, path_join(arena, relative ? cwd : "/", path));
}

const char *file_real_path(Arena *arena, const char *path) {
    char real[PATH_MAX];
    return realpath(path, real) ? str_dup(arena, str_of(real)) : NULL;
}

const char *file_real_so_far(Arena *arena, const char *path) {
    const char *real = file_real_path(arena, path), *folder = path_folder(arena, path);
    if (real || strcmp(folder, path) == 0)
        return real ? real : path;
    return path_join(arena, file_real_so_far(arena, folder), path_base(path));
}

static bool make_with_parents(Arena *arena, const char *path) {
    if (file_is_folder(path))
        return true;
    if (errno == ENOENT && *path && !make_with_parents(arena, path_folder(arena, path)))
        return false;
    return mkdir(path, 0777) == 0 || (errno == EEXIST && file_is_folder(path));
}

bool folder_make(const char *path, Diag *diag) {
    Arena arena = {0};
    bool ok = make_with_parents(&arena, path) || fail(diag, path, "make the folder");
    arena_release(&arena);
    return ok;
}

bool folder_list(Arena *arena, const char *path, Words *names, Diag *diag) {
    *names = (Words){0};
    DIR *folder = opendir(path);
    if (!folder)
        return fail(diag, path, "list the folder");
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            VEC_PUSH(arena, names, str_dup(arena, str_of(entry->d_name)));
    closedir(folder);
    words_sort(names);
    return true;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path) == 0 || errno == ENOENT ? 0 : -1;
}

bool folder_remove(const char *path, Diag *diag) {
    return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT ||
           fail(diag, path, "remove");
}
