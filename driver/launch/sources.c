#include "launch/sources.h"

#include "base/path.h"
#include "os/file.h"

// A library that builds its kernels at run time may keep each file as one raw string of C++, so
// that it can be included. Those two lines become empty.
static Str without_raw_quotes(Arena *arena, Str text) {
    Str opening = {0}, closing = {0};
    for (Str rest = text, line; str_next_line(&rest, &line);) {
        line = str_trim(line);
        if (!opening.len && str_is(line, "R\"("))
            opening = line;
        else if (opening.len && !closing.len && str_is(line, ")\""))
            closing = line;
        else if (line.len && !str_starts(line, STR("//")) && (!opening.len || closing.len))
            return text;
    }
    if (!closing.len)
        return text;
    char *bare = str_dup(arena, text);
    memset(bare + (opening.ptr - text.ptr), ' ', opening.len);
    memset(bare + (closing.ptr - text.ptr), ' ', closing.len);
    return (Str){bare, text.len};
}

static bool read_one(Arena *arena, LaunchScript *script, Clause written, const char *name,
                     Diag *diag) {
    Diag cause = {0};
    script->source_path = path_join(arena, path_folder(arena, script->path), name);
    if (file_read_text(arena, script->source_path, MAX_SOURCE_BYTES, &script->source, &cause) &&
        script->source.len) {
        script->source = without_raw_quotes(arena, script->source);
        return true;
    }
    diag_report_error(diag, written.loc, "cannot use SOURCE: \"%s\"", written.text.ptr);
    if (cause.errors)
        diag_hint(diag, "%.*s", STR_ARG(str_trim(buf_str(&cause.text))));
    else
        diag_hint(diag, "%s is empty", script->source_path);
    diag_release(&cause);
    return false;
}

static void add_part(Arena *arena, const LaunchScript *script, size_t offset, SourceParts *parts) {
    VEC_PUSH(arena, parts,
             (SourcePart){script->source_path, script->source, offset, script->source.len});
}

// So that a compiler's messages name the file and the line.
static void append(Arena *arena, Buf *joined, const LaunchScript *script, SourceParts *parts) {
    Str path = str_replace(arena, str_of(script->source_path), STR("\\"), STR("\\\\"));
    buf_printf(joined, "#line 1 \"%s\"\n", str_replace(arena, path, STR("\""), STR("\\\"")).ptr);
    add_part(arena, script, joined->len, parts);
    buf_add(joined, script->source);
    buf_puts(joined, "\n\n");
}

bool sources_read(Arena *arena, LaunchScript *script, const char *last, SourceParts *parts,
                  Diag *diag) {
    Buf joined = {0};
    bool read = true;
    for (size_t i = 0; read && i < script->earlier_sources.count; i++) {
        Clause written = script->earlier_sources.items[i];
        read = read_one(arena, script, written, script_file_name(script, written.text.ptr), diag);
        append(arena, &joined, script, parts);
    }
    read = read && read_one(arena, script, script->source_name,
                            last ? last : script->source_name.text.ptr, diag);
    if (read && joined.len) {
        append(arena, &joined, script, parts);
        script->source = buf_finish(&joined, arena);
    } else if (read) {
        add_part(arena, script, 0, parts);
    }
    buf_release(&joined);
    return read;
}
