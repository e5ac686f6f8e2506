// Moving scalars between memory and cells, and between types, on vectors.
#pragma once

#include "formula/vector/simd.h"

typedef uint32_t Words32 VECTOR_OF(uint32_t);
typedef float Floats VECTOR_OF(float);

LOOP void ramp(Cell *out, uint64_t first, uint64_t step, size_t count) {
    Bits values = first + lane_numbers() * step;
    size_t at = 0;
    for (; at + WIDTH <= count; at += WIDTH, values += WIDTH * step)
        store(out + at, values);
    for (; at < count; at++)
        out[at].bits = first + at * step;
}

// Compilers make poor code of the general way to change the width of lanes.
STEP Bits load_narrow(const char *bytes, size_t size) {
#if defined FOR_AVX512
    if (size == 4)
        return (Bits)_mm512_cvtepu32_epi64(_mm256_loadu_si256((const void *)bytes));
    return (Bits)(size == 2 ? _mm512_cvtepu16_epi64(_mm_loadu_si128((const void *)bytes))
                            : _mm512_cvtepu8_epi64(_mm_loadl_epi64((const void *)bytes)));
#elif defined FOR_AVX2
    __m128i packed = {0};
    memcpy(&packed, bytes, size * WIDTH);
    return (Bits)(size == 4   ? _mm256_cvtepu32_epi64(packed)
                  : size == 2 ? _mm256_cvtepu16_epi64(packed)
                              : _mm256_cvtepu8_epi64(packed));
#else
    uint64_t first = 0, second = 0;
    memcpy(&first, bytes, size);
    memcpy(&second, bytes + size, size);
    return (Bits){first, second};
#endif
}

STEP Words32 low_words(Bits bits) {
#ifdef FOR_AVX2
    __m256i even = _mm256_setr_epi32(0, 2, 4, 6, 0, 2, 4, 6);
    return (Words32)_mm256_castsi256_si128(_mm256_permutevar8x32_epi32((__m256i)bits, even));
#else
    return __builtin_convertvector(bits, Words32);
#endif
}

STEP void widen_each(Cell *out, const char *bytes, size_t size, size_t count) {
    size_t at = 0;
    for (; at + WIDTH <= count; at += WIDTH)
        store(out + at, load_narrow(bytes + at * size, size));
    for (; at < count; at++) {
        uint64_t bits = 0;
        memcpy(&bits, bytes + at * size, size);
        out[at].bits = bits;
    }
}

LOOP void widen(Cell *out, const char *bytes, size_t size, size_t count) {
    if (size == 8)
        memcpy(out, bytes, count * size);
    else if (size == 4)
        widen_each(out, bytes, 4, count);
    else if (size == 2)
        widen_each(out, bytes, 2, count);
    else
        widen_each(out, bytes, 1, count);
}

STEP void narrow_each(char *bytes, const Cell *in, size_t size, size_t count) {
    size_t at = 0;
    for (; size == 4 && at + WIDTH <= count; at += WIDTH) {
        Words32 words = low_words(load(in + at));
        memcpy(bytes + at * size, &words, sizeof words);
    }
    UNROLLED for (; at < count; at++) memcpy(bytes + at * size, &in[at], size);
}

LOOP void narrow(char *bytes, const Cell *in, size_t size, size_t count) {
    if (size == 8)
        memcpy(bytes, in, count * size);
    else if (size == 4)
        narrow_each(bytes, in, 4, count);
    else if (size == 2)
        narrow_each(bytes, in, 2, count);
    else
        narrow_each(bytes, in, 1, count);
}

STEP Reals decode_float(Bits bits) {
    Floats floats = (Floats)low_words(bits);
#if defined FOR_AVX512
    return _mm512_cvtps_pd(floats);
#elif defined FOR_AVX2
    return _mm256_cvtps_pd(floats);
#else
    return __builtin_convertvector(floats, Reals);
#endif
}

STEP Bits encode_float(Reals x) {
    Floats floats = __builtin_convertvector(x, Floats);
    return load_narrow((const char *)&floats, sizeof(float));
}

// A subnormal number is read as if it were normal with the least exponent, and the implicit leading
// one is then subtracted.
STEP Reals decode_narrow(ScalarFacts facts, Bits bits) {
    unsigned sign_at = 8 * facts.size - 1;
    uint64_t rebias = (uint64_t)(1023 - scalar_exponent_bias(&facts)) << 52;
    Integers size = (Integers)(bits & ((1U << sign_at) - 1));
    Bits normal = ((Bits)size << (52 - facts.fraction_bits)) + rebias;
    Reals least = (Reals)all_bits(rebias + (1ULL << 52));
    Reals value = pick(size < 1 << facts.fraction_bits, 2 * (Reals)normal - least, (Reals)normal);
    int64_t largest = (int64_t)facts.largest_finite;
    value = pick(size > largest, all(INFINITY), value);
    value = pick(size > largest + facts.has_infinity, all(NAN), value);
    return times_sign(value, (Reals)(bits << (63 - sign_at)));
}

// Adding a power of two rounds away all the digits that the type has no room for.
STEP Bits encode_narrow(ScalarFacts facts, Reals x) {
    int bias = scalar_exponent_bias(&facts), dropped = 52 - facts.fraction_bits;
    Reals least = (Reals)all_bits((uint64_t)(1024 - bias) << 52), size = magnitude(x);
    size = pick(size < 0x1p200, size, all(0x1p200));
    Bits power = (Bits)pick(size > least, size, least) >> 52 << 52;
    Bits rounder = power + ((uint64_t)dropped << 52);
    Bits bits = (Bits)(size + (Reals)rounder) - rounder + ((power - (Bits)least) >> dropped);
    uint64_t most = facts.largest_finite + (facts.size > 1);
    bits = pick_bits((Integers)bits > (int64_t)most, all_bits(most), bits);
    uint64_t nan = (facts.largest_finite + 1) | 1U << (facts.fraction_bits - 1);
    return pick_bits(nan_lanes(x), all_bits(nan), bits) | (Bits)x >> 63 << (8 * facts.size - 1);
}

// Sets each vector of `out` to an expression in `bits`, the same vector of `in`.
#define CONVERT(out, in, value)                                                                    \
    for (size_t at = 0; at < count; at += WIDTH) {                                                 \
        Bits bits = load((in) + at);                                                               \
        store((out) + at, (Bits)(value));                                                          \
    }

LOOP void decode(Scalar type, Cell *cells, size_t count) {
    const ScalarFacts facts = scalar_facts[type];
    uint64_t kept = UINT64_MAX >> (64 - 8 * facts.size), sign = facts.is_signed ? kept / 2 + 1 : 0;
    if (type == SCALAR_FLOAT) {
        CONVERT(cells, cells, decode_float(bits))
    } else if (type == SCALAR_BFLOAT16) {
        CONVERT(cells, cells, decode_float(bits << 16))
    } else if (facts.size < sizeof(Cell) && scalar_is_real(type)) {
        CONVERT(cells, cells, decode_narrow(facts, bits))
    } else if (facts.size < sizeof(Cell)) {
        CONVERT(cells, cells, ((bits & kept) ^ sign) - sign)
    }
}

LOOP bool integers_to_reals(bool is_signed, Cell *out, const Cell *in, size_t count) {
    Bits large = {0};
    uint64_t offset = is_signed ? 1ULL << 50 : 0;
    for (size_t at = 0; at < count; at += WIDTH) {
        large |= (load(in + at) + offset) & (Bits)first_lanes(count - at);
        store(out + at, (Bits)small_to_real(load(in + at)));
    }
    return !any((Mask)(large >> 51 != 0));
}

LOOP bool reals_to_integers(bool truncates, Cell *out, const Cell *in, size_t count) {
    Mask hard = {0};
    for (size_t at = 0; at < count; at += WIDTH) {
        Reals x = (Reals)load(in + at), whole = towards_zero(x);
        Mask easy = (magnitude(x) < 0x1p51) & ((whole == x) | -(int64_t)truncates);
        hard |= ~easy & first_lanes(count - at);
        store(out + at, small_to_integer(whole));
    }
    return !any(hard);
}

LOOP bool encode(Scalar from, Scalar to, bool truncates, Cell *out, const Cell *in, size_t count) {
    const ScalarFacts facts = scalar_facts[to];
    if (scalar_is_real(from) && !scalar_is_real(to))
        return reals_to_integers(truncates, out, in, count);
    if (!scalar_is_real(from) && scalar_is_real(to)) {
        if (!integers_to_reals(from != SCALAR_ULONG, out, in, count))
            return false;
        in = out;
    }
    if (to == SCALAR_FLOAT) {
        CONVERT(out, in, encode_float((Reals)bits))
    } else if (scalar_is_real(to) && to != SCALAR_DOUBLE) {
        CONVERT(out, in, encode_narrow(facts, (Reals)bits))
    } else if (in != out) {
        memcpy(out, in, count * sizeof(Cell));
    }
    return true;
}

LOOP bool has_bits(const Cell *cells, uint64_t bits, size_t count) {
    Mask found = {0};
    size_t at = 0;
    for (; at + WIDTH <= count; at += WIDTH)
        found |= (Mask)(load(cells + at) == bits);
    return any(found | ((Mask)(load(cells + at) == bits) & first_lanes(count - at)));
}

LOOP bool has_nan(const Cell *cells, size_t count) {
    Mask found = {0};
    size_t at = 0;
    for (; at + WIDTH <= count; at += WIDTH)
        found |= nan_lanes((Reals)load(cells + at));
    return any(found | (nan_lanes((Reals)load(cells + at)) & first_lanes(count - at)));
}
