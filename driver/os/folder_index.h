// Finds files by the start of their names, in folders that are too large to list for each question.
// A name is filed under its beginning up to a given mark, such as ".tmp".
#pragma once

#include "base/words.h"

typedef struct FolderIndex FolderIndex;

FolderIndex *folder_index_new(Arena *arena, const char *mark);
// The names in the folder that begin with `start`, which must hold the mark. Some may be gone.
// Without `up_to_date`, those made since the folder was first asked about may be left out. With it,
// those that another machine has made may be.
Words folder_index_find(FolderIndex *index, Arena *arena, const char *folder, const char *start,
                        bool up_to_date);
