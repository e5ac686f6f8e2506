#include "suite/ctest/relations.h"

#include "base/map.h"
#include "suite/ctest/entry.h"
#include "suite/test_case.h"

typedef struct Fixture {
    Tests set_ups, clean_ups, users;
} Fixture;

typedef struct Web {
    Arena *arena, scratch;
    Map fixtures; // by name
    Map names;    // from ctest's name to the first test that has it
    int places;   // given so far
} Web;

static Fixture *fixture_named(Web *web, const char *name) {
    Fixture *fixture = map_get(&web->fixtures, str_of(name));
    if (!fixture) {
        fixture = ARENA_NEW(&web->scratch, Fixture);
        map_put(&web->scratch, &web->fixtures, str_of(name), fixture);
    }
    return fixture;
}

static void enrol(Web *web, Test *test) {
    const CtestEntry *entry = test_entry(test);
    test->ties = ARENA_NEW(web->arena, Ties);
    *test->ties = (Ties){.jobs = entry->processors,
                         .alone = entry->serial,
                         .is_fixture = entry->sets_up.count || entry->cleans_up.count};
    VEC_EACH (lock, &entry->locks)
        words_add_once(web->arena, &test->ties->locks, *lock);
    if (!map_get(&web->names, str_of(entry->name)))
        map_put(&web->scratch, &web->names, str_of(entry->name), test);
    VEC_EACH (name, &entry->sets_up)
        VEC_PUSH(&web->scratch, &fixture_named(web, *name)->set_ups, test);
    VEC_EACH (name, &entry->cleans_up)
        VEC_PUSH(&web->scratch, &fixture_named(web, *name)->clean_ups, test);
    for (size_t i = 0; !entry->disabled && i < entry->requires.count; i++)
        VEC_PUSH(&web->scratch, &fixture_named(web, entry->requires.items[i])->users, test);
}

static void tie(Web *web, Test *test) {
    const CtestEntry *entry = test_entry(test);
    Arena *arena = web->arena, scratch = {0};
    Ties *ties = test->ties;
    for (size_t i = 0; !entry->disabled && i < entry->requires.count; i++) {
        const Fixture *fixture = fixture_named(web, entry->requires.items[i]);
        VEC_APPEND(arena, &ties->set_ups, &fixture->set_ups);
        VEC_APPEND(arena, &ties->after, &fixture->set_ups);
        VEC_APPEND(arena, &ties->fixtures, &fixture->set_ups);
        VEC_APPEND(arena, &ties->fixtures, &fixture->clean_ups);
    }
    VEC_EACH (name, &entry->cleans_up) {
        VEC_APPEND(arena, &ties->after, &fixture_named(web, *name)->set_ups);
        VEC_APPEND(arena, &ties->after, &fixture_named(web, *name)->users);
    }
    // ctest lists the ordering that fixtures imply as if it were in the test's own DEPENDS, so skip
    // those entries.
    Map implied = {0};
    VEC_EACH (other, &ties->after)
        map_put(&scratch, &implied, str_of(test_entry(*other)->name), *other);
    VEC_EACH (name, &entry->depends) {
        Test *other = map_get(&web->names, str_of(*name));
        if (!other || map_get(&implied, str_of(*name)))
            continue;
        VEC_PUSH(arena, &ties->after, other);
        VEC_PUSH(arena, &ties->follows, other);
        other->ties->is_followed = true;
    }
    ties->is_followed |= entry->sets_up.count > 0;
    arena_release(&scratch);
}

// A test that the search for cycles has entered, and how many of its `after` it has looked at.
typedef struct Visit {
    const Test *test;
    size_t next;
    bool is_open;
} Visit;
typedef VEC(Visit *) Visits;

static bool report_cycle(Web *web, Visits way, const Test *again, Diag *diag) {
    Words names = {0};
    VEC_EACH (visit, &way)
        if (names.count || (*visit)->test == again)
            VEC_PUSH(&web->scratch, &names, (*visit)->test->path);
    return diag_error(diag, test_entry(again)->loc,
                      "DEPENDS and fixtures make these tests wait for each other: %s -> %s",
                      words_join(&web->scratch, names, " -> "), again->path);
}

// Numbers the test, and those that it waits for, in an order in which they can run. The search is
// depth first without recursion, since a chain may be as long as the tree has tests.
static bool place_from(Web *web, Map *visits, const Test *test, Diag *diag) {
    Visits way = {0};
    do {
        Visit *visit = test ? map_get(visits, str_of(test->path)) : NULL;
        if (visit && visit->is_open)
            return report_cycle(web, way, test, diag);
        if (test && !visit) {
            visit = ARENA_NEW(&web->scratch, Visit);
            *visit = (Visit){test, .is_open = true};
            map_put(&web->scratch, visits, str_of(test->path), visit);
            VEC_PUSH(&web->scratch, &way, visit);
        }
        if (!way.count)
            break;
        Visit *last = *VEC_LAST(&way);
        Tests after = last->test->ties->after;
        last->is_open = last->next < after.count;
        test = last->is_open ? after.items[last->next++] : NULL;
        if (!last->is_open) {
            last->test->ties->place = web->places++;
            way.count--;
        }
    } while (way.count);
    return true;
}

bool relations_tie(Arena *arena, Tests tests, Diag *diag) {
    Web web = {arena};
    VEC_EACH (test, &tests)
        enrol(&web, *test);
    VEC_EACH (test, &tests)
        tie(&web, *test);
    Map visits = {0};
    bool ok = true;
    VEC_EACH (test, &tests)
        ok = ok && place_from(&web, &visits, *test, diag);
    arena_release(&web.scratch);
    return ok;
}
