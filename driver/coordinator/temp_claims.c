// A suite's .gpulit/claims folder has numbered files. Each live run locks one, and writes there the
// keys of what it claims. Runs take turns to read the others' files and write their own.
#include "coordinator/temp_claims.h"

#include "base/bounds.h"
#include "base/hash.h"
#include "base/path.h"
#include "os/file.h"
#include "os/range_lock.h"
#include "suite/test_case.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

// A key is the number of a spare folder, or the hash of a test with this bit set.
#define TEST_BIT (UINT64_C(1) << 63)
#define TURN_FILE "turn"
enum { FIRST_SPARE = 2 };

typedef VEC(uint64_t) Keys;

typedef struct Claims {
    Arena *arena;
    const char *folder;
    int own;     // the file that this run has locked, or -1
    Keys others; // sorted
} Claims;

static int compare_keys(const void *a, const void *b) {
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

static bool is_taken(const Claims *claims, uint64_t key) {
    return claims->others.count &&
           bsearch(&key, claims->others.items, claims->others.count, sizeof(key), compare_keys);
}

// The cases of a source share its build. Those of a prebuilt program have only files of their own.
static uint64_t key_of(const Test *test) {
    bool is_prebuilt = test->test_case && test->test_case->prebuilt;
    return hash_of(str_of(is_prebuilt ? test->path : test->file)).low | TEST_BIT;
}

static bool read_keys(Claims *claims, int fd) {
    Str bytes;
    if (!file_read_fd(claims->arena, fd, claims->folder, MAX_DATA_BYTES, &bytes, NULL))
        return false;
    for (uint64_t key; bytes.len >= sizeof(key); bytes = str_from(bytes, sizeof(key))) {
        memcpy(&key, bytes.ptr, sizeof(key));
        VEC_PUSH(claims->arena, &claims->others, le64toh(key));
    }
    return true;
}

// Opens the file so that any user who can write in the folder can use it, whatever our umask.
static int open_shared(const Claims *claims, const char *name) {
    int fd = open(path_join(claims->arena, claims->folder, name),
                  O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (fd >= 0)
        fchmod(fd, 0666);
    return fd;
}

// Takes the file as our own if it is the first unlocked one. Reads its keys if another run has
// locked it.
static bool visit(Claims *claims, const char *name) {
    int fd = open_shared(claims, name);
    bool is_free = fd >= 0 && range_lock_set(fd, 0, LOCK_SOLE);
    bool ok = is_free || (fd >= 0 && errno == EAGAIN && read_keys(claims, fd));
    if (is_free && claims->own < 0)
        claims->own = fd;
    else
        file_close(&fd);
    return ok;
}

static bool survey(Claims *claims) {
    Words names;
    bool ok = folder_list(claims->arena, claims->folder, &names, NULL);
    VEC_EACH (name, &names)
        ok = ok && (strcmp(*name, TURN_FILE) == 0 || visit(claims, *name));
    for (int number = 1; ok && claims->own < 0; number++)
        ok = visit(claims, str_printf(claims->arena, "%d", number));
    return ok;
}

static bool share_out(Claims *claims, Tests tests) {
    if (claims->others.count)
        qsort(claims->others.items, claims->others.count, sizeof(uint64_t), compare_keys);
    int spare = FIRST_SPARE;
    while (is_taken(claims, (uint64_t)spare))
        spare++;
    Keys own = {0};
    VEC_EACH (test, &tests) {
        uint64_t key = key_of(*test);
        (*test)->spare_folder = is_taken(claims, key) ? spare : 0;
        VEC_PUSH(claims->arena, &own, htole64((*test)->spare_folder ? (uint64_t)spare : key));
    }
    Str bytes = {(const char *)own.items, own.count * sizeof(uint64_t)};
    // The data must reach a file server before the next run's turn. Any close sends it.
    return file_write_fd(claims->own, bytes) && ftruncate(claims->own, (off_t)bytes.len) == 0 &&
           close(dup(claims->own)) == 0;
}

static void close_claim(void *fd) {
    file_close(fd);
}

static void claim_suite(Arena *arena, Arena *scratch, Tests tests, Words *warnings) {
    const Suite *suite = tests.items[0]->config->suite;
    Claims claims = {scratch, path_join(scratch, suite->exec_root, ".gpulit/claims"), -1};
    int turn = folder_make(claims.folder, NULL) ? open_shared(&claims, TURN_FILE) : -1;
    bool claimed = turn >= 0 && range_lock_set(turn, 0, LOCK_SOLE_WAITING) && survey(&claims) &&
                   share_out(&claims, tests);
    int cause = errno;
    // If the exec root is read-only, no test can write its %t either, so there is nothing to warn
    // of.
    if (!claimed && cause != EINTR && access(suite->exec_root, W_OK) == 0)
        VEC_PUSH(arena, warnings,
                 str_printf(arena,
                            "cannot claim the tests' %%t in %s: %s\n"
                            "  give each run that may overlap with this one its own --exec-root",
                            claims.folder, strerror(cause)));
    file_close(&turn);
    int *kept = ARENA_NEW(arena, int);
    *kept = claims.own;
    arena_defer(arena, close_claim, kept);
}

Words temp_claims_take(Arena *arena, Tests tests) {
    Words warnings = {0};
    Arena scratch = {0};
    Map by_suite = {0};
    VEC_EACH (test, &tests) {
        Str address = {(const char *)&(*test)->config->suite, sizeof(void *)};
        Tests *own = map_get(&by_suite, address);
        if (!own) {
            own = ARENA_NEW(&scratch, Tests);
            map_put(&scratch, &by_suite, address, own);
        }
        VEC_PUSH(&scratch, own, *test);
    }
    VEC_EACH (suite, &by_suite.entries)
        claim_suite(arena, &scratch, *(Tests *)suite->value, &warnings);
    arena_release(&scratch);
    return warnings;
}
