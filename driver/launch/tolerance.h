// Whether a result is close enough to the wanted one. Both are bit patterns of one type.
#pragma once

#include "formula/element.h"

// A value passes if it is within any one of `ulp`, `abs`, `rel`, and `base` + `slope` times the
// wanted value, which are NumPy's atol and rtol. A zeroed Tolerance is exact.
typedef struct Tolerance {
    double ulp, abs, rel, base, slope;
    // piglit's measure: `ulp` times the gap above the wanted value, even below a power of two,
    // and a tolerance of a whole significand or more accepts anything but a finite value in place
    // of infinity or NaN.
    bool gaps_of_wanted;
} Tolerance;

// Sets PyTorch's atol and rtol for the type. Other types than it lists get none.
void tolerance_set_close(Tolerance *tolerance, Scalar type);
// A number that grows with the value, from the most negative NaN to the most positive one.
uint64_t compare_rank(Scalar type, uint64_t bits);
// How many representable values apart they are; the two zeros are one value. UINT64_MAX between
// NaN and a number.
uint64_t compare_distance(Scalar type, uint64_t a, uint64_t b);
// NaN matches only NaN, and an infinity only itself.
bool compare_accepts(Scalar type, uint64_t got, uint64_t wanted, const Tolerance *tolerance);
