// Every lock is a shared lock on one offset of the file, and serves as a mark that other runs can
// look for. A test first sets its marks and then looks for conflicting ones, so if two tests start
// at the same moment, at least one sees the other. An offset encodes an area, a kind of mark and a
// number.
#include "coordinator/card_locks.h"

#include "base/hash.h"
#include "os/ancestors.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/range_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

// Every user can open this, nothing ever removes it, and no other program has a reason to lock it.
// A file in /tmp would have none of those properties.
#define COMMON_FILE "/dev/zero"

enum { NUMBER_BITS = 38, MARK_BITS = 2, AREA_BITS = 22 };
#define LAST_TICKET ((INT64_C(1) << NUMBER_BITS) - 1)

// With this order, a test that is not exclusive finds all conflicting marks with one query.
typedef enum Mark {
    MARK_HOLDS,       // numbered by the process ID of its slot
    MARK_WAITS,       // numbered by its ticket, which is the time in milliseconds
    MARK_HOLDS_ALONE, // set as well as MARK_HOLDS
    MARK_WAITS_ALONE,
} Mark;

typedef VEC(uint64_t) Areas;

typedef struct Card {
    Areas own;   // where its tests set their marks
    Areas rival; // where other runs may have set theirs for the same card
    // A run that is inside a test which holds the card must not wait for that test. Its marks are
    // shifted to areas that only the runs inside that test use.
    uint64_t shift;
    bool placed;        // the shift has been worked out
    bool within_shared; // one of the tests around this run is not exclusive
    CardRequest reservation;
} Card;

struct CardLocks {
    Arena *arena;
    int fd, error;
    Card *cards;
    int64_t namespace; // tells equal process IDs in two containers apart
    int64_t last_ticket;
    Numbers ancestors; // the outermost first; read when first needed
};

static void add_area(Arena *arena, Areas *areas, const char *sort, const char *name) {
    Hash hash = hash_of(str_of(sort));
    hash_add(&hash, str_of(name));
    VEC_EACH (area, areas)
        if (*area == hash.low)
            return;
    VEC_PUSH(arena, areas, hash.low);
}

// As within a run, two devices are one card if their UUIDs are equal, or if one has no UUID and
// their PCI addresses are equal. A device with neither is identified by its name.
static void add_device(Arena *arena, Card *card, const Device *device) {
    const char *sort = device->uuid ? "uuid" : device->pci ? "pci alone" : "name";
    const char *name = device->uuid ? device->uuid : device->pci ? device->pci : device->name;
    add_area(arena, &card->own, sort, name);
    add_area(arena, &card->rival, sort, name);
    if (device->uuid && device->pci)
        add_area(arena, &card->own, "pci with uuid", device->pci);
    if (device->pci)
        add_area(arena, &card->rival, device->uuid ? "pci alone" : "pci with uuid", device->pci);
}

static void close_locks(void *locks) {
    file_close(&((CardLocks *)locks)->fd);
}

CardLocks *card_locks_open(Arena *arena, Devices devices, const char *file) {
    CardLocks *locks = ARENA_NEW(arena, CardLocks);
    *locks = (CardLocks){arena, -1, .cards = ARENA_ARRAY(arena, Card, devices.count)};
    if (!devices.count)
        return locks;
    VEC_EACH (device, &devices)
        add_device(arena, &locks->cards[(*device)->card], *device);
    int flags = O_RDONLY | O_CLOEXEC | O_NONBLOCK;
    // In a folder such as /tmp, O_CREAT is refused for a file of another user's.
    locks->fd = open(file ? file : COMMON_FILE, flags);
    if (locks->fd < 0 && file && errno == ENOENT)
        locks->fd = open(file, flags | O_CREAT, 0666);
    locks->error = errno;
    locks->namespace = (int64_t)(ancestors_namespace() % 0xFFFF + 1);
    arena_defer(arena, close_locks, locks);
    return locks;
}

static int64_t offset_of(const Card *card, uint64_t area, Mark mark, int64_t number) {
    uint64_t place = (area + card->shift) % (UINT64_C(1) << AREA_BITS);
    return (int64_t)((place << MARK_BITS | mark) << NUMBER_BITS) + number;
}

// Linux's process IDs have 22 bits.
static int64_t number_of(const CardLocks *locks, pid_t process) {
    return locks->namespace << 22 | process;
}

// Whether another run has a mark between (`first`, `from`) and (`last`, `to`).
static bool finds(const CardLocks *locks, const Card *card, Mark first, int64_t from, Mark last,
                  int64_t to) {
    VEC_EACH (area, &card->rival)
        if (range_lock_find(locks->fd, offset_of(card, *area, first, from),
                            offset_of(card, *area, last, to)))
            return true;
    return false;
}

// Finds the tests around this run that hold the card, and sets the card's shift. A slot adopts
// every orphan of its test, so it is an ancestor of any run inside that test.
static void place_card(CardLocks *locks, Card *card) {
    card->placed = true;
    if (!finds(locks, card, MARK_HOLDS, 0, MARK_WAITS, 0))
        return;
    if (!locks->ancestors.count)
        locks->ancestors = ancestors_list(locks->arena);
    VEC_EACH (ancestor, &locks->ancestors) {
        int64_t number = number_of(locks, *ancestor);
        if (!finds(locks, card, MARK_HOLDS, number, MARK_HOLDS, number + 1))
            continue;
        card->within_shared |=
            !finds(locks, card, MARK_HOLDS_ALONE, number, MARK_HOLDS_ALONE, number + 1);
        uint64_t state = card->shift + (uint64_t)number;
        card->shift = random_next(&state);
    }
}

static bool set_marks(CardLocks *locks, CardRequest *request, Mark mark, int64_t number) {
    Offsets *kept =
        mark == MARK_WAITS || mark == MARK_WAITS_ALONE ? &request->queued : &request->held;
    VEC_EACH (each, &request->cards) {
        const Card *card = &locks->cards[*each];
        VEC_EACH (area, &card->own) {
            int64_t offset = offset_of(card, *area, mark, number);
            if (!range_lock_set(locks->fd, offset, LOCK_SHARED))
                return false;
            VEC_PUSH(locks->arena, kept, offset);
        }
    }
    return true;
}

static void clear_marks(const CardLocks *locks, Offsets *offsets) {
    int cause = errno;
    VEC_EACH (offset, offsets)
        range_lock_set(locks->fd, *offset, LOCK_NONE);
    offsets->count = 0;
    errno = cause;
}

static bool is_blocked(const CardLocks *locks, const CardRequest *request) {
    int64_t ticket = request->ticket ? request->ticket : LAST_TICKET;
    VEC_EACH (each, &request->cards) {
        const Card *card = &locks->cards[*each];
        if (finds(locks, card, MARK_HOLDS_ALONE, 0, MARK_WAITS_ALONE, ticket) ||
            (request->exclusive && finds(locks, card, MARK_HOLDS, 0, MARK_WAITS, ticket)))
            return true;
    }
    return false;
}

CardAnswer card_locks_take(CardLocks *locks, CardRequest *request) {
    if (locks->fd < 0) {
        errno = locks->error;
        return CARDS_UNLOCKABLE;
    }
    bool within_shared = false;
    // The test around this run may have taken the card after the run began.
    VEC_EACH (each, &request->cards) {
        Card *card = &locks->cards[*each];
        if (!card->placed || request->ticket)
            place_card(locks, card);
        within_shared |= card->within_shared;
    }
    // A queued request checks before it sets marks, so that they do not block the requests ahead of
    // it.
    if (request->ticket && is_blocked(locks, request))
        return CARDS_BUSY;
    int64_t number = number_of(locks, request->slot);
    bool marked = set_marks(locks, request, MARK_HOLDS, number) &&
                  (!request->exclusive || set_marks(locks, request, MARK_HOLDS_ALONE, number));
    if (!marked || is_blocked(locks, request)) {
        clear_marks(locks, &request->held);
        return marked ? CARDS_BUSY : CARDS_UNLOCKABLE;
    }
    clear_marks(locks, &request->queued);
    return request->exclusive && within_shared ? CARDS_TAKEN_WITHIN_TEST : CARDS_TAKEN;
}

// One ticket serves all of a request's cards, so that no two requests wait for each other.
void card_locks_queue(CardLocks *locks, CardRequest *request) {
    if (request->ticket)
        return;
    int64_t now = (int64_t)(clock_now() * 1000);
    request->ticket = locks->last_ticket = now > locks->last_ticket ? now : locks->last_ticket + 1;
    set_marks(locks, request, request->exclusive ? MARK_WAITS_ALONE : MARK_WAITS, request->ticket);
}

void card_locks_leave(CardLocks *locks, CardRequest *request) {
    clear_marks(locks, &request->held);
    clear_marks(locks, &request->queued);
    request->ticket = 0;
}

// The mark is numbered by the card, since no slot's process ID is that low.
void card_locks_reserve(CardLocks *locks, int card, bool reserved) {
    CardRequest *reservation = &locks->cards[card].reservation;
    clear_marks(locks, &reservation->held);
    reservation->cards = (Numbers){&card, 1};
    if (reserved)
        set_marks(locks, reservation, MARK_HOLDS, card);
    reservation->cards = (Numbers){0};
}
