// Runs all paths of the automaton side by side, so that time is linear in the text. One pass finds
// the match; if groups are wanted, a pass backward over it then says where each link may end.
#include "match/ere_program.h"

#include "base/bounds.h"
#include "match/text.h"

#include <ctype.h>

static bool is_word(Str text, size_t at) {
    return at < text.len && (isalnum((unsigned char)text.ptr[at]) || text.ptr[at] == '_');
}

bool ere_anchor_holds(Anchor anchor, Str text, size_t at) {
    if (anchor == AT_LINE_START)
        return at == 0 || text.ptr[at - 1] == '\n';
    if (anchor == AT_LINE_END)
        return at == text.len || text.ptr[at] == '\n';
    bool before = at > 0 && is_word(text, at - 1), after = is_word(text, at);
    return before != after && after == (anchor == AT_WORD_START);
}

// One run of a program over the text. Threads are in the order of their origins.
typedef struct Pass {
    Ere *ere;
    const State *states;
    uint32_t goal; // no thread goes past this state
    size_t at;
    size_t count;       // of ere->threads
    size_t goal_origin; // of the thread that is at the goal now, or STR_NONE
} Pass;

// Adds the states that `state` leads to without taking a byte, unless an earlier thread has them.
static void spread(Pass *pass, uint32_t state, size_t origin) {
    Ere *ere = pass->ere;
    size_t pending = 0;
    for (;;) {
        const State *now = &pass->states[state];
        bool fresh = ere->seen[state] != ere->generation;
        ere->seen[state] = ere->generation;
        ere->steps_left--;
        if (fresh && state == pass->goal) {
            pass->goal_origin = origin;
        } else if (fresh && now->op <= OP_SET) {
            ere->threads[pass->count++] = (Thread){state, origin};
        } else if (fresh && (now->op != OP_ANCHOR ||
                             ere_anchor_holds(now->node->number, ere->text, pass->at))) {
            if (now->op == OP_FORK || now->op == OP_AGAIN)
                ere->pending[pending++] = now->target;
            state = now->op == OP_JUMP ? now->target : state + 1;
            continue;
        }
        if (!pending)
            return;
        state = ere->pending[--pending];
    }
}

static void begin_generation(Pass *pass, size_t at) {
    pass->ere->generation++;
    pass->at = at;
    pass->count = 0;
    pass->goal_origin = STR_NONE;
}

// Moves to the neighbouring position `to`, with the threads that began by `latest_origin`.
static void advance(Pass *pass, size_t to, size_t latest_origin) {
    Ere *ere = pass->ere;
    unsigned char byte = ere->text.ptr[to < pass->at ? to : pass->at];
    Thread *old = ere->threads;
    size_t count = pass->count;
    ere->threads = ere->next_threads;
    ere->next_threads = old;
    begin_generation(pass, to);
    for (size_t i = 0; i < count && old[i].origin <= latest_origin; i++)
        if (state_takes(&pass->states[old[i].state], byte))
            spread(pass, old[i].state + 1, old[i].origin);
}

// Each new byte of text adds to the budget of steps, so that the limit stops a costly pattern and
// not a long text.
static void earn(Ere *ere, size_t bytes) {
    ere->steps_left += (int64_t)bytes * PATTERN_STEPS_PER_BYTE;
    if (ere->steps_left > MAX_PATTERN_STEPS)
        ere->steps_left = MAX_PATTERN_STEPS;
}

static size_t find_needle(const Ere *ere, size_t from) {
    size_t found = text_find(str_from(ere->text, from), ere->needle, ere->ignore_case);
    return found == STR_NONE ? found : from + found;
}

typedef struct Scout {
    size_t past_needle; // 1 + where the needle was last found
    size_t furthest;    // the end of the text that has earned its steps
} Scout;

// The first place from `at` on where a match might begin, or STR_NONE.
static size_t next_candidate(const Ere *ere, Scout *scout, size_t at) {
    const unsigned char *bytes = (const unsigned char *)ere->text.ptr;
    if (ere->may_be_empty)
        return at;
    if (ere->needle.len && scout->past_needle <= at) {
        size_t start = find_needle(ere, at);
        if (start == STR_NONE)
            return STR_NONE;
        scout->past_needle = start + 1;
        while (start > at && byte_set_has(&ere->before_needle, bytes[start - 1]))
            start--;
        at = start;
    }
    while (at < ere->text.len && !byte_set_has(&ere->first, bytes[at]))
        at++;
    return at < ere->text.len ? at : STR_NONE;
}

// Puts the leftmost longest match that begins at `from` or later in marks 0 and 1.
static EreFound find_extent(Ere *ere, Scout *scout, size_t from) {
    Pass pass = {ere, ere->forward.states, ere->forward.count - 1};
    size_t start = STR_NONE;
    begin_generation(&pass, from);
    while (ere->steps_left >= 0) {
        if (start == STR_NONE && pass.goal_origin == STR_NONE) {
            if (!pass.count)
                begin_generation(&pass, next_candidate(ere, scout, pass.at));
            if (pass.at == STR_NONE)
                return ERE_NO;
            spread(&pass, 0, pass.at);
        }
        if (pass.goal_origin != STR_NONE) {
            start = ere->marks[0] = pass.goal_origin;
            ere->marks[1] = pass.at;
        }
        if (pass.at == ere->text.len || (!pass.count && start != STR_NONE))
            return start == STR_NONE ? ERE_NO : ERE_YES;
        advance(&pass, pass.at + 1, start);
        if (pass.at > scout->furthest) {
            earn(ere, pass.at - scout->furthest);
            scout->furthest = pass.at;
        }
    }
    return ERE_TOO_COSTLY;
}

static bool varies(const Link *link) {
    return link->node && link->node->kind > ERE_ANCHOR;
}

// For each link of varying length, a bit for each place in the match where that link may end.
typedef struct Endings {
    VEC(const Link *) links;
    unsigned char *bits;
    size_t row_bytes;
} Endings;

static void find_endings(Ere *ere, Endings *endings) {
    Pass pass = {ere, ere->backward.states, ere->backward.count - 1};
    begin_generation(&pass, ere->marks[1]);
    spread(&pass, 0, 0);
    while (ere->steps_left >= 0) {
        size_t offset = pass.at - ere->marks[0];
        for (size_t i = 0; i < endings->links.count; i++)
            if (ere->seen[endings->links.items[i]->after] == ere->generation)
                endings->bits[i * endings->row_bytes + offset / 8] |= 1 << offset % 8;
        if (!offset)
            return;
        advance(&pass, pass.at - 1, 0);
        earn(ere, 1);
    }
}

// The furthest that a link can go from `at` and leave the later links their match.
static size_t longest_ending(Ere *ere, const Link *link, const unsigned char *row, size_t at) {
    Pass pass = {ere, ere->forward.states, link[1].start};
    begin_generation(&pass, at);
    spread(&pass, link->start, 0);
    for (size_t best = at;; advance(&pass, pass.at + 1, 0)) {
        size_t offset = pass.at - ere->marks[0];
        if (pass.goal_origin != STR_NONE && row[offset / 8] >> offset % 8 & 1)
            best = pass.at;
        if (!pass.count || pass.at == ere->marks[1] || ere->steps_left < 0)
            return best;
        earn(ere, 1);
    }
}

static void place_edges(Ere *ere, const Endings *endings, size_t link_count) {
    const unsigned char *row = endings->bits;
    size_t at = ere->marks[0];
    for (size_t i = 0; i < link_count && ere->steps_left >= 0; i++) {
        const Link *link = &ere->links.items[i];
        if (!link->node) {
            ere->marks[link->mark] = at;
        } else if (varies(link)) {
            at = longest_ending(ere, link, row, at);
            row += endings->row_bytes;
        } else {
            at += link->node->kind == ERE_TEXT ? link->node->text.len : link->node->kind == ERE_SET;
        }
    }
}

// Each link, from left to right, takes the longest text that it can.
static EreFound find_groups(Ere *ere) {
    size_t link_count = ere->links.count;
    while (link_count && ere->links.items[link_count - 1].node)
        link_count--;
    Arena arena = {0};
    Endings endings = {.row_bytes = (ere->marks[1] - ere->marks[0]) / 8 + 1};
    for (size_t i = 0; i < link_count; i++)
        if (varies(&ere->links.items[i]))
            VEC_PUSH(&arena, &endings.links, &ere->links.items[i]);
    ere->steps_left -= (int64_t)(endings.links.count * endings.row_bytes);
    if (ere->steps_left >= 0) {
        endings.bits = arena_array(&arena, endings.links.count + 1, endings.row_bytes);
        find_endings(ere, &endings);
        place_edges(ere, &endings, link_count);
    }
    arena_release(&arena);
    return ere->steps_left < 0 ? ERE_TOO_COSTLY : ERE_YES;
}

EreFound ere_search(Ere *ere, Str text) {
    ere->text = str_from(text, 0);
    if (ere->only_text) {
        ere->marks[0] = find_needle(ere, 0);
        ere->marks[1] = ere->marks[0] + ere->needle.len;
        return ere->marks[0] == STR_NONE ? ERE_NO : ERE_YES;
    }
    ere->steps_left = MAX_PATTERN_STEPS;
    Scout scout = {0};
    for (size_t from = 0; from <= text.len; from = ere->marks[0] + 1) {
        EreFound found = find_extent(ere, &scout, from);
        if (found != ERE_YES)
            return found;
        if (!ere->backtracks)
            return ere->groups ? find_groups(ere) : ERE_YES;
        found = ere_backtrack(ere);
        if (found != ERE_NO)
            return found;
    }
    return ERE_NO;
}

Str ere_group(const Ere *ere, size_t group) {
    return str_slice(ere->text, ere->marks[2 * group], ere->marks[2 * group + 1]);
}
