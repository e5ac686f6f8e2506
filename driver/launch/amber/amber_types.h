// AmberScript's data types, image formats and structs, and the bytes of their values.
#pragma once

#include "launch/amber/amber_reader.h"

// One number of an element.
typedef struct AmberField {
    size_t offset;
    Scalar scalar;
    char channel; // of an image format: 'R', 'G', 'B' or 'A'
} AmberField;

// A type in one layout.
typedef struct AmberFormat {
    const char *name;
    VEC(AmberField) fields;
    size_t size; // of an element, with its padding
    bool is_std140;
    bool is_normalized;
    bool is_plain; // a number, a vector or a matrix: no struct, and no format with several channels
} AmberFormat;

// After STRUCT.
bool amber_read_struct(AmberReader *reader);
// A type, and then STD140 or STD430 if one follows.
bool amber_read_format(AmberReader *reader, AmberFormat *format);
bool amber_formats_equal(const AmberFormat *a, const AmberFormat *b);
// Whether all its numbers are of one type, and lie at multiples of their size.
bool amber_format_is_uniform(const AmberFormat *format);
// Sets the channels of an image of this format. False if the launch model has no such format.
bool amber_format_channels(const AmberFormat *format, ImageShape *image);

// The field of an array's number `index`, with its offset from the start of the array.
AmberField amber_field(const AmberFormat *format, size_t index);
// Amber cuts a float16 short where others round, and has none that is subnormal.
void amber_store(char *array, AmberField field, uint64_t whole, double real);
uint64_t amber_load(const char *array, AmberField field);
double amber_real(Scalar scalar, uint64_t bits);
