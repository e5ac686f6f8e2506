// Applies each rerun to the earlier results of its run. A failure is cleared only if the same test,
// with the same text and options, has since passed on the same kind of device.
#pragma once

#include "report/merger.h"

// A replaced result stays in its original run, and is removed from the rerun. So the merged file
// still accounts for every shard, and can be merged again. A rerun that cannot be trusted replaces
// nothing, and makes the merge incomplete.
void merge_apply_reruns(Merger *merger);
