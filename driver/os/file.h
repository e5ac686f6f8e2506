// Whole files and folders. With a NULL Diag a failure is silent, and errno has the cause.
#pragma once

#include "base/diag.h"
#include "base/words.h"

// Reads up to `limit` bytes (see base/bounds.h); a larger file is refused. NUL-terminated.
bool file_read(Arena *arena, const char *path, size_t limit, Str *text, Diag *diag);
// The same from a descriptor; `name` is for messages.
bool file_read_fd(Arena *arena, int fd, const char *name, size_t limit, Str *text, Diag *diag);
// file_read for what people write, such as a test or a lit.yml: it drops a UTF-8 byte-order mark,
// and refuses UTF-16 (errno is EILSEQ). Data and programs' output are read as bytes.
bool file_read_text(Arena *arena, const char *path, size_t limit, Str *text, Diag *diag);
// The same for bytes that are already read, as from a descriptor; `name` is for messages.
bool file_as_text(const char *name, Str *text, Diag *diag);
// Replaces the file by rename, so that readers see all of it or none. Makes its folder.
// What is not a plain file (a link, a pipe, /dev/stdout) is written through instead.
bool file_publish(const char *path, Str bytes, Diag *diag);
// Writes every byte, going on after signals. After an interrupt it gives up on a stalled reader.
bool file_write_fd(int fd, Str bytes);
// Closes a descriptor unless it is -1, and sets it to -1.
void file_close(int *fd);

// file_publish in pieces. The first failure is kept, and draft_publish reports it.
typedef struct Draft {
    const char *path, *hidden;
    int fd, error;
} Draft;
Draft draft_open(Arena *arena, const char *path);
void draft_add(Draft *draft, Str bytes);
bool draft_publish(Draft *draft, Diag *diag);

bool file_exists(const char *path);
bool file_is_folder(const char *path);
// The clean absolute form, with links left as they are.
const char *file_absolute(Arena *arena, const char *path);
// With links resolved, or NULL.
const char *file_real_path(Arena *arena, const char *path);
// With links resolved in as much of the path as exists.
const char *file_real_so_far(Arena *arena, const char *path);

// Makes the folder and its parents.
bool folder_make(const char *path, Diag *diag);
// The sorted names in a folder, without `.` and `..`.
bool folder_list(Arena *arena, const char *path, Words *names, Diag *diag);
// Removes a file or a whole tree, following no link. A missing one is fine.
bool folder_remove(const char *path, Diag *diag);
