// MutantResults as members of an -o file's outer object.
#pragma once

#include "report/fields.h"
#include "report/mutant_results.h"

void mutant_record_add(Buf *out, const MutantResults *results, const MutantScores *scores);
// NULL if the object has no mutants. Valid only if `fields->bad` stays NULL.
const MutantResults *mutant_record_read(Fields *fields, const json_t *object);
// The same for the HTML page, which has the survivors alone; see config/report/mutants.js.
void mutant_record_add_for_page(Buf *out, Arena *arena, const MutantResults *results,
                                const MutantScores *scores);
