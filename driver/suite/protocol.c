#include "suite/protocol.h"

TestCase *protocol_add_case(Listing *listing, Str name) {
    TestCase *found = map_get(&listing->cases, name);
    if (!found) {
        found = ARENA_NEW(listing->arena, TestCase);
        found->name = str_dup(listing->arena, name);
        map_put(listing->arena, &listing->cases, str_of(found->name), found);
    }
    return found;
}
