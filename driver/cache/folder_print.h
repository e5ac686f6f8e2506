// A summary of all the files below a folder, for a command such as `cp -r` that may read any of
// them. It has their names, sizes and times, and none of their bytes. A process walks each folder
// once. If the folder changes afterwards, the summary matches no later one, so nothing stale is
// kept.
#pragma once

#include "base/hash.h"

#include <sys/stat.h>

typedef struct FolderPrint {
    Hash state;        // the same for a copy that keeps modification times
    Hash times;        // a copy has others
    Words files;       // the plain files, by their paths below the folder
    bool is_cut_short; // there were too many. Those nearest to the top are in
} FolderPrint;

// `status` is the folder's own. The result is valid until the next call.
const FolderPrint *folder_print_take(const char *path, const struct stat *status);
// Keeps a file or folder that gpulit writes out of every summary, in this process and in those that
// it forks later. It need not exist yet. NULL is ignored.
void folder_print_leave_out(const char *path);
bool folder_print_is_left_out(const char *real_path);
