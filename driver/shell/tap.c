#include "shell/tap.h"

#include "os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/sysmacros.h>
#include <unistd.h>

enum { READ_BYTES = 65536 };

bool tap_is_drain(const struct stat *file) {
    enum { MEMORY_DEVICES = 1, DEVICE_NULL = 3, DEVICE_ZERO = 5 };
    return S_ISCHR(file->st_mode) && (file->st_rdev == makedev(MEMORY_DEVICES, DEVICE_NULL) ||
                                      file->st_rdev == makedev(MEMORY_DEVICES, DEVICE_ZERO));
}

int tap_open(Tap *tap, int to) {
    int ends[2] = {-1, -1};
    *tap = (Tap){-1, to, .drops = to < 0};
    if (pipe2(ends, O_CLOEXEC) == 0)
        tap->from = ends[0];
    return ends[1];
}

struct pollfd tap_watch(const Tap *tap) {
    return tap->pending.len ? (struct pollfd){tap->to, POLLOUT, 0}
                            : (struct pollfd){tap->from, POLLIN, 0};
}

// The reader sees the end of its input once everything has been passed on.
static void close_if_done(Tap *tap) {
    if (tap->from < 0 && !tap->pending.len)
        file_close(&tap->to);
}

// Gives the count of bytes read.
static size_t take_some(Tap *tap, Words markers) {
    char bytes[READ_BYTES];
    ssize_t got = TEMP_FAILURE_RETRY(read(tap->from, bytes, sizeof(bytes)));
    if (got <= 0) {
        file_close(&tap->from);
        return 0;
    }
    output_scan_add(&tap->scan, markers, (Str){bytes, (size_t)got});
    if (!tap->drops)
        buf_add(&tap->pending, (Str){bytes, (size_t)got});
    return (size_t)got;
}

void tap_take_waiting(Tap *tap, Words markers) {
    int waiting = 0;
    if (tap->from >= 0)
        ioctl(tap->from, FIONREAD, &waiting);
    while (tap->from >= 0 && waiting > 0)
        waiting -= (int)take_some(tap, markers);
}

void tap_shut(Tap *tap, Words markers) {
    tap_take_waiting(tap, markers);
    file_close(&tap->from);
    close_if_done(tap);
}

// If the reader has gone, this closes the program's pipe too, so that it gets its usual SIGPIPE.
static void send_some(Tap *tap, Words markers) {
    ssize_t wrote = write(tap->to, tap->pending.ptr + tap->sent, tap->pending.len - tap->sent);
    bool broken = wrote < 0 && errno != EAGAIN && errno != EINTR;
    tap->sent += wrote > 0 ? (size_t)wrote : 0;
    if (broken)
        tap_shut(tap, markers);
    if (broken || tap->sent == tap->pending.len) {
        buf_set_len(&tap->pending, 0);
        tap->sent = 0;
    }
}

void tap_serve(Tap *tap, Words markers) {
    if (tap->pending.len)
        send_some(tap, markers);
    else if (tap->from >= 0)
        take_some(tap, markers);
    close_if_done(tap);
}

void tap_release(Tap *tap) {
    file_close(&tap->from);
    file_close(&tap->to);
    buf_release(&tap->pending);
    output_scan_release(&tap->scan);
}
