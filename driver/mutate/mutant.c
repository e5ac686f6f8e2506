#include "mutate/mutant.h"

#include "mutate/budget.h"
#include "mutate/flow/analysis.h"
#include "mutate/flow/intrinsics.h"
#include "mutate/general.h"
#include "mutate/kernel_operators.h"

// What the builds of one source add up to.
typedef struct Search {
    Arena *arena;
    const MutantRequest *request;
    SourceFiles files;
    Budget *budget;
    Sites sites;
    // For each offset, how often code that may run holds a lexeme from there. A macro may use its
    // argument several times, and each build sees the code once more.
    uint32_t *uses;
    bool has_kernel, has_own_code;
    const char *obstacle;
} Search;

static bool is_left_alone(const Node *node, size_t part) {
    if (node->kind == NODE_ASSEMBLY)
        return true;
    if (node->kind != NODE_CALL || !node->intrinsic || !part)
        return false;
    Role role = intrinsic_role(node->intrinsic, part - (node->parts.items[0]->kind != NODE_MEMBER));
    return role == ROLE_FIXED || role == ROLE_MEMBERS ||
           (role == ROLE_DIMENSION && node->parts.items[part]->kind == NODE_LITERAL);
}

static void mutate_tree(Mutator *mutator, const Node *node) {
    general_mutate(mutator, node);
    kernel_operators_mutate(mutator, node);
    bool is_once = node->kind == NODE_LOOP && ast_runs_once(mutator->unit, node);
    for (size_t part = is_once ? LOOP_BODY : 0; part < node->parts.count; part++)
        if (!is_left_alone(node, part))
            mutate_tree(mutator, node->parts.items[part]);
}

static void add_budgets(Budget *budget, const Mutator *mutator, const Function *function,
                        const Node *node) {
    if (node->repeats)
        budget_add(budget, mutator->unit, function, node,
                   flow_risk(mutator->flow, node->repeats) == RISK_DEADLOCK);
    VEC_EACH (part, &node->parts)
        add_budgets(budget, mutator, function, *part);
}

static void count_uses(Search *search, const Unit *unit) {
    const Lexemes *lexemes = &unit->code.lexemes;
    for (size_t at = 0, next = 0; at < lexemes->count; at++) {
        const Function *function =
            next < unit->functions.count ? unit->functions.items[next] : NULL;
        if (function && at >= function->brace) {
            next++;
            at = function->is_reached || function->last < at ? at : function->last;
        }
        const Lexeme *lexeme = lexemes_at(lexemes, at);
        if (lexeme->origin == ORIGIN_CODE)
            search->uses[lexeme->offset]++;
        if (lexeme->start.is_known &&
            (lexeme->origin != ORIGIN_CODE || lexeme->start.offset != lexeme->offset))
            search->uses[lexeme->start.offset]++;
    }
}

static void search_build(Search *search, const KernelBuild *build) {
    Arena arena = {0};
    Unit unit = {&arena, search->files.dialect, search->files.text,
                 preprocess(&arena, &search->files, build)};
    ast_outline(&unit);
    Flow flow = flow_analyse(&unit, build->kernels, search->request->script);
    Mutator mutator = {search->arena, &unit, &flow, &search->sites};
    VEC_EACH (item, &flow.reached) {
        const Function *function = *item;
        search->has_kernel = true;
        search->has_own_code |=
            lexemes_at(&unit.code.lexemes, function->brace)->origin == ORIGIN_CODE;
        mutator.least_risk = function->is_implicit ? RISK_DEADLOCK : RISK_VALUE;
        kernel_operators_mutate_head(&mutator, function);
        mutate_tree(&mutator, function->body);
        add_budgets(search->budget, &mutator, function, function->body);
    }
    mutator.least_risk = RISK_VALUE;
    if (flow.obstacle && !search->obstacle)
        search->obstacle = str_dup(search->arena, str_of(flow.obstacle));
    // A global integer may be a size that the host knows too, just as a #define is.
    VEC_EACH (variable, &flow.globals)
        if ((*variable)->type.dimensions || (*variable)->type.base == BASE_REAL)
            VEC_EACH (value, &(*variable)->values)
                mutate_tree(&mutator, *value);
    count_uses(search, &unit);
    arena_release(&arena);
}

static int compare_sites(const void *one, const void *other) {
    const Site *a = one, *b = other;
    if (a->from.ptr != b->from.ptr)
        return a->from.ptr < b->from.ptr ? -1 : 1;
    if (a->from.len != b->from.len)
        return a->from.len > b->from.len ? -1 : 1;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : strcmp(a->to.ptr, b->to.ptr);
}

// Joins the sites from `*at` on that are the same change, and moves past them.
static Mutant join_sites(const Search *search, size_t *at) {
    const Site *first = &search->sites.items[*at];
    Mutant mutant = {first->kind, .offset = (size_t)(first->from.ptr - search->files.text.ptr),
                     .from = first->from, .to = first->to};
    uint32_t count = 0;
    for (; *at < search->sites.count && !compare_sites(first, &search->sites.items[*at]); ++*at) {
        if (mutant.risk < search->sites.items[*at].risk)
            mutant.risk = search->sites.items[*at].risk;
        count++;
    }
    // It also changes a place that was not looked at, such as the size of an array.
    if (count < search->uses[mutant.offset])
        mutant.risk = RISK_DEADLOCK;
    return mutant;
}

static void choose(Search *search, Mutants *mutants) {
    const MutantRequest *request = search->request;
    MutantRisk most =
        request->is_gpu && request->most_risk > RISK_STRAY ? RISK_STRAY : request->most_risk;
    if (search->sites.count)
        qsort(search->sites.items, search->sites.count, sizeof(Site), compare_sites);
    size_t counted = 0, line_start = str_starts(request->source, STR("\xef\xbb\xbf")) ? 3 : 0;
    int line = 1;
    for (size_t at = 0; at < search->sites.count;) {
        Mutant mutant = join_sites(search, &at);
        for (; counted < mutant.offset; counted++)
            if (request->source.ptr[counted] == '\n')
                line++, line_start = counted + 1;
        mutant.line = line;
        mutant.column = (int)(mutant.offset - line_start) + 1;
        if (!(request->operators & OPERATOR_BIT(mutant.kind)))
            continue;
        if (mutant.risk > most)
            VEC_PUSH(search->arena, &mutants->withheld, mutant);
        else
            VEC_PUSH(search->arena, &mutants->all, mutant);
    }
}

static const char *why_none(const Search *search, const Mutants *mutants) {
    if (!search->has_kernel)
        return "no launched kernel was found in it";
    if (!search->has_own_code)
        return "its kernels are in headers or macros, which are not mutated";
    if (mutants->withheld.count && search->obstacle)
        return str_printf(search->arena,
                          "no change is known to be safe on a GPU, since gpulit cannot follow %s",
                          search->obstacle);
    if (mutants->withheld.count)
        return "every change to it could alter an address, a loop or synchronisation";
    return "no operator applies to its kernels";
}

Mutants mutants_find(Arena *arena, const MutantRequest *request) {
    Budget *budget = ARENA_NEW(arena, Budget);
    *budget = (Budget){arena, request->source, request->is_gpu,
                       request->iterations ? request->iterations : BUDGET_ITERATIONS};
    Mutants mutants = {.budget = budget};
    const Dialect *dialect = dialect_of(request->path, request->source, &mutants.reason);
    if (!dialect)
        return mutants;
    Arena scratch = {0};
    Search search = {
        arena, request,
        preprocess_files(&scratch, dialect, request->path, request->source, request->includes),
        budget, .uses = ARENA_ARRAY(&scratch, uint32_t, request->source.len + 1)};
    VEC_EACH (build, &request->builds)
        search_build(&search, build);
    budget_sort(budget);
    choose(&search, &mutants);
    if (!mutants.all.count)
        mutants.reason = why_none(&search, &mutants);
    arena_release(&scratch);
    return mutants;
}

Str mutants_source(Arena *arena, const Mutants *mutants, const Mutant *mutant) {
    return budget_apply(arena, mutants->budget, mutant ? mutant->from : STR(""),
                        mutant ? mutant->to : STR(""));
}
