#include "launch/tolerance.h"

#include <math.h>

static uint64_t sign_bit(Scalar type) {
    return 1ULL << (8 * scalar_facts[type].size - 1);
}

// NumberList the values in increasing order.
static uint64_t rank_of(Scalar type, uint64_t bits) {
    uint64_t sign = sign_bit(type);
    if (!scalar_is_real(type))
        return scalar_facts[type].is_signed ? bits ^ sign : bits;
    return bits & sign ? sign - (bits ^ sign) : sign + bits;
}

static uint64_t ranks_apart(Scalar type, uint64_t a, uint64_t b) {
    uint64_t first = rank_of(type, a), second = rank_of(type, b);
    return first > second ? first - second : second - first;
}

static double value_of(Scalar type, uint64_t bits) {
    return number_real((Number){type, scalar_decode(type, bits)});
}

// Below zero for a finite value, zero for an infinity, above zero for NaN.
static int64_t past_finite(Scalar type, uint64_t bits) {
    uint64_t sign = sign_bit(type), infinity = sign - (1ULL << scalar_facts[type].fraction_bits);
    return scalar_is_real(type) ? (int64_t)((bits & ~sign) - infinity) : -1;
}

uint64_t compare_distance(Scalar type, uint64_t a, uint64_t b) {
    bool first = past_finite(type, a) > 0, second = past_finite(type, b) > 0;
    if (first || second)
        return first && second ? 0 : UINT64_MAX;
    return ranks_apart(type, a, b);
}

// In integers, since a double cannot hold every distance.
static bool at_most(uint64_t distance, double bound) {
    return bound >= 0x1p64 || distance <= (uint64_t)bound;
}

static double gap_above(Scalar type, uint64_t bits) {
    uint64_t magnitude = bits & ~sign_bit(type);
    double value = value_of(type, magnitude), next = value_of(type, magnitude + 1);
    return isinf(next) ? value - value_of(type, magnitude - 1) : next - value;
}

static bool accepts_finite(Scalar type, uint64_t got, uint64_t wanted, const Tolerance *tolerance) {
    uint64_t distance = ranks_apart(type, got, wanted);
    if (!tolerance->gaps_of_wanted && at_most(distance, tolerance->ulp))
        return true;
    double goal = value_of(type, wanted), allowed = tolerance->abs;
    if (goal != 0 && tolerance->rel * fabs(goal) > allowed)
        allowed = tolerance->rel * fabs(goal);
    if (!scalar_is_real(type))
        return at_most(distance, allowed);
    if (tolerance->gaps_of_wanted)
        allowed = fmax(allowed, tolerance->ulp * gap_above(type, wanted));
    return fabs(value_of(type, got) - goal) <= allowed;
}

bool compare_accepts(Scalar type, uint64_t got, uint64_t wanted, const Tolerance *tolerance) {
    if (tolerance->gaps_of_wanted && tolerance->ulp >= ldexp(2, scalar_facts[type].fraction_bits))
        return past_finite(type, wanted) < 0 || past_finite(type, got) >= 0;
    if (past_finite(type, got) < 0 && past_finite(type, wanted) < 0)
        return accepts_finite(type, got, wanted, tolerance);
    return compare_distance(type, got, wanted) == 0;
}
