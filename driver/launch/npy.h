// NumPy's array files, versions 1 to 3, as flat arrays of numbers.
#pragma once

#include "formula/element.h"

typedef struct NpyArray {
    Scalar type;
    bool big_endian;
    size_t count;
    const char *data; // within the parsed bytes
} NpyArray;

// NULL if all is well, else what is wrong with the file.
const char *npy_parse(Str bytes, NpyArray *array);
uint64_t npy_bits(const NpyArray *array, size_t index);
