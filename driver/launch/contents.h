// Makes the bytes of a buffer or of a struct argument on the host.
#pragma once

#include "launch/execution.h"

// Zeroed bytes that are being filled in.
typedef struct Contents {
    char *bytes;
    Links links;      // what only the device can add
    bool draws_reals; // see FillTarget
} Contents;

// Writes the values of one array, a member or a whole buffer, to their places. It reads the view's
// name, type and shape, and sets its fields about poison and NaN.
bool contents_fill(Execution *execution, const Values *values, const Placement *placement,
                   BufferView *view, Contents *contents);
// Selects all of the view. A buffer that was declared with one dimension is indexed flat, even if
// it holds vectors.
Selection contents_whole(const BufferView *view);
// The values that a buffer of structs has for one member. NULL if that is zero.
const Values *contents_member(const Values *whole, size_t leaf);
// How far into its whole buffer `&x[k]` points. Several pointers may be asked for at once, as the
// elements of an array with this shape, and then the subscripts may use its indices.
bool contents_offsets(Execution *execution, size_t buffer, Formulas subscripts, const Shape *shape,
                      size_t *offsets);
