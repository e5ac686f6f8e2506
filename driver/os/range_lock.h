// Advisory locks on byte offsets of a file, which need not lie within it. They belong to the open
// file, so forked children share them, and they go when its last descriptor closes.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum LockKind { LOCK_SHARED, LOCK_SOLE, LOCK_SOLE_WAITING, LOCK_NONE } LockKind;

// Locks one offset, or unlocks it. False with errno, which is EAGAIN if another has it.
bool range_lock_set(int fd, int64_t offset, LockKind kind);
// Whether another open file has a lock from `from` up to `to`.
bool range_lock_find(int fd, int64_t from, int64_t to);
