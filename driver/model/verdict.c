#include "model/verdict.h"

static const struct {
    const char *name, *label;
    bool ran;
} verdicts[VERDICT_COUNT] = {
    [VERDICT_EXCLUDED] = {"EXCLUDED", "Excluded", false},
    [VERDICT_UNSUPPORTED] = {"UNSUPPORTED", "Unsupported", false},
    [VERDICT_WOULD_RUN] = {"WOULD_RUN", "Would Run", false},
    [VERDICT_PASS] = {"PASS", "Passed", true},
    [VERDICT_FLAKYPASS] = {"FLAKYPASS", "Passed With Retry", true},
    [VERDICT_FIXED] = {"FIXED", "Passed After Update", true},
    [VERDICT_XFAIL] = {"XFAIL", "Expectedly Failed", true},
    [VERDICT_UPDATED] = {"UPDATED", "Updated", true},
    [VERDICT_SKIPPED] = {"SKIPPED", "Skipped", false},
    [VERDICT_XPASS] = {"XPASS", "Unexpectedly Passed", true},
    [VERDICT_FAIL] = {"FAIL", "Failed", true},
    [VERDICT_TIMEOUT] = {"TIMEOUT", "Timed Out", true},
    [VERDICT_UNRESOLVED] = {"UNRESOLVED", "Unresolved", false},
};

Verdict verdict_of(Judgement judgement) {
    Ending ending = judgement.ending;
    bool expected = judgement.expected_to_fail;
    // A broken card turns the verdict into FAIL, unless the ending gives a worse one.
    if (judgement.broke_card && ending != ENDED_TIMED_OUT && ending != ENDED_MALFORMED &&
        ending != ENDED_LOST)
        return VERDICT_FAIL;
    switch (ending) {
    case ENDED_PASSED:
        if (judgement.updated)
            return VERDICT_UPDATED;
        if (judgement.fixed)
            return VERDICT_FIXED;
        if (judgement.retried)
            return VERDICT_FLAKYPASS;
        return expected ? VERDICT_XPASS : VERDICT_PASS;
    case ENDED_FAILED:
        return expected ? VERDICT_XFAIL : VERDICT_FAIL;
    case ENDED_TOOL_MISSING:
        return expected && !judgement.strict ? VERDICT_XFAIL : VERDICT_FAIL;
    case ENDED_SELF_SKIPPED:
    case ENDED_UNSUPPORTED:
        return VERDICT_UNSUPPORTED;
    case ENDED_TIMED_OUT:
        return VERDICT_TIMEOUT;
    case ENDED_MALFORMED:
    case ENDED_LOST:
        return VERDICT_UNRESOLVED;
    case ENDED_DEVICE_LOST:
        return VERDICT_FAIL;
    case ENDED_NOT_BUILT:
    case ENDED_UNCHECKED:
    case ENDED_INTERRUPTED:
    case ENDED_NOT_REACHED:
        return VERDICT_SKIPPED;
    case ENDED_EXCLUDED:
        return VERDICT_EXCLUDED;
    case ENDED_DRY_RUN:
        return VERDICT_WOULD_RUN;
    case ENDED_NOT_EXECUTED:
        return VERDICT_PASS;
    }
    BUG("unknown ending");
}

bool verdict_is_failure(Verdict verdict) {
    return verdict >= VERDICT_XPASS;
}

bool verdict_ran(Verdict verdict) {
    return verdicts[verdict].ran;
}

const char *verdict_name(Verdict verdict) {
    return verdicts[verdict].name;
}

const char *verdict_label(Verdict verdict) {
    return verdicts[verdict].label;
}

bool verdict_parse(Str name, Verdict *verdict) {
    for (Verdict each = 0; each < VERDICT_COUNT; each++) {
        if (str_is(name, verdicts[each].name)) {
            *verdict = each;
            return true;
        }
    }
    return false;
}
