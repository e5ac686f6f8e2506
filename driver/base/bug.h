// Ends the process on a fault of our own. Bad input never comes here.
#pragma once

#include <stddef.h>

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define BUG(what) bug_abort(__FILE__, __LINE__, what)
#define BUG_UNLESS(condition) ((condition) ? (void)0 : BUG(#condition))

_Noreturn void bug_abort(const char *file, int line, const char *what);
// A realloc that never fails. Out of memory, it exits with 3, the status of an incomplete run.
void *must_realloc(void *old, size_t size) __attribute__((returns_nonnull));
