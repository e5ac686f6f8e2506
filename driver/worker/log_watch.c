#include "worker/log_watch.h"

#include "os/file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static size_t size_of(int fd) {
    struct stat status;
    return fstat(fd, &status) == 0 ? (size_t)status.st_size : 0;
}

void log_watch_begin(LogWatch *watch, const Sanitizer *sanitizer, const char *path, bool is_new) {
    log_watch_end(watch);
    *watch = (LogWatch){sanitizer, open(path, O_RDONLY | O_CLOEXEC)};
    watch->start = is_new ? 0 : size_of(watch->fd);
    if (watch->fd < 0)
        watch->log.refusal = "its log cannot be opened";
}

bool log_watch_update(Arena *arena, LogWatch *watch) {
    size_t end = watch->sanitizer ? size_of(watch->fd) : 0;
    // All of it is read each time, since Oclgrind starts it anew with each context.
    if (end > watch->start) {
        bool had_false_reports = watch->log.has_false_reports;
        char *text = must_realloc(NULL, end - watch->start);
        ssize_t got = pread(watch->fd, text, end - watch->start, (off_t)watch->start);
        watch->log = got < 0 ? (SanitizerLog){.refusal = "its log cannot be read"}
                             : sanitizer_read(arena, watch->sanitizer, (Str){text, (size_t)got});
        watch->log.has_false_reports |= had_false_reports;
        free(text);
    }
    return watch->log.findings.count || watch->log.refusal || watch->log.unsupported;
}

void log_watch_end(LogWatch *watch) {
    if (watch->sanitizer)
        file_close(&watch->fd);
    watch->sanitizer = NULL;
}
