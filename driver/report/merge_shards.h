// Checks that the shards of each run took every test exactly once. Reruns are ignored.
#pragma once

#include "report/merger.h"

// Reports shards that are missing, repeated or inconsistent, and any expected run that is absent.
void merge_check_shards(Merger *merger);
// Reports each test that is in two shards of one run.
void merge_check_overlaps(Merger *merger);
