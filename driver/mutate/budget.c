#include "mutate/budget.h"

#include "base/buf.h"

#define COUNTER "gpulit_spent"

enum { RANK_DECLARATION, RANK_CHECK, RANK_BEFORE_LOOP };

typedef enum Counting {
    COUNTING_NONE,        // the loop is in a header
    COUNTING_IN_FUNCTION, // its counter is declared after the function's `{`
    COUNTING_IN_PLACE,    // it is in a macro, which any function may use, and brings its counter
} Counting;

static const Lexeme *lexeme_at(const Unit *unit, size_t index) {
    return lexemes_at(&unit->code.lexemes, index);
}

// The lexeme that a loop's body follows.
static const Lexeme *end_of_head(const Unit *unit, const Node *loop) {
    return lexeme_at(unit, ast_is(unit, loop, "do") ? loop->mark
                                                    : lexeme_at(unit, loop->mark + 1)->partner);
}

static Counting counting_of(const Unit *unit, const Function *function, const Node *loop) {
    const Lexeme *keyword = lexeme_at(unit, loop->mark), *brace = lexeme_at(unit, function->brace);
    bool is_in_code =
        keyword->origin == ORIGIN_CODE && brace->origin == ORIGIN_CODE && !brace->is_doubtful;
    if (loop->kind == NODE_JUMP)
        return is_in_code ? COUNTING_IN_FUNCTION : COUNTING_NONE;
    if (!ast_is(unit, loop, "for while do") || keyword->origin == ORIGIN_ELSEWHERE ||
        end_of_head(unit, loop)->origin != keyword->origin)
        return COUNTING_NONE;
    return is_in_code ? COUNTING_IN_FUNCTION : COUNTING_IN_PLACE;
}

bool budget_covers(const Unit *unit, const Function *function, const Node *loop) {
    return counting_of(unit, function, loop) != COUNTING_NONE;
}

// Code that the host may run too, or that is evaluated while compiling, cannot call a trap.
static const char *trap_in(const Unit *unit, const Function *function, const Node *loop) {
    bool is_for_device =
        function->is_for_device && !function->is_for_host && !function->is_constexpr;
    return is_for_device && lexeme_at(unit, loop->mark)->origin == ORIGIN_CODE ? unit->dialect->trap
                                                                               : NULL;
}

// Without a trap, each call of a function has a new budget. Only a kernel is called just once.
bool budget_is_firm(const Unit *unit, const Function *function, const Node *loop) {
    Counting counting = counting_of(unit, function, loop);
    return counting != COUNTING_NONE && (trap_in(unit, function, loop) ||
                                         (counting == COUNTING_IN_FUNCTION && function->is_kernel));
}

static void insert(Budget *budget, size_t offset, int rank, const char *text) {
    VEC_PUSH(budget->arena, &budget->insertions, (Insertion){offset, rank, str_of(text)});
}

void budget_add(Budget *budget, const Unit *unit, const Function *function, const Node *loop,
                bool guards_barrier) {
    Counting counting = counting_of(unit, function, loop);
    if (counting == COUNTING_NONE)
        return;
    Arena *arena = budget->arena;
    const char *type = unit->dialect->counter_type, *trap = trap_in(unit, function, loop);
    if (!trap && !budget->is_gpu)
        trap = unit->dialect->trap_on_cpu;
    size_t start = lexeme_at(unit, loop->mark)->offset;
    bool is_own = counting == COUNTING_IN_PLACE || (guards_barrier && !trap);
    const char *counter = is_own ? str_printf(arena, COUNTER "_%zu", start) : COUNTER;
    if (counting == COUNTING_IN_PLACE)
        insert(budget, start, RANK_BEFORE_LOOP,
               str_printf(arena, " for (%s %s = 0u, %s_done = 0u; %s_done == 0u; %s_done = 1u) ",
                          type, counter, counter, counter, counter));
    else
        insert(budget, lexeme_at(unit, function->brace)->offset + 1, RANK_DECLARATION,
               str_printf(arena, " %s %s = 0u; ", type, counter));
    bool is_jump = loop->kind == NODE_JUMP;
    const Lexeme *head = is_jump ? NULL : end_of_head(unit, loop);
    insert(budget, head ? head->offset + head->text.len : start,
           is_jump ? RANK_BEFORE_LOOP : RANK_CHECK,
           str_printf(arena, " if (++%s > %uu) { %s%s } else ", counter, budget->iterations,
                      trap ? trap : "", is_jump ? "" : " break;"));
}

static int compare_insertions(const void *one, const void *other) {
    const Insertion *a = one, *b = other;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return a->rank != b->rank ? a->rank - b->rank : strcmp(a->text.ptr, b->text.ptr);
}

void budget_sort(Budget *budget) {
    Insertion *all = budget->insertions.items;
    size_t kept = 0;
    if (!all)
        return;
    qsort(all, budget->insertions.count, sizeof *all, compare_insertions);
    for (size_t at = 0; at < budget->insertions.count; at++)
        if (!kept || compare_insertions(&all[kept - 1], &all[at]))
            all[kept++] = all[at];
    budget->insertions.count = kept;
}

// Appends text so that it does not join the last token, as `-` would before `-x`.
static void add_apart(Buf *text, Str more) {
    if (text->len && more.len) {
        char last = text->ptr[text->len - 1], next = more.ptr[0];
        const char *marks = "+-*/%&|^<>=!";
        if ((is_identifier_byte(last) && is_identifier_byte(next)) ||
            (strchr(marks, last) && strchr(marks, next)))
            buf_putc(text, ' ');
    }
    buf_add(text, more);
}

// Appends the source from `done` up to `end`, with the insertions from `*next` on that fall there.
static void add_source(Buf *text, const Budget *budget, size_t *next, size_t done, size_t end) {
    for (; *next < budget->insertions.count; ++*next) {
        const Insertion *insertion = &budget->insertions.items[*next];
        if (insertion->offset > end)
            break;
        if (insertion->offset < done)
            continue;
        add_apart(text, str_slice(budget->source, done, insertion->offset));
        buf_add(text, insertion->text);
        done = insertion->offset;
    }
    add_apart(text, str_slice(budget->source, done, end));
}

Str budget_apply(Arena *arena, const Budget *budget, Str from, Str to) {
    Buf text = {0};
    size_t next = 0, start = from.len ? (size_t)(from.ptr - budget->source.ptr) : 0;
    add_source(&text, budget, &next, 0, start);
    add_apart(&text, to);
    for (size_t at = 0; at < from.len; at++)
        if (from.ptr[at] == '\n')
            buf_putc(&text, '\n');
    add_source(&text, budget, &next, start + from.len, budget->source.len);
    return buf_finish(&text, arena);
}
