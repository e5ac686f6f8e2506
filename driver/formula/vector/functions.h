// The common functions of reals, on vectors. Each errs by little more than the final rounding.
//
// Each reduces its argument exactly, and sums a Taylor series whose leading terms are held in two
// doubles. Arguments near the ends of the range go to formula/rounded.h.
#pragma once

#include "formula/rounded.h"
#include "formula/vector/arithmetic.h"
#include "formula/vector/pairs.h"

// The even and the odd terms are summed side by side. There is an even number of coefficients.
STEP Reals series(Reals x, const double *coefficients, int count) {
    Reals square = x * x, even = all(coefficients[count - 2]), odd = all(coefficients[count - 1]);
    UNROLLED for (int n = count - 4; n >= 0; n -= 2) {
        even = even * square + coefficients[n];
        odd = odd * square + coefficients[n + 1];
    }
    return even + odd * x;
}
#define SERIES(x, coefficients) series(x, coefficients, (int)COUNT_OF(coefficients))

// For each lane, the pair of doubles that lies so many rows of a table after the first.
STEP Pair look_up(const double *first, size_t row_size, Bits rows) {
    Cell numbers[WIDTH];
    store(numbers, rows * (row_size / sizeof *first));
#define HIGH_PART(lane) first[numbers[lane].bits]
#define LOW_PART(lane) first[numbers[lane].bits + 1]
    return (Pair){{EACH_LANE(HIGH_PART)}, {EACH_LANE(LOW_PART)}};
}

// Zero, or large enough that the cube and its rounding error do not underflow.
STEP Mask is_not_tiny(Reals x) {
    return (magnitude(x) > 0x1p-200) | (x == 0);
}

// ln 2 in two parts. The first has 32 bits, so that its products with small integers are exact.
#define LN2_HEAD 0x1.62e42feep-1
#define LN2_TAIL 0x1.a39ef35793c76p-33
// Up to EXP_MOST in size, exp gives a normal double. Below EXP_ZERO it gives 0.
enum { EXP_MOST = 708, EXP_ZERO = -746 };

// e^x is scale * point * (1 + rest.high + rest.low + curve).
typedef struct Power {
    Reals scale;
    Pair point, rest;
    Reals curve;
} Power;

STEP Power power_of_e(Pair x, const PowerPoint *points) {
    static const double terms[] = {1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040};
    Reals shifted = x.high * (POWER_STEPS / M_LN2) + ROUNDER, steps = shifted - ROUNDER;
    Power power = {(Reals)(((Bits)shifted / POWER_STEPS + 1023) << 52)};
    power.point = look_up(points->value, sizeof *points, (Bits)shifted % POWER_STEPS);
    power.rest =
        (Pair){x.high - steps * (LN2_HEAD / POWER_STEPS), x.low - steps * (LN2_TAIL / POWER_STEPS)};
    Reals rest = total(power.rest);
    power.curve = rest * rest * SERIES(rest, terms);
    return power;
}

STEP Reals exp_of_pair(Pair x, const PowerPoint *points, Mask *done) {
    Mask vanishes = x.high < EXP_ZERO, ordinary = magnitude(x.high) < EXP_MOST;
    *done = vanishes | ordinary;
    // Other lanes are cleared, since subnormal numbers would slow the rest down.
    x = (Pair){(Reals)((Mask)x.high & ordinary), (Reals)((Mask)x.low & ordinary)};
    Power power = power_of_e(x, points);
    Reals more = power.point.low + power.point.high * (total(power.rest) + power.curve);
    return (Reals)((Mask)((power.point.high + more) * power.scale) & ordinary);
}

STEP Pair expm1_as_pair(Reals x, const PowerPoint *points) {
    Power power = power_of_e((Pair){x}, points);
    Pair point = {power.point.high * power.scale, power.point.low * power.scale};
    Pair rest = exact_sum(power.rest.high, power.rest.low + power.curve);
    Pair less_one = exact_sum(point.high, all(-1));
    less_one.low += point.low;
    return tidy(pair_add(less_one, pair_multiply(point, rest)));
}

STEP Mask is_positive_normal(Reals x) {
    return (x >= 0x1p-1022) & (x < INFINITY);
}

// With x = 2^n * m and s = (m - 1) / (m + 1), the logarithm is n ln 2 + 2 (s + s^3 / 3 + ...).
// pow magnifies the error, and so has the second term computed finely too.
STEP Pair log_as_pair(Reals x, bool finely) {
    static const double terms[] = {2.0 / 5,  2.0 / 7,  2.0 / 9,  2.0 / 11, 2.0 / 13,
                                   2.0 / 15, 2.0 / 17, 2.0 / 19, 2.0 / 21, 2.0 / 23};
    Bits least = (Bits)all(M_SQRT1_2), shifted = (Bits)x + ((Bits)all(1) - least);
    Reals n = small_to_real((shifted >> 52) - 1023), m = (Reals)((shifted << 12 >> 12) + least);
    Pair s = pair_divide((Pair){m - 1}, exact_sum(m, all(1)));
    Pair sum = exact_sum(n * LN2_HEAD, 2 * s.high);
    Reals square = s.high * s.high, rest = square * SERIES(square, terms);
    sum.low += n * LN2_TAIL + 2 * s.low;
    if (!finely)
        return (Pair){sum.high, sum.low + square * (s.high * (2.0 / 3 + rest) + 2 * s.low)};
    Pair cube = pair_multiply(pair_multiply(s, s), s);
    Pair factor = exact_sum(all(2.0 / 3), rest + 0x1.5555555555555p-55);
    return pair_add(sum, pair_multiply(cube, factor));
}

// Gives -infinity for zero, and NaN for a negative number or a NaN.
STEP Reals finish_log(Reals x, Reals result, Mask *done) {
    Mask ordinary = is_positive_normal(x);
    *done = ordinary | ~(x > 0);
    return pick(ordinary, result, pick(x == 0, all(-INFINITY), all(NAN)));
}

// An angle is so many quarter turns, and a rest of about an eighth of a turn at most.
typedef struct Angle {
    Bits quarters;
    Pair rest;
} Angle;

STEP Angle reduce_angle(Reals x, Mask *done) {
    static const double quarter[] = {M_PI_2, 0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110};
    Reals shifted = x * M_2_PI + ROUNDER, n = shifted - ROUNDER;
    Pair most = exact_product(-n, all(quarter[0])), more = exact_product(-n, all(quarter[1]));
    Pair rest = pair_add(exact_sum(x + most.high, most.low), more);
    rest = tidy((Pair){rest.high, rest.low - n * quarter[2]});
    *done =
        (magnitude(x) < 0x1p40) & is_not_tiny(x) & ((magnitude(rest.high) > 0x1p-40) | (n == 0));
    return (Angle){(Bits)shifted, rest};
}

// The sine of the angle and some more quarter turns.
STEP Pair sine(Angle angle, uint64_t quarters) {
    static const double sine_terms[] = {
        1.0 / 120,        -1.0 / 5040,          1.0 / 362880,          -1.0 / 39916800,
        1.0 / 6227020800, -1.0 / 1307674368000, 1.0 / 355687428096000, -1 / 121645100408832000.0};
    static const double cosine_terms[] = {
        1.0 / 24,        -1.0 / 720,         1.0 / 40320,          -1.0 / 3628800,
        1.0 / 479001600, -1.0 / 87178291200, 1.0 / 20922789888000, -1.0 / 6402373705728000};
    Pair rest = angle.rest;
    Bits quarter = angle.quarters + quarters;
    Mask is_cosine = (Mask)((quarter & 1) != 0);
    Pair first = {pick(is_cosine, all(1), rest.high), pick(is_cosine, all(0), rest.low)};
    Pair factor = {pick(is_cosine, all(-0.5), all(-1.0 / 6)),
                   pick(is_cosine, all(0), all(-0x1.5555555555555p-57))};
    Pair square = pair_multiply(rest, rest);
    factor.low += square.high * pick(is_cosine, SERIES(square.high, cosine_terms),
                                     SERIES(square.high, sine_terms));
    Pair others = pair_multiply(pair_multiply(first, square), tidy(factor));
    Pair sum = tidy(pair_add(first, others));
    Reals sign = (Reals)(quarter << 62);
    return (Pair){times_sign(sum.high, sign), times_sign(sum.low, sign)};
}

// Each of these sets the lanes of `done` that it has an answer for.

STEP Reals vector_exp(Reals x, const void *points, Mask *done) {
    return exp_of_pair((Pair){x}, points, done);
}

STEP Reals vector_exp2(Reals x, const void *points, Mask *done) {
    Pair ln2 = pair_of(M_LN2, 0x1.abc9e3b39803fp-56);
    return exp_of_pair(pair_multiply((Pair){x}, ln2), points, done);
}

STEP Reals vector_exp10(Reals x, const void *points, Mask *done) {
    Pair ln10 = pair_of(M_LN10, -0x1.f48ad494ea3e9p-53);
    return exp_of_pair(pair_multiply((Pair){x}, ln10), points, done);
}

STEP Reals vector_expm1(Reals x, const void *points, Mask *done) {
    *done = (x < EXP_MOST / 2.0) & is_not_tiny(x);
    return pick(x == 0, x, total(expm1_as_pair(larger(x, all(-50)), points)));
}

STEP Reals vector_tanh(Reals x, const void *points, Mask *done) {
    *done = is_not_tiny(x);
    Pair rise = expm1_as_pair(2 * smaller(magnitude(x), all(25)), points);
    return times_sign(total(pair_divide(rise, pair_add(rise, pair_of(2, 0)))), x);
}

// With r = e^x - 1, twice the hyperbolic sine is r + r / (r + 1).
STEP Reals vector_sinh(Reals x, const void *points, Mask *done) {
    *done = (magnitude(x) < EXP_MOST / 2.0) & is_not_tiny(x);
    Pair rise = expm1_as_pair(magnitude(x), points);
    return times_sign(total(pair_add(rise, pair_divide(rise, pair_add(rise, pair_of(1, 0))))) / 2,
                      x);
}

STEP Reals vector_cosh(Reals x, const void *points, Mask *done) {
    *done = magnitude(x) < EXP_MOST / 2.0;
    Pair power = pair_add(expm1_as_pair(magnitude(x), points), pair_of(1, 0));
    return total(pair_add(power, pair_divide(pair_of(1, 0), power))) / 2;
}

STEP Reals vector_log(Reals x, const void *points, Mask *done) {
    (void)points;
    return finish_log(x, total(log_as_pair(x, false)), done);
}

STEP Reals vector_log2(Reals x, const void *points, Mask *done) {
    (void)points;
    Pair factor = pair_of(M_LOG2E, 0x1.777d0ffda0d24p-56);
    return finish_log(x, total(pair_multiply(tidy(log_as_pair(x, false)), factor)), done);
}

STEP Reals vector_log10(Reals x, const void *points, Mask *done) {
    (void)points;
    Pair factor = pair_of(M_LOG10E, 0x1.95355baaafad3p-57);
    return finish_log(x, total(pair_multiply(tidy(log_as_pair(x, false)), factor)), done);
}

STEP Reals vector_log1p(Reals x, const void *points, Mask *done) {
    (void)points;
    Pair whole = exact_sum(x, all(1)), log = log_as_pair(whole.high, false);
    Reals result = finish_log(whole.high, log.high + (log.low + whole.low / whole.high), done);
    return pick(magnitude(x) < 0x1p-30, x - x * x * 0.5, result);
}

STEP Reals vector_sin(Reals x, const void *points, Mask *done) {
    (void)points;
    return pick(x == 0, x, sine(reduce_angle(x, done), 0).high);
}

STEP Reals vector_cos(Reals x, const void *points, Mask *done) {
    (void)points;
    return sine(reduce_angle(x, done), 1).high;
}

STEP Reals vector_tan(Reals x, const void *points, Mask *done) {
    (void)points;
    Angle angle = reduce_angle(x, done);
    return pick(x == 0, x, total(pair_divide(sine(angle, 0), sine(angle, 1))));
}

// One step of Newton's method, on an exact residue.
STEP Reals vector_rsqrt(Reals x, const void *points, Mask *done) {
    (void)points;
    *done = (x > 0x1p-200) & (x < 0x1p200);
    Reals guess = 1 / ROOT(x);
    Pair one = pair_multiply(exact_product(guess, guess), (Pair){x});
    return guess + guess * 0.5 * ((1 - one.high) - one.low);
}

// The slope is a multiple of exp(-x^2), whose Taylor terms each follow from the two before.
STEP Reals vector_erf(Reals x, const void *points, Mask *done) {
    enum { TERMS = 12 };
    *done = is_not_tiny(x);
    Reals size = smaller(magnitude(x), all(ERF_END));
    Bits numbers = small_to_integer(size * ERF_STEPS);
    const ErfPoint *first_point = points;
    Pair value = look_up(first_point->value, sizeof *first_point, numbers);
    Pair slope = look_up(first_point->slope, sizeof *first_point, numbers);
    Reals from = small_to_real(numbers) * (1.0 / ERF_STEPS), step = size - from;
    Reals first = -2 * from * step, second = -2 * step * step;
    Reals before = all(1), term = first, later = all(0);
    UNROLLED for (int n = 2; n <= TERMS; n++) {
        Reals next = first * (1.0 / n) * term + second * (1.0 / n) * before;
        before = term, term = next;
        later += term * (1.0 / (n + 1));
    }
    Pair width = tidy((Pair){step, step * (first * 0.5 + later)});
    return times_sign(total(pair_add(value, pair_multiply(slope, width))), x);
}

STEP Reals vector_pow(Reals x, Reals y, const void *points, Mask *done) {
    *done = ~(Mask){0};
    Mask squares = y == 2;
    if (!any(~squares))
        return x * x;
    Reals size = magnitude(x);
    Reals result =
        exp_of_pair(pair_multiply(tidy(log_as_pair(size, true)), (Pair){y}), points, done);
    Mask whole = to_nearest(y) == y, odd = whole & (to_nearest(y * 0.5) != y * 0.5);
    Mask zero = (x == 0) & (y > 0);
    *done &=
        is_positive_normal(size) & is_not_tiny(y) & (magnitude(y) < 0x1p200) & ((x > 0) | whole);
    *done |= zero | squares;
    result = times_sign(pick(zero, all(0), result), (Reals)((Mask)x & odd));
    return pick(squares, x * x, result);
}

#define FUNCTION_LANES(name, find_points, in_vector, in_lane)                                      \
    LOOP void name##_real(Cell *restrict out, const Cell *a, const Cell *b, const Cell *c,         \
                          size_t count) {                                                          \
        const void *points = find_points;                                                          \
        (void)b, (void)c;                                                                          \
        for (size_t at = 0; at < count; at += WIDTH) {                                             \
            Mask done;                                                                             \
            store(out + at, (Bits)(in_vector));                                                    \
            if (!any(~done))                                                                       \
                continue;                                                                          \
            Cell is_done[WIDTH];                                                                   \
            store(is_done, (Bits)done);                                                            \
            for (size_t lane = at; lane < at + WIDTH && lane < count; lane++) {                    \
                if (!is_done[lane - at].bits)                                                      \
                    out[lane].real = in_lane;                                                      \
            }                                                                                      \
        }                                                                                          \
    }
#define UNARY_LANES(name, find_points)                                                             \
    FUNCTION_LANES(name, find_points, vector_##name((Reals)load(a + at), points, &done),           \
                   rounded_##name(a[lane].real))

UNARY_LANES(exp, vectors_power_points())
UNARY_LANES(exp2, vectors_power_points())
UNARY_LANES(expm1, vectors_power_points())
UNARY_LANES(exp10, vectors_power_points())
UNARY_LANES(sinh, vectors_power_points())
UNARY_LANES(cosh, vectors_power_points())
UNARY_LANES(tanh, vectors_power_points())
UNARY_LANES(erf, vectors_erf_points())
UNARY_LANES(log, NULL)
UNARY_LANES(log2, NULL)
UNARY_LANES(log10, NULL)
UNARY_LANES(log1p, NULL)
UNARY_LANES(sin, NULL)
UNARY_LANES(cos, NULL)
UNARY_LANES(tan, NULL)
UNARY_LANES(rsqrt, NULL)
FUNCTION_LANES(pow, vectors_power_points(),
               vector_pow((Reals)load(a + at), (Reals)load(b + at), points, &done),
               rounded_pow(a[lane].real, b[lane].real))

// Box and Muller's method. A sine over half a turn is distributed as one over a whole turn.
STEP Reals standard_normal(Bits state) {
    static const double terms[] = {1,
                                   -1.0 / 6,
                                   1.0 / 120,
                                   -1.0 / 5040,
                                   1.0 / 362880,
                                   -1.0 / 39916800,
                                   1.0 / 6227020800,
                                   -1.0 / 1307674368000,
                                   1.0 / 355687428096000,
                                   -1 / 121645100408832000.0};
    Bits bits = mix(state);
    Reals radius = ROOT(-2 * total(log_as_pair(1 - share_of(bits), false)));
    Reals angle = (share_of(mix(bits)) - 0.5) * M_PI;
    return radius * (angle * SERIES(angle * angle, terms));
}

VECTOR_LANES(normal_real, Reals, x + y * standard_normal((Bits)z))
