// Sorts the files that a watched command names into its inputs and its outputs. In a slot.
#pragma once

#include "base/map.h"
#include "cache/record.h"
#include "cache/syscalls.h"

typedef struct Footprint {
    Cache *cache;        // if NULL, large files are compared by time, and no record can be made
    const char *scratch; // the command's own temporary folder, whose files do not count
    Arena arena;
    Map files;
    Input loader_cache; // as the loader first found it; its path is NULL until then
    VEC(Hash) output_stamps;
    const char *lost; // why it cannot be cached, such as "removes x"; or NULL
} Footprint;

// An observer that fills the footprint.
Observer footprint_observer(Footprint *footprint);
// Once the command has ended: adds the files to a record, which lives as long as the footprint.
// False if it cannot be cached, and `lost` says why.
bool footprint_record(Footprint *footprint, OutputScope scope, Record *record);
// The files that the command used and did not write. Works even if it cannot be cached.
Inputs footprint_inputs(Footprint *footprint);
void footprint_release(Footprint *footprint);
