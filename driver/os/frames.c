#include "os/frames.h"

#include "os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

bool frame_write(int fd, Buf *body) {
    Buf frame = {0};
    if (fd >= 0)
        message_put_str(&frame, buf_str(body));
    bool written = fd >= 0 && file_write_fd(fd, buf_str(&frame));
    int cause = errno;
    file_close(&fd);
    buf_release(&frame);
    buf_release(body);
    errno = cause;
    return written;
}

bool frame_append(const char *path, Buf *body) {
    return frame_write(open(path, O_WRONLY | O_APPEND | O_CLOEXEC), body);
}

bool frame_take(Str *rest, Message *frame) {
    Message file = {.rest = *rest, .fd = -1};
    *frame = (Message){.rest = message_take_str(&file), .fd = -1};
    *rest = file.broken ? *rest : file.rest;
    return !file.broken;
}

static void remove_file(void *path) {
    unlink(path);
}

int frames_create(Arena *arena, char *path) {
    int fd = mkostemp(path, O_CLOEXEC);
    if (fd >= 0)
        arena_defer(arena, remove_file, path);
    return fd;
}
