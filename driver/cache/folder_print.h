// A summary of all the files below a folder, for a command such as `cp -r` that may read any of
// them. It has their names, sizes and times, but not their contents. A process walks each folder
// only once. That is safe: if the folder changes afterwards, the old summary differs from any later
// one, and the result counts as stale.
#pragma once

#include "base/hash.h"

#include <sys/stat.h>

typedef struct FolderPrint {
    Hash state;        // the same for a copy that keeps modification times
    Hash times;        // change times, which differ for a copy
    Words files;       // the plain files, by their paths below the folder
    bool is_cut_short; // there were too many files; only those nearest the top are included
} FolderPrint;

// `status` is the folder's own. The result is valid until the next call.
const FolderPrint *folder_print_take(const char *path, const struct stat *status);
// Keeps a file or folder that gpulit writes out of every summary, in this process and in those that
// it forks later. It need not exist yet. NULL is ignored.
void folder_print_leave_out(const char *path);
bool folder_print_is_left_out(const char *real_path);
