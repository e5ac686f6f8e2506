// Where the elements of an array are among the bytes of a whole buffer, described by strides as in
// NumPy.
#pragma once

#include "base/arena.h"
#include "formula/shape.h"

#include <stdbool.h>

typedef struct Placement {
    size_t offset, item_size;
    Shape shape;
    size_t strides[MAX_RANK]; // in bytes
} Placement;

Placement placement_of_dense(const Shape *shape, size_t item_size);
// False if the placement already has the most dimensions allowed.
bool placement_add_axis(Placement *placement, size_t extent, size_t stride);
// Whether its elements follow each other with no gaps.
bool placement_is_dense(const Placement *placement);
// Of the element with this flat index.
size_t placement_offset(const Placement *placement, size_t index);
// The placement of a selection of its elements, whose frame must be its shape.
Placement placement_select(const Placement *placement, const Selection *selection);
// Copies the elements out of the whole buffer into a dense array, or back.
void placement_gather(const Placement *placement, const char *whole, char *dense);
void placement_scatter(const Placement *placement, char *whole, const char *dense);

// "[33][65]"
const char *shape_text(Arena *arena, const Shape *shape);
// The same for the coordinates of the element with this flat index.
const char *shape_index_text(Arena *arena, const Shape *shape, size_t index);
