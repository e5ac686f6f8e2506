// The operators and exact functions, on vectors. formula/operations.c defines what each gives.
#pragma once

#include "formula/vector/simd.h"

VECTOR_LANES(add_bits, Bits, x + y)
VECTOR_LANES(add_real, Reals, x + y)
VECTOR_LANES(subtract_bits, Bits, x - y)
VECTOR_LANES(subtract_real, Reals, x - y)
VECTOR_LANES(multiply_bits, Bits, (x * y))
VECTOR_LANES(multiply_real, Reals, (x * y))
VECTOR_LANES(divide_real, Reals, x / y)
VECTOR_LANES(negate_bits, Bits, -x)
VECTOR_LANES(negate_real, Reals, -x)
VECTOR_LANES(and_bits, Bits, (x & y))
VECTOR_LANES(or_bits, Bits, x | y)
VECTOR_LANES(xor_bits, Bits, x ^ y)
VECTOR_LANES(shift_left, Bits, x << (y & 63))
VECTOR_LANES(shift_signed, Integers, x >> (y & 63))
VECTOR_LANES(shift_unsigned, Bits, x >> (y & 63))
VECTOR_LANES(choose_lanes, Bits, pick_bits((Mask)(x == 0), z, y))

#define COMPARISON(name, operator)                                                                 \
    VECTOR_LANES(name##_signed, Integers, (x operator y) & 1)                                      \
    VECTOR_LANES(name##_real, Reals, (x operator y) & 1)
COMPARISON(less, <)
COMPARISON(at_most, <=)
COMPARISON(more, >)
COMPARISON(at_least, >=)
COMPARISON(equal, ==)
COMPARISON(unequal, !=)

STEP Reals smaller(Reals x, Reals y) {
    return pick((x < y) | nan_lanes(y), x, y);
}

STEP Reals least(Reals x, Reals y) {
    return pick((x < y) | nan_lanes(x), x, y);
}

STEP Reals greatest(Reals x, Reals y) {
    return pick((x > y) | nan_lanes(x), x, y);
}

STEP Reals larger(Reals x, Reals y) {
    return pick((x > y) | nan_lanes(y), x, y);
}

STEP Reals round_half_away(Reals x) {
    Reals size = magnitude(x), whole = towards_zero(size);
    return times_sign(pick(size - whole >= 0.5, whole + 1, whole), x);
}

STEP Reals round_down(Reals x) {
    Reals whole = towards_zero(x);
    return pick(whole > x, whole - 1, whole);
}

VECTOR_LANES(min_signed, Integers, pick_bits(x < y, (Bits)x, (Bits)y))
VECTOR_LANES(max_signed, Integers, pick_bits(x > y, (Bits)x, (Bits)y))
VECTOR_LANES(fmin_real, Reals, smaller(x, y))
VECTOR_LANES(fmax_real, Reals, larger(x, y))
VECTOR_LANES(min_real, Reals, least(x, y))
VECTOR_LANES(max_real, Reals, greatest(x, y))
VECTOR_LANES(clamp_real, Reals, least(greatest(x, y), z))
VECTOR_LANES(abs_real, Reals, magnitude(x))
VECTOR_LANES(sqrt_real, Reals, ROOT(x))
VECTOR_LANES(rint_real, Reals, to_nearest(x))
VECTOR_LANES(trunc_real, Reals, towards_zero(x))
VECTOR_LANES(round_real, Reals, round_half_away(x))
VECTOR_LANES(floor_real, Reals, round_down(x))
VECTOR_LANES(ceil_real, Reals, -round_down(-x))

// Small numbers are divided as reals. That is exact, since their quotient is too far from the next
// whole number to be rounded up to it.
STEP Bits quotient(Bits x, Bits y) {
    if (!any((Mask)((x | y | (y - 1)) >> 50 != 0)))
        return small_to_integer(towards_zero(small_to_real(x) / small_to_real(y)));
    Bits result = -x;
    for (int lane = 0; lane < WIDTH; lane++) {
        if (y[lane] + 1 > 1)
            result[lane] = (uint64_t)((int64_t)x[lane] / (int64_t)y[lane]);
    }
    return result;
}

VECTOR_LANES(divide_signed, Bits, quotient(x, y))
VECTOR_LANES(modulo_signed, Bits, x - quotient(x, y) * y)

// As random_next, with `state` for its state.
STEP Bits mix(Bits state) {
    state += 0x9E3779B97F4A7C15U;
    state = (state ^ (state >> 30)) * 0xBF58476D1CE4E5B9U;
    state = (state ^ (state >> 27)) * 0x94D049BB133111EBU;
    return state ^ (state >> 31);
}

// The top 53 bits, as a real from 0 up to 1.
STEP Reals share_of(Bits bits) {
    return small_to_real(bits >> 32) * 0x1p-32 + small_to_real(bits >> 11 & 0x1fffff) * 0x1p-53;
}

STEP Reals random_between(Reals low, Reals high, Bits state) {
    Reals share = share_of(mix(state));
    return low * (1 - share) + high * share;
}

VECTOR_LANES(random_real, Reals, random_between(x, y, (Bits)z))
