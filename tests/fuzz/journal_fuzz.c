#include "report/journal.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Diag diag = {0};
    Journal journal = {&arena, {.fd = -1}, "journal"};
    buf_add(&journal.spool.pending, (Str){(const char *)data, size});
    size_t whole = 0;
    journal_parse(&journal, (Str){(const char *)data, size}, &whole, &diag);
    BUG_UNLESS(whole <= size);
    VEC_EACH (entry, &journal.past.entries) {
        const Past *past = entry->value;
        TestResult result;
        BUG_UNLESS(past->record.offset + past->record.size <= whole && !past->running);
        if (past->record.size && journal_read_result(&journal, &arena, past->record, &result))
            BUG_UNLESS(result.devices.count);
        PremiseRanges ranges = {0};
        if (past->record.size && !journal_read_premises(&journal, &arena, past->record, &ranges))
            continue;
        VEC_EACH (range, &ranges) {
            const OldPremise *old = premise_list_find(&journal.premises, range->first);
            BUG_UNLESS(range->first + range->count <= journal.premises.count);
            BUG_UNLESS(!old || old->premise.name);
        }
    }
    spool_release(&journal.spool);
    diag_release(&diag);
    arena_release(&arena);
    return 0;
}
