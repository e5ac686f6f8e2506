#include "coordinator/scheduler.h"

#include "base/bug.h"

#include <stdint.h>
#include <string.h>

typedef enum State {
    QUEUED,
    COMPUTING,
    WAITING, // for cards
    HOLDING,
    RELEASED,
    RESUMING,  // it waits for a CPU job
    RESERVING, // it waits for host memory
    FINISHED,
} State;

typedef struct Unit {
    Work work;
    State state;
    int next;   // in its queue
    bool bound; // it must get the cards of its last grant again
    bool fixed; // it was already bound when it last asked
    int *cards;
    int lent_jobs;
    size_t memory, wanted_memory; // what it has; what it waits for while RESERVING
    uint64_t ticket;              // orders the units by when they first asked for memory
} Unit;

typedef struct Card {
    int seats, used;
    CardUse use;
    unsigned reserved_in; // the last scan in which a waiting unit reserved this card
} Card;

typedef struct Lane {
    Numbers cards;
    int alive;        // cards that are not dropped
    int waiting;      // how many units wait for its cards or for memory
    int lookahead;    // no more units start while this many wait
    unsigned full_in; // the last scan that found no free seat on any of its cards
} Lane;

// The units of one lane and group that have not started.
typedef struct Queue {
    int lane, group;
    int head, tail;
    int admitted; // the unit that was admitted last, or NONE
} Queue;

struct Scheduler {
    Arena *arena;
    int free_jobs;
    int in_flight;
    bool alone_runs;
    VEC(Unit) units;
    VEC(Card) cards;
    VEC(Lane) lanes;
    VEC(Queue) queues;
    Numbers group_room;
    VEC(bool) test_busy;
    Numbers waiters, resumers, reservers; // oldest first
    size_t memory, reserved;
    uint64_t tickets;
    unsigned scan;
};

Scheduler *scheduler_new(Arena *arena, int jobs) {
    Scheduler *scheduler = ARENA_NEW(arena, Scheduler);
    scheduler->arena = arena;
    scheduler->free_jobs = jobs;
    scheduler->memory = SIZE_MAX;
    return scheduler;
}

int scheduler_add_card(Scheduler *scheduler, int seats) {
    VEC_PUSH(scheduler->arena, &scheduler->cards, (Card){.seats = seats});
    return (int)scheduler->cards.count - 1;
}

int scheduler_add_lane(Scheduler *scheduler, Numbers cards) {
    // The lookahead keeps enough tests built to keep the cards busy. It is limited because each
    // waiting test is an idle process.
    enum { PER_CARD = 2, SPARE = 6 };
    int count = (int)cards.count;
    VEC_PUSH(scheduler->arena, &scheduler->lanes,
             (Lane){.cards = cards, .alive = count, .lookahead = PER_CARD * count + SPARE});
    return (int)scheduler->lanes.count - 1;
}

int scheduler_add_group(Scheduler *scheduler, int limit) {
    VEC_PUSH(scheduler->arena, &scheduler->group_room, limit);
    return (int)scheduler->group_room.count - 1;
}

static Queue *queue_of(Scheduler *scheduler, Work work) {
    VEC_EACH (queue, &scheduler->queues)
        if (queue->lane == work.lane && queue->group == work.group)
            return queue;
    VEC_PUSH(scheduler->arena, &scheduler->queues,
             (Queue){work.lane, work.group, NONE, NONE, NONE});
    return VEC_LAST(&scheduler->queues);
}

int scheduler_add_unit(Scheduler *scheduler, Work work) {
    int number = (int)scheduler->units.count;
    VEC_PUSH(scheduler->arena, &scheduler->units, (Unit){.work = work, .next = NONE});
    while (scheduler->test_busy.count <= (size_t)work.test)
        VEC_PUSH(scheduler->arena, &scheduler->test_busy, false);
    if (work.held)
        return number;
    Queue *queue = queue_of(scheduler, work);
    *(queue->head == NONE ? &queue->head : &scheduler->units.items[queue->tail].next) = number;
    queue->tail = number;
    return number;
}

Numbers scheduler_cards(const Scheduler *scheduler, int number) {
    const Unit *unit = &scheduler->units.items[number];
    return (Numbers){unit->cards, unit->bound ? (size_t)unit->work.cards : 0};
}

int scheduler_successor(const Scheduler *scheduler, int number) {
    VEC_EACH (waiter, &scheduler->waiters)
        if (scheduler->units.items[*waiter].work.lane == scheduler->units.items[number].work.lane)
            return *waiter;
    return NONE;
}

static void remove_number(Numbers *numbers, int number) {
    size_t at = 0;
    while (numbers->items[at] != number)
        at++;
    numbers->count--;
    memmove(&numbers->items[at], &numbers->items[at + 1], (numbers->count - at) * sizeof(int));
}

static int seats_taken(const Unit *unit, const Card *card) {
    return unit->work.exclusive ? card->seats : 1;
}

// Where the units in this state wait, or NULL.
static Numbers *line_of(Scheduler *scheduler, State state) {
    return state == WAITING     ? &scheduler->waiters
           : state == RESUMING  ? &scheduler->resumers
           : state == RESERVING ? &scheduler->reservers
                                : NULL;
}

// Adds (+1) or removes (-1) the unit's share of each count and queue, going by its state.
static void account(Scheduler *scheduler, int number, int sign) {
    const Unit *unit = &scheduler->units.items[number];
    if (unit->state == COMPUTING || unit->state == HOLDING)
        scheduler->free_jobs -= sign;
    for (int i = 0; unit->state == HOLDING && i < unit->work.cards; i++) {
        Card *card = &scheduler->cards.items[unit->cards[i]];
        card->used += sign * seats_taken(unit, card);
    }
    if (unit->state == WAITING || unit->state == RESERVING)
        scheduler->lanes.items[unit->work.lane].waiting += sign;
    Numbers *line = line_of(scheduler, unit->state);
    if (line && sign > 0)
        VEC_PUSH(scheduler->arena, line, number);
    else if (line)
        remove_number(line, number);
    if (unit->state != QUEUED && unit->state != FINISHED) {
        scheduler->in_flight += sign;
        scheduler->test_busy.items[unit->work.test] = sign > 0;
        scheduler->alone_runs = sign > 0 && unit->work.alone;
        if (unit->work.group != NONE)
            scheduler->group_room.items[unit->work.group] -= sign;
        VEC_EACH (lock, &unit->work.locks)
            scheduler->group_room.items[*lock] -= sign;
        scheduler->free_jobs -= sign * unit->work.extra_jobs;
    }
}

static void set_state(Scheduler *scheduler, int number, State state) {
    scheduler->free_jobs += scheduler->units.items[number].lent_jobs;
    scheduler->units.items[number].lent_jobs = 0;
    account(scheduler, number, -1);
    scheduler->units.items[number].state = state;
    account(scheduler, number, +1);
}

static void set_memory(Scheduler *scheduler, Unit *unit, size_t bytes) {
    scheduler->reserved = scheduler->reserved - unit->memory + bytes;
    unit->memory = bytes;
}

static bool has_room(const Unit *unit, const Card *card) {
    return card->use == CARD_OPEN && card->used + seats_taken(unit, card) <= card->seats;
}

// Lower is better.
static int card_rank(const Card *card) {
    return card->use == CARD_OPEN ? card->used : card->seats + 1;
}

// Reserves the least used of the lane's cards, and gives its number. NONE if all are reserved.
static int reserve_best(Scheduler *scheduler, const Lane *lane) {
    Card *best = NULL;
    VEC_EACH (number, &lane->cards) {
        Card *card = &scheduler->cards.items[*number];
        if (card->use != CARD_DROPPED && card->reserved_in != scheduler->scan &&
            (!best || card_rank(card) < card_rank(best)))
            best = card;
    }
    if (!best)
        return NONE;
    best->reserved_in = scheduler->scan;
    return (int)(best - scheduler->cards.items);
}

// Whether the unit can have its cards now. If not, they stay reserved for this scan, so that later
// and smaller requests cannot starve it.
static bool claim_cards(Scheduler *scheduler, Unit *unit) {
    Lane *lane = &scheduler->lanes.items[unit->work.lane];
    if (!unit->bound && lane->full_in == scheduler->scan)
        return false;
    bool available = true;
    for (int i = 0; i < unit->work.cards; i++) {
        if (!unit->bound && (unit->cards[i] = reserve_best(scheduler, lane)) == NONE)
            return false;
        Card *card = &scheduler->cards.items[unit->cards[i]];
        available &= has_room(unit, card) && !(unit->bound && card->reserved_in == scheduler->scan);
        card->reserved_in = scheduler->scan;
        if (!unit->bound && card_rank(card) >= card->seats)
            lane->full_in = scheduler->scan;
    }
    return available;
}

static bool lacks_cards(const Scheduler *scheduler, const Unit *unit) {
    for (int i = 0; unit->bound && i < unit->work.cards; i++)
        if (scheduler->cards.items[unit->cards[i]].use == CARD_DROPPED)
            return true;
    return unit->work.lane != NONE &&
           scheduler->lanes.items[unit->work.lane].alive < unit->work.cards;
}

static bool serve_waiter(Scheduler *scheduler, Decision *decision) {
    scheduler->scan++;
    VEC_EACH (waiter, &scheduler->waiters) {
        int number = *waiter;
        Unit *unit = &scheduler->units.items[number];
        bool denied = lacks_cards(scheduler, unit);
        if (!denied && !claim_cards(scheduler, unit))
            continue;
        unit->bound |= !denied;
        set_state(scheduler, number, denied ? RELEASED : HOLDING);
        *decision = (Decision){denied ? DECIDE_DENY : DECIDE_GRANT, number};
        return true;
    }
    return false;
}

static bool is_unblocked(const Scheduler *scheduler, const Work *work) {
    VEC_EACH (lock, &work->locks)
        if (scheduler->group_room.items[*lock] <= 0)
            return false;
    return !scheduler->test_busy.items[work->test];
}

// The link that points at the queue's first unit that may start, or NULL.
static int *first_ready(Scheduler *scheduler, Queue *queue) {
    const Lane *lane = queue->lane == NONE ? NULL : &scheduler->lanes.items[queue->lane];
    if ((lane && lane->waiting >= lane->lookahead) ||
        (queue->group != NONE && scheduler->group_room.items[queue->group] <= 0))
        return NULL;
    for (int *link = &queue->head; *link != NONE; link = &scheduler->units.items[*link].next)
        if (is_unblocked(scheduler, &scheduler->units.items[*link].work))
            return link;
    return NULL;
}

static bool start_unit(Scheduler *scheduler, Decision *decision) {
    int *earliest = NULL;
    VEC_EACH (queue, &scheduler->queues) {
        int *link = first_ready(scheduler, queue);
        if (link && (!earliest || *link < *earliest))
            earliest = link;
    }
    if (!earliest || scheduler->alone_runs)
        return false;
    int number = *earliest;
    Unit *unit = &scheduler->units.items[number];
    // No other unit starts instead, or smaller units would starve this one.
    if ((unit->work.alone && scheduler->in_flight) || unit->work.extra_jobs >= scheduler->free_jobs)
        return false;
    *earliest = unit->next;
    bool abandoned = lacks_cards(scheduler, unit);
    set_state(scheduler, number, abandoned ? FINISHED : COMPUTING);
    *decision = (Decision){abandoned ? DECIDE_ABANDON : DECIDE_START, number};
    return true;
}

// Only the unit that asked first may have more memory, so that none starves. It may exceed the
// limit once all the other units that hold memory are waiting too, so only one unit exceeds it at a
// time.
static bool serve_reserver(Scheduler *scheduler, Decision *decision) {
    Unit *first = NULL;
    size_t stalled = 0;
    VEC_EACH (number, &scheduler->reservers) {
        Unit *unit = &scheduler->units.items[*number];
        stalled += unit->memory;
        first = first && first->ticket < unit->ticket ? first : unit;
    }
    if (!first || (stalled < scheduler->reserved &&
                   scheduler->reserved - first->memory + first->wanted_memory > scheduler->memory))
        return false;
    set_memory(scheduler, first, first->wanted_memory);
    *decision = (Decision){DECIDE_RESUME, (int)(first - scheduler->units.items)};
    set_state(scheduler, decision->unit, COMPUTING);
    return true;
}

// A free CPU job goes first to a unit whose cards are available, since card time costs the most;
// then to a unit that has started; then to a new one.
bool scheduler_next(Scheduler *scheduler, Decision *decision) {
    if (scheduler->free_jobs <= 0)
        return false;
    if (serve_waiter(scheduler, decision))
        return true;
    if (!scheduler->resumers.count)
        return serve_reserver(scheduler, decision) || start_unit(scheduler, decision);
    *decision = (Decision){DECIDE_RESUME, scheduler->resumers.items[0]};
    set_state(scheduler, decision->unit, COMPUTING);
    return true;
}

void scheduler_acquire(Scheduler *scheduler, int number, bool same) {
    Unit *unit = &scheduler->units.items[number];
    BUG_UNLESS(unit->work.lane != NONE);
    set_state(scheduler, number, WAITING);
    unit->bound &= same;
    unit->fixed = unit->bound;
    if (!unit->cards)
        unit->cards = ARENA_ARRAY(scheduler->arena, int, (size_t)unit->work.cards);
}

void scheduler_release(Scheduler *scheduler, int number) {
    set_state(scheduler, number, RELEASED);
}

bool scheduler_withdraw(Scheduler *scheduler, int number) {
    const Unit *unit = &scheduler->units.items[number];
    for (int i = 0; i < unit->work.cards; i++) {
        if (scheduler->cards.items[unit->cards[i]].use != CARD_OPEN) {
            scheduler_acquire(scheduler, number, unit->fixed);
            return true;
        }
    }
    return false;
}

bool scheduler_may_move(const Scheduler *scheduler, int number, int card) {
    const Unit *unit = &scheduler->units.items[number];
    return !unit->fixed && unit->work.cards == 1 && card != unit->cards[0] &&
           has_room(unit, &scheduler->cards.items[card]);
}

void scheduler_move(Scheduler *scheduler, int number, int card) {
    account(scheduler, number, -1);
    scheduler->units.items[number].cards[0] = card;
    account(scheduler, number, +1);
}

static bool others_want_jobs(Scheduler *scheduler) {
    VEC_EACH (queue, &scheduler->queues) {
        const int *link = scheduler->alone_runs ? NULL : first_ready(scheduler, queue);
        if (link && !scheduler->units.items[*link].work.alone)
            return true;
    }
    return scheduler->resumers.count > 0;
}

int scheduler_free_jobs(const Scheduler *scheduler) {
    return scheduler->free_jobs;
}

int scheduler_lend_jobs(Scheduler *scheduler, int number, int using, int wanted) {
    Unit *unit = &scheduler->units.items[number];
    if (unit->state != COMPUTING && unit->state != HOLDING)
        return 0;
    int available = scheduler->free_jobs + unit->lent_jobs;
    int asked = others_want_jobs(scheduler) ? using : wanted;
    unit->lent_jobs = asked < available ? asked : available;
    scheduler->free_jobs = available - unit->lent_jobs;
    return unit->lent_jobs;
}

void scheduler_resume(Scheduler *scheduler, int number) {
    set_state(scheduler, number, RESUMING);
}

bool scheduler_reserve(Scheduler *scheduler, int number, size_t bytes) {
    Unit *unit = &scheduler->units.items[number];
    BUG_UNLESS(unit->work.lane != NONE);
    if (!unit->memory)
        unit->ticket = ++scheduler->tickets;
    if (unit->state == HOLDING || bytes <= unit->memory) {
        set_memory(scheduler, unit, bytes);
        return true;
    }
    unit->wanted_memory = bytes;
    set_state(scheduler, number, RESERVING);
    return false;
}

void scheduler_set_memory(Scheduler *scheduler, size_t bytes) {
    scheduler->memory = bytes;
}

size_t scheduler_reserved_memory(const Scheduler *scheduler) {
    return scheduler->reserved;
}

void scheduler_finish(Scheduler *scheduler, int number) {
    set_memory(scheduler, &scheduler->units.items[number], 0);
    set_state(scheduler, number, FINISHED);
}

// Many units are admitted in a row, so the search for a place starts at the last one's.
void scheduler_admit(Scheduler *scheduler, int number) {
    Unit *units = scheduler->units.items;
    Queue *queue = queue_of(scheduler, units[number].work);
    int last = queue->admitted;
    int *link = last != NONE && last < number && units[last].state == QUEUED ? &units[last].next
                                                                             : &queue->head;
    while (*link != NONE && *link < number)
        link = &units[*link].next;
    units[number].next = *link;
    *link = queue->admitted = number;
}

void scheduler_requeue(Scheduler *scheduler, int number, bool exclusive) {
    Unit *unit = &scheduler->units.items[number];
    BUG_UNLESS(unit->state == FINISHED);
    unit->state = QUEUED;
    unit->bound = false;
    unit->work.exclusive |= exclusive;
    Queue *queue = queue_of(scheduler, unit->work);
    unit->next = queue->head;
    queue->head = number;
}

void scheduler_set_card(Scheduler *scheduler, int number, CardUse use) {
    scheduler->cards.items[number].use = use;
    VEC_EACH (lane, &scheduler->lanes) {
        lane->alive = 0;
        VEC_EACH (card, &lane->cards)
            lane->alive += scheduler->cards.items[*card].use != CARD_DROPPED;
    }
}
