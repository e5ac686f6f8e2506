#include "match/verify.h"

typedef struct Verifier {
    Findings *findings;
    Variables *variables;
    const CheckOptions *options;
    StrList taken; // by the present CHECK-DAG group, in the input's order
} Verifier;

static const char *end_of(Str text) {
    return text.ptr + text.len;
}

static Str between(const char *from, const char *to) {
    return (Str){from, to - from};
}

static Checks checks_between(Checks checks, size_t from, size_t to) {
    return (Checks){checks.items + from, to - from, 0};
}

// Searches the attempt's region, defines variables, and reports a miss. The caller reports a match.
static bool find(Verifier *verifier, const Attempt *attempt, Str *match) {
    const Pattern *pattern = &attempt->check->pattern;
    Search *search = attempt->search;
    // A pattern that defines a variable and uses one may change with each match, so compile it
    // again.
    if (!search->pattern || (pattern->substitutes && pattern->definitions.count)) {
        search_release(search);
        search_init(search, pattern, false);
    }
    if (!search_run(search, attempt->region, match)) {
        findings_no_match(verifier->findings, attempt);
        return false;
    }
    search_define(search, verifier->variables);
    if (attempt->check->kind == CHECK_EMPTY)
        *match = str_from(*match, 1);
    return true;
}

// All of them are tried, so that each one that is found is reported.
static bool verify_nots(Verifier *verifier, Checks nots, Str region) {
    bool ok = true;
    VEC_EACH (check, &nots) {
        Search search = {0};
        Attempt attempt = {*check, &search, region, 1};
        Str match;
        bool found = find(verifier, &attempt, &match);
        if (found)
            findings_match(verifier->findings, &attempt, match);
        ok &= !found && !search.faults.count;
        search_release(&search);
    }
    return ok;
}

static void take(Verifier *verifier, size_t index, Str match) {
    StrList *taken = &verifier->taken;
    if (verifier->options->allow_dag_overlap && taken->count) {
        Str *all = taken->items;
        *all = between(match.ptr < all->ptr ? match.ptr : all->ptr,
                       end_of(match) > end_of(*all) ? end_of(match) : end_of(*all));
        return;
    }
    VEC_PUSH(verifier->findings->log->arena, taken, match);
    memmove(taken->items + index + 1, taken->items + index,
            (taken->count - 1 - index) * sizeof(Str));
    taken->items[index] = match;
}

// Takes the first match that overlaps none of the group's earlier ones.
static bool verify_dag(Verifier *verifier, Attempt *attempt) {
    const StrList *taken = &verifier->taken;
    Str match;
    for (size_t index = 0; find(verifier, attempt, &match); index++) {
        while (index < taken->count && match.ptr >= end_of(taken->items[index]))
            index++;
        bool overlaps = !verifier->options->allow_dag_overlap && index < taken->count &&
                        taken->items[index].ptr < end_of(match);
        if (!overlaps || verifier->options->very_verbose)
            findings_match(verifier->findings, attempt, match);
        if (!overlaps) {
            take(verifier, index, match);
            return true;
        }
        if (verifier->options->very_verbose)
            findings_discard(verifier->findings, taken->items[index]);
        attempt->region = between(end_of(taken->items[index]), end_of(attempt->region));
    }
    return false;
}

// Matches a run of CHECK-DAGs. `span` covers all their matches.
static bool verify_dags(Verifier *verifier, Checks dags, Str region, Str *span) {
    verifier->taken.count = 0;
    VEC_EACH (check, &dags) {
        Search search = {0};
        bool ok = verify_dag(verifier, &(Attempt){*check, &search, region, 1});
        search_release(&search);
        if (!ok)
            return false;
    }
    BUG_UNLESS(verifier->taken.items);
    *span = between(verifier->taken.items[0].ptr, end_of(*VEC_LAST(&verifier->taken)));
    return true;
}

// Matches one check as often as it counts. `span` covers all its matches.
static bool verify_count(Verifier *verifier, const Check *check, Str region, Str *span) {
    Str match = str_from(region, region.len);
    *span = match;
    if (check->kind == CHECK_END) {
        findings_match(verifier->findings, &(Attempt){check}, match);
        return true;
    }
    Search search = {0};
    Attempt attempt = {check, &search, region};
    bool ok = true;
    for (int empty = 0; attempt.number < check->count && empty < 2;) {
        attempt.number++;
        ok = find(verifier, &attempt, &match);
        if (!ok)
            break;
        findings_match(verifier->findings, &attempt, match);
        *span = between(attempt.number == 1 ? match.ptr : span->ptr, end_of(match));
        // Stop once matches no longer advance, since all the remaining ones would be the same.
        empty += end_of(match) == attempt.region.ptr;
        attempt.region = between(end_of(match), end_of(region));
    }
    search_release(&search);
    return ok;
}

// Counts up to 2. A lone CR ends a line too, and LF CR ends only one.
static int count_line_ends(Str text) {
    int count = 0;
    for (size_t at = 0; at < text.len && count < 2; at++) {
        char byte = text.ptr[at];
        if (byte != '\n' && byte != '\r')
            continue;
        count++;
        at += at + 1 < text.len && text.ptr[at + 1] == (byte == '\n' ? '\r' : '\n');
    }
    return count;
}

static bool verify_line(Verifier *verifier, const Check *check, Str skipped, Str match) {
    if (check->kind < CHECK_NEXT || check->kind > CHECK_EMPTY ||
        count_line_ends(skipped) == (check->kind != CHECK_SAME))
        return true;
    findings_wrong_line(verifier->findings, check, skipped, match);
    return false;
}

static size_t end_of_run(Checks checks, size_t at, CheckKind kind) {
    while (at < checks.count && checks.items[at]->kind == kind)
        at++;
    return at;
}

// Each step is some NOTs, then a check or a group of DAGs; the NOTs apply up to its match.
static bool verify_block(Verifier *verifier, Checks checks, Str region) {
    for (size_t at = 0; at < checks.count;) {
        size_t first = end_of_run(checks, at, CHECK_NOT);
        const Check *check = checks.items[first];
        size_t end = check->kind == CHECK_DAG ? end_of_run(checks, first, CHECK_DAG) : first + 1;
        Str span;
        if (check->kind == CHECK_DAG
                ? !verify_dags(verifier, checks_between(checks, first, end), region, &span)
                : !verify_count(verifier, check, region, &span))
            return false;
        Str skipped = between(region.ptr, span.ptr);
        if (!verify_line(verifier, check, skipped, span) ||
            !verify_nots(verifier, checks_between(checks, at, first), skipped))
            return false;
        region = between(end_of(span), end_of(region));
        at = end;
    }
    return true;
}

bool verify_input(Findings *findings, Variables *variables, Checks checks, Str input) {
    Verifier verifier = {findings, variables, findings->options};
    bool ok = true;
    // A block ends with its label, which is found first so as to bound the other checks.
    for (size_t first = 0, end = 0; first < checks.count; first = end) {
        while (end < checks.count && checks.items[end++]->kind != CHECK_LABEL)
            continue;
        Str label = str_from(input, input.len);
        const Check *last = checks.items[end - 1];
        if (last->kind == CHECK_LABEL && !verify_count(&verifier, last, input, &label))
            return false;
        if (first && verifier.options->enable_var_scope)
            variables_end_scope(variables);
        ok &= verify_block(&verifier, checks_between(checks, first, end),
                           between(input.ptr, end_of(label)));
        input = between(end_of(label), end_of(input));
    }
    return ok;
}
