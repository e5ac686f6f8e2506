// Each CardLocks has the file open for itself, so one process can play several runs. The cards'
// names hold this process's ID, which keeps them apart from all others on the machine.
#include "coordinator/card_locks.h"
#include "os/clock.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <unistd.h>

#include <cmocka.h>

// A run with one card, and one test that wants it.
typedef struct Party {
    Arena arena;
    CardLocks *locks;
    CardRequest request;
} Party;

enum { SHARED, EXCLUSIVE };

static const char *unique(Arena *arena, const char *name) {
    return name ? str_printf(arena, "%s-%d", name, getpid()) : NULL;
}

static void join_as(Party *party, int exclusive, const char *uuid, const char *pci) {
    static int only_card = 0;
    *party = (Party){.request = {{&only_card, 1}, getpid(), exclusive}};
    Arena *arena = &party->arena;
    Device device = {
        .name = unique(arena, "card"), .uuid = unique(arena, uuid), .pci = unique(arena, pci)};
    party->locks = card_locks_open(arena, (Devices){&(Device *){&device}, 1}, NULL);
}

static void join(Party *party, int exclusive) {
    join_as(party, exclusive, "uuid", "pci");
}

static CardAnswer ask(Party *party) {
    CardAnswer answer = card_locks_take(party->locks, &party->request);
    if (answer == CARDS_BUSY && !party->request.ticket) {
        card_locks_queue(party->locks, &party->request);
        clock_sleep(0.002); // a later ticket must differ
    }
    return answer;
}

static void leave(Party *party) {
    card_locks_leave(party->locks, &party->request);
}

static void end(Party *parties, size_t count) {
    while (count--)
        arena_release(&parties[count].arena);
}

static void only_an_exclusive_test_conflicts(void **state) {
    (void)state;
    for (int sorts = 0; sorts < 4; sorts++) {
        Party runs[2];
        join(&runs[0], sorts & 1);
        join(&runs[1], sorts >> 1);
        assert_int_equal(ask(&runs[0]), CARDS_TAKEN);
        assert_int_equal(ask(&runs[1]), sorts ? CARDS_BUSY : CARDS_TAKEN);
        // The first run ends without a word.
        end(runs, 1);
        assert_int_equal(ask(&runs[1]), CARDS_TAKEN);
        end(runs, 2);
    }
}

static void a_card_is_known_under_any_api(void **state) {
    (void)state;
    static const struct {
        const char *uuid[2], *pci[2];
        bool same;
    } pairs[] = {
        {{"a", "a"}, {"x", NULL}, true},  {{"a", NULL}, {"x", "x"}, true},
        {{NULL, NULL}, {"x", "x"}, true}, {{NULL, NULL}, {NULL, NULL}, true},
        {{"a", "b"}, {"x", "x"}, false}, // two slices of one board
        {{"a", NULL}, {"x", "y"}, false}, {{"a", "b"}, {NULL, NULL}, false},
    };
    for (size_t i = 0; i < COUNT_OF(pairs) * 4; i++) {
        Party runs[2];
        for (size_t k = 0; k < 2; k++)
            join_as(&runs[k], k == i % 2, pairs[i / 4].uuid[k], pairs[i / 4].pci[k]);
        size_t first = i / 2 % 2;
        assert_int_equal(ask(&runs[first]), CARDS_TAKEN);
        assert_int_equal(ask(&runs[!first]), pairs[i / 4].same ? CARDS_BUSY : CARDS_TAKEN);
        end(runs, 2);
    }
}

static void nobody_starves(void **state) {
    (void)state;
    Party runs[3], *first = &runs[0], *alone = &runs[1], *late = &runs[2];
    join(first, SHARED);
    join(alone, EXCLUSIVE);
    join(late, SHARED);
    assert_int_equal(ask(first), CARDS_TAKEN);
    assert_int_equal(ask(alone), CARDS_BUSY);
    assert_int_equal(ask(late), CARDS_BUSY);
    leave(first);
    assert_int_equal(ask(late), CARDS_BUSY);
    assert_int_equal(ask(alone), CARDS_TAKEN);
    // Its run's next exclusive test comes after the one that has waited.
    leave(alone);
    assert_int_equal(ask(alone), CARDS_BUSY);
    assert_int_equal(ask(late), CARDS_TAKEN);
    // One that gives up its place holds nobody back.
    leave(alone);
    assert_int_equal(ask(first), CARDS_TAKEN);
    end(runs, 3);
}

static void a_check_keeps_exclusive_tests_off(void **state) {
    (void)state;
    Party runs[2];
    join(&runs[0], SHARED);
    join(&runs[1], EXCLUSIVE);
    assert_int_equal(ask(&runs[0]), CARDS_TAKEN);
    card_locks_reserve(runs[0].locks, 0, true);
    leave(&runs[0]);
    assert_int_equal(ask(&runs[1]), CARDS_BUSY);
    card_locks_reserve(runs[0].locks, 0, false);
    assert_int_equal(ask(&runs[1]), CARDS_TAKEN);
    end(runs, 2);
}

static void runs_inside_a_test_have_its_card(void **state) {
    (void)state;
    for (int sort = SHARED; sort <= EXCLUSIVE; sort++) {
        Party runs[3], *outer = &runs[0];
        join(outer, sort);
        outer->request.slot = getppid();
        join(&runs[1], EXCLUSIVE);
        join(&runs[2], SHARED);
        assert_int_equal(ask(outer), CARDS_TAKEN);
        assert_int_equal(ask(&runs[1]), sort ? CARDS_TAKEN : CARDS_TAKEN_WITHIN_TEST);
        assert_int_equal(ask(&runs[2]), CARDS_BUSY);
        leave(&runs[1]);
        assert_int_equal(ask(&runs[2]), CARDS_TAKEN);
        end(runs, 3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_an_exclusive_test_conflicts),
        cmocka_unit_test(a_card_is_known_under_any_api),
        cmocka_unit_test(nobody_starves),
        cmocka_unit_test(a_check_keeps_exclusive_tests_off),
        cmocka_unit_test(runs_inside_a_test_have_its_card),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
