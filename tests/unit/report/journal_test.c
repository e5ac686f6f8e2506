#include "base/bounds.h"
#include "report/journal.h"
#include "unit/cache/scratch.h"
#include "unit/report/made_up.h"

enum { TEST_COUNT = 6 };

// A journal's text, and where in it each test's start and result end.
typedef struct History {
    Str text;
    const char *path;
    TestResult results[TEST_COUNT];
    size_t started[TEST_COUNT], finished[TEST_COUNT];
} History;

static Journal opened(Arena *owner, RunInfo info, bool resume) {
    Journal journal;
    Diag diag = {0};
    info.state_folder = scratch;
    assert_true(journal_open(owner, &journal, &info, resume, &diag));
    assert_string_equal(buf_str(&diag.text).ptr, "");
    assert_true(str_starts(str_of(journal.path), str_of(in_scratch("journal-"))));
    return journal;
}

// As kill -9 leaves it.
static void die(Journal *journal) {
    spool_flush(&journal->spool);
    spool_release(&journal->spool);
}

static Past past_of(const Journal *journal, const char *name) {
    const Past *past = map_get(&journal->past, str_of(name));
    return past ? *past : (Past){0};
}

// Two tests run at a time.
static History write_history(uint64_t seed) {
    Journal journal = opened(&arena, (RunInfo){0}, false);
    History history = {.path = journal.path};
    for (int i = 0; i <= TEST_COUNT; i++) {
        if (i < TEST_COUNT) {
            history.results[i] = made_up_result(&arena, &seed, i);
            journal_add_start(&journal, outcome_name(&arena, &history.results[i]));
            history.started[i] = spool_end(&journal.spool);
        }
        if (i > 0) {
            journal_add_result(&journal, &arena, &history.results[i - 1], (Runs){0},
                               (PremiseRanges){0});
            history.finished[i - 1] = spool_end(&journal.spool);
        }
    }
    die(&journal);
    assert_true(file_read(&arena, history.path, MIB, &history.text, NULL));
    return history;
}

static void check_cut(const History *history, size_t cut) {
    Arena own = {0};
    assert_true(file_publish(history->path, str_slice(history->text, 0, cut), NULL));
    Journal journal = opened(&own, (RunInfo){0}, true);
    journal_add_stop(&journal, "one :: more");
    die(&journal);

    journal = opened(&own, (RunInfo){0}, true);
    assert_non_null(map_get(&journal.past, STR("one :: more")));
    for (int i = 0; i < TEST_COUNT; i++) {
        Past past = past_of(&journal, outcome_name(&own, &history->results[i]));
        bool finished = cut >= history->finished[i];
        assert_int_equal(past.record.size != 0, finished);
        assert_int_equal(past.deaths, cut >= history->started[i] && !finished);
        TestResult read;
        if (finished)
            assert_true(journal_read_result(&journal, &own, past.record, &read) &&
                        same_result(&read, &history->results[i]));
    }
    journal_release(&journal, false);
    arena_release(&own);
}

static void cut_at_any_byte_it_keeps_every_whole_line_and_goes_on(void **state) {
    (void)state;
    History history = write_history(1);
    for (size_t cut = 0; cut <= history.text.len; cut++)
        check_cut(&history, cut);
}

static void a_block_of_zeros_costs_only_its_own_line(void **state) {
    (void)state;
    History history = write_history(2);
    memset((char *)history.text.ptr + history.finished[2] - 20, 0, 10);
    Journal journal = {&arena, .path = "j"};
    Diag diag = {0};
    size_t whole;
    assert_true(journal_parse(&journal, history.text, &whole, &diag));
    assert_non_null(strstr(diag.text.ptr, "j:8: warning: the journal is damaged"));
    for (int i = 0; i < TEST_COUNT; i++)
        assert_int_equal(!past_of(&journal, outcome_name(&arena, &history.results[i])).record.size,
                         i == 2);
    diag_release(&diag);
}

static void only_a_death_counts_against_a_running_test(void **state) {
    (void)state;
    for (int sitting = 0; sitting < 3; sitting++) {
        Journal journal = opened(&arena, (RunInfo){0}, true);
        journal_add_start(&journal, "s :: killer");
        journal_add_start(&journal, "s :: file");
        journal_add_stop(&journal, "s :: file");
        if (sitting == 1)
            journal_release(&journal, true);
        else
            die(&journal);
    }
    Journal journal = opened(&arena, (RunInfo){0}, true);
    assert_int_equal(past_of(&journal, "s :: killer").deaths, 2);
    assert_int_equal(past_of(&journal, "s :: file").deaths, 0);
    journal_release(&journal, false);
}

static void a_new_start_voids_the_result_before_it(void **state) {
    (void)state;
    History history = write_history(5);
    const char *name = outcome_name(&arena, &history.results[0]);
    Journal journal = opened(&arena, (RunInfo){0}, true);
    assert_int_not_equal(past_of(&journal, name).record.size, 0);
    journal_add_start(&journal, name);
    die(&journal);
    journal = opened(&arena, (RunInfo){0}, true);
    assert_int_equal(past_of(&journal, name).record.size, 0);
    journal_release(&journal, false);
}

static void another_list_shard_setting_or_device_has_another_journal(void **state) {
    (void)state;
    Device *cards[] = {&(Device){.kind = "cuda:A", .driver = "1"},
                       &(Device){.kind = "cuda:A", .driver = "1"},
                       &(Device){.kind = "cuda:A", .driver = "2"}};
    Devices twins = {cards, 2};
    Journal journal = opened(&arena, (RunInfo){.devices = twins}, false);
    die(&journal);
    const RunInfo others[] = {
        {.devices = twins, .list_hash = {1}},
        {.devices = twins, .settings = {1}},
        {.devices = twins, .shard = 1, .shard_count = 2},
        {.devices = twins, .name = "nightly"},
        {.devices = twins, .mode = MODE_BUILD_ONLY},
        {.devices = {cards + 2, 1}},
        {.devices = {cards, 1}}, // only a twin is gone
    };
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        journal = opened(&arena, others[i], true);
        assert_int_equal(journal.resumed, i + 1 == COUNT_OF(others));
        journal_release(&journal, false);
    }
}

// Some of 50 headers, which the seed picks.
static Str made_up_evidence(uint64_t seed) {
    Buf evidence = {0};
    for (uint64_t i = 0; i < 50; i++)
        if (random_next(&seed) % 4)
            premise_put(&evidence, &(Premise){PREMISE_FILE,
                                              str_printf(&arena, "/%d.h", (int)i),
                                              USE_READ,
                                              {i, seed % 8 == 0},
                                              {i % 2}});
    return buf_finish(&evidence, &arena);
}

static const char *add_resting_result(Journal *journal, int number) {
    uint64_t seed = (uint64_t)number;
    TestResult result = made_up_result(&arena, &seed, number);
    PremiseRanges ranges = {0};
    journal_add_premises(journal, made_up_evidence((uint64_t)number), &arena, &ranges);
    journal_add_result(journal, &arena, &result, (Runs){0}, ranges);
    return outcome_name(&arena, &result);
}

// False if some are lost. None may be another's.
static bool has_its_premises(const Journal *journal, const char *name, int number) {
    PremiseRanges ranges;
    Past past = past_of(journal, name);
    if (!past.record.size)
        return false;
    assert_true(journal_read_premises(journal, &arena, past.record, &ranges));
    Buf found = {0};
    bool whole = true;
    VEC_EACH (range, &ranges) {
        for (int i = 0; i < range->count; i++) {
            const OldPremise *old = premise_list_find(&journal->premises, range->first + i);
            whole &= old != NULL;
            if (old)
                premise_put(&found, &old->premise);
        }
    }
    Str evidence = buf_finish(&found, &arena);
    assert_true(!whole || str_eq(evidence, made_up_evidence((uint64_t)number)));
    return whole;
}

// Turns the line after the first `number` into zeros. False if there is none.
static bool lose_line(const char *path, int number) {
    Str text, line;
    assert_true(file_read(&arena, path, MIB, &text, NULL));
    Str rest = text;
    do {
        if (!str_next_line(&rest, &line))
            return false;
    } while (number-- > 0);
    memset((char *)line.ptr, 0, line.len);
    return file_publish(path, text, NULL);
}

static void whichever_line_is_lost_no_result_gets_anothers_premises(void **state) {
    (void)state;
    const char *names[2 * TEST_COUNT];
    const RunInfo info = {.state_folder = scratch};
    for (int lost = 1; lost <= 2 * TEST_COUNT + 1; lost++) {
        Journal journal = opened(&arena, info, false);
        for (int i = 0; i < TEST_COUNT; i++)
            names[i] = add_resting_result(&journal, i);
        die(&journal);
        bool is_damaged = lose_line(journal.path, lost);

        Diag warnings = {0};
        assert_true(journal_open(&arena, &journal, &info, true, &warnings));
        for (int i = TEST_COUNT; i < 2 * TEST_COUNT; i++)
            names[i] = add_resting_result(&journal, i);
        die(&journal);
        assert_true(journal_open(&arena, &journal, &info, true, &warnings));
        diag_release(&warnings);
        for (int i = 0; i < 2 * TEST_COUNT; i++)
            assert_true(has_its_premises(&journal, names[i], i) || (is_damaged && i < TEST_COUNT));
        journal_release(&journal, false);
    }
}

static void a_newer_version_is_refused_and_left_alone(void **state) {
    (void)state;
    const char *path = write_history(3).path;
    Str newer = STR("{\"format\":\"gpulit-journal\",\"version\":2}\n"), after;
    assert_true(file_publish(path, newer, NULL));
    Journal journal;
    Diag diag = {0};
    assert_false(journal_open(&arena, &journal, &(RunInfo){.state_folder = scratch}, true, &diag));
    assert_non_null(strstr(diag.text.ptr, ":1: error: the journal has version 2"));
    assert_true(file_read(&arena, path, MIB, &after, NULL) && str_eq(after, newer));
    diag_release(&diag);
}

static void a_journal_of_version_1_still_opens(void **state) {
    (void)state;
    Str sample;
    assert_true(file_read(&arena, "tests/samples/version-1/journal.jsonl", MIB, &sample, NULL));
    assert_true(file_publish(write_history(4).path, sample, NULL));
    Journal journal = opened(&arena, (RunInfo){0}, true);
    TestResult result;
    assert_true(journal_read_result(&journal, &arena,
                                    past_of(&journal, "sample :: fail.test").record, &result));
    assert_int_equal(result.verdict, VERDICT_FAIL);
    assert_int_equal(result.devices.items->line, 1);
    assert_int_equal(past_of(&journal, "sample :: killer.test").deaths, 1);
    journal_release(&journal, false);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_IN_SCRATCH(cut_at_any_byte_it_keeps_every_whole_line_and_goes_on),
        TEST_IN_SCRATCH(a_block_of_zeros_costs_only_its_own_line),
        TEST_IN_SCRATCH(only_a_death_counts_against_a_running_test),
        TEST_IN_SCRATCH(a_new_start_voids_the_result_before_it),
        TEST_IN_SCRATCH(another_list_shard_setting_or_device_has_another_journal),
        TEST_IN_SCRATCH(whichever_line_is_lost_no_result_gets_anothers_premises),
        TEST_IN_SCRATCH(a_newer_version_is_refused_and_left_alone),
        TEST_IN_SCRATCH(a_journal_of_version_1_still_opens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
