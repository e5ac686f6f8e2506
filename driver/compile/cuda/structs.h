// The layout of a CUDA source's structs. The compiler encodes it in a symbol, as for the types in
// signature.h.
#pragma once

#include "compile/compiler.h"

// Those of the build's STRUCT lines that the source may have a type for.
StructQueries cuda_structs_to_ask(const Compilation *compilation);
// Appends what the expressions need, after the templates of signature.h.
void cuda_structs_add_templates(Buf *source, StructQueries queries);
// The template kernel that describes the query with this index.
const char *cuda_structs_expression(Arena *arena, const StructQuery *query, size_t index);
// Reads its symbol. False if the source has no such type.
bool cuda_structs_read(Arena *arena, const StructQuery *query, const char *symbol,
                       SourceStruct *found);
