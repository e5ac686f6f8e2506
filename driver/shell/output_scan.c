#include "shell/output_scan.h"

#include "compile/complaints.h"
#include "os/file.h"

#include <fcntl.h>
#include <unistd.h>

enum { KEPT_BYTES = 8192, LONGEST_REASON = 300, READ_BYTES = 65536, STATUS_NOT_FOUND = 127 };

// The trace has a note for each RUN line, and starts each command with one `+` for each level.
static bool is_trace(Str line) {
    bool traced = false;
    while (str_skip(&line, STR("+")))
        traced = true;
    return (traced && str_starts(line, STR(" "))) || str_has(line, STR(LINE_NOTE));
}

static size_t find_any(Str text, Words markers, Str *found) {
    VEC_EACH (marker, &markers) {
        *found = str_of(*marker);
        size_t at = found->len ? str_find(text, *found) : STR_NONE;
        if (at != STR_NONE)
            return at;
    }
    return STR_NONE;
}

// The offset of a marker, or STR_NONE. With a trace, only complete lines are searched, since a
// partial one cannot be told from the trace.
static size_t find_marker(const OutputScan *scan, Words markers, Str *found) {
    Str text = buf_str(&scan->recent), rest = text;
    size_t at = find_any(text, markers, found);
    if (!scan->has_trace || at == STR_NONE)
        return at;
    for (Str line; str_cut(rest, '\n', &line, &rest);)
        if (!is_trace(line) && (at = find_any(line, markers, found)) != STR_NONE)
            return (size_t)(line.ptr - text.ptr) + at;
    return STR_NONE;
}

static void keep_end(OutputScan *scan) {
    Buf *recent = &scan->recent;
    if (recent->len <= KEPT_BYTES)
        return;
    Str kept = str_from(buf_str(recent), recent->len - KEPT_BYTES), cut, whole;
    // Drop the partial first line: the tail of a trace line would look like a program's output.
    if (scan->has_trace && str_cut(kept, '\n', &cut, &whole))
        kept = whole;
    memmove(recent->ptr, kept.ptr, kept.len);
    buf_set_len(recent, kept.len);
}

void output_scan_add(OutputScan *scan, Words markers, Str bytes) {
    Buf *recent = &scan->recent;
    if (scan->found) {
        // The marker's line may end in a later piece.
        if (!str_ends(buf_str(recent), STR("\n")) && recent->len < (size_t)4 * KEPT_BYTES)
            buf_add(recent, str_slice(bytes, 0, LONGEST_REASON));
        return;
    }
    bool only_end = !markers.count && bytes.len > KEPT_BYTES;
    buf_add(recent, only_end ? str_from(bytes, bytes.len - KEPT_BYTES) : bytes);
    Str marker;
    scan->found = find_marker(scan, markers, &marker) != STR_NONE;
    if (!scan->found)
        keep_end(scan);
}

void output_scan_file(OutputScan *scan, Words markers, const char *path, off_t from) {
    // The program may have put something else in the file's place.
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return;
    char bytes[READ_BYTES];
    off_t end = lseek(fd, 0, SEEK_END);
    if (!markers.count && end - from > KEPT_BYTES)
        from = end - KEPT_BYTES;
    for (ssize_t got = 0; from < end && (got = pread(fd, bytes, sizeof(bytes), from)) > 0;
         from += got)
        output_scan_add(scan, markers, (Str){bytes, (size_t)got});
    file_close(&fd);
}

static size_t line_start(Str text, size_t at) {
    size_t start = at;
    while (start && text.ptr[start - 1] != '\n' && at - start < LONGEST_REASON)
        start--;
    return start;
}

Str output_last_line(Str text) {
    text = str_trim_right(text);
    return str_trim(str_from(text, line_start(text, text.len)));
}

const char *output_scan_marker(Arena *arena, OutputScan *scan, Words markers) {
    if (scan->has_trace)
        output_scan_add(scan, markers, STR("\n"));
    if (!scan->found)
        return NULL;
    Str text = buf_str(&scan->recent), marker = {0}, line, rest;
    size_t at = find_marker(scan, markers, &marker), start = line_start(text, at);
    str_cut(str_slice(text, start, at + marker.len + LONGEST_REASON), '\n', &line, &rest);
    line = str_trim(line);
    Str before = output_last_line(str_slice(text, 0, start));
    if (str_eq(line, marker) && before.len && !(scan->has_trace && is_trace(before)))
        return str_printf(arena, "%.*s: %.*s", STR_ARG(line), STR_ARG(before));
    return str_dup(arena, line);
}

void output_scan_release(OutputScan *scan) {
    buf_release(&scan->recent);
}

Lack lack_of_program(Arena *arena, const char *name) {
    return (Lack){LACK_PROGRAM, str_printf(arena, "a program was not found: %s", name)};
}

// Shells, wrappers and the dynamic loader exit with 127 when a program cannot start. A test may
// exit with 127 too, so their message must also be there.
static const char *complaint_of_start(Arena *arena, Str output, int status) {
    Words signs = WORDS("not found", "No such file or directory",
                        "error while loading shared libraries", "symbol lookup error");
    for (Str line; status == STATUS_NOT_FOUND && str_next_line(&output, &line);)
        if (words_occur_in(signs, line))
            return str_printf(arena, "a program could not start: %.*s",
                              STR_ARG(str_slice(line, 0, LONGEST_REASON)));
    return NULL;
}

void lack_find(Arena *arena, Str output, int status, const char *arch, Lack *lack) {
    if (status <= 0)
        return;
    const Lack shown[] = {{LACK_HEADER, complaint_of_header(arena, output)},
                          {LACK_PROGRAM, complaint_of_start(arena, output, status)},
                          {LACK_TARGET, complaint_of_target(arena, output, arch)}};
    for (size_t i = 0; i < COUNT_OF(shown); i++)
        if (shown[i].what && shown[i].kind > lack->kind)
            *lack = shown[i];
}
