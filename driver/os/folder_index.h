// Finds files by the start of their names, in folders that are too large to list for each query. A
// name is indexed by its beginning, up to and including a given mark such as ".tmp".
#pragma once

#include "base/words.h"

typedef struct FolderIndex FolderIndex;

FolderIndex *folder_index_new(Arena *arena, const char *mark);
// The names in the folder that begin with `start`, which must hold the mark. Some may have been
// removed since. Without `up_to_date`, files made since the first query about this folder may be
// missing. With it, only files that another machine has made may be.
Words folder_index_find(FolderIndex *index, Arena *arena, const char *folder, const char *start,
                        bool up_to_date);
