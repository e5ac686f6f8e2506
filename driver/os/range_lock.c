#include "os/range_lock.h"

#include <fcntl.h>

bool range_lock_set(int fd, int64_t offset, LockKind kind) {
    struct flock lock = {.l_type = kind == LOCK_SHARED ? F_RDLCK
                                   : kind == LOCK_NONE ? F_UNLCK
                                                       : F_WRLCK,
                         .l_start = offset,
                         .l_len = 1};
    return fcntl(fd, kind == LOCK_SOLE_WAITING ? F_OFD_SETLKW : F_OFD_SETLK, &lock) == 0;
}

bool range_lock_find(int fd, int64_t from, int64_t to) {
    struct flock lock = {.l_type = F_WRLCK, .l_start = from, .l_len = to - from};
    return from < to && fcntl(fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}
