#include "match/tool.h"

#include "base/path.h"
#include "os/file.h"

const char *tool_path(Arena *arena, const ToolCall *call, const char *name) {
    return call->cwd ? path_join(arena, call->cwd, name) : name;
}

bool tool_read_file(Arena *arena, const ToolCall *call, const char *name, size_t limit, Str *text,
                    Buf *complaints) {
    Diag diag = {0};
    bool ok = strcmp(name, "-") == 0
                  ? call->read_input(call->context, arena, text) ||
                        diag_error(&diag, (Loc){"<stdin>", 0}, "cannot read it")
                  : file_read(arena, tool_path(arena, call, name), limit, text, &diag);
    if (complaints)
        buf_add(complaints, buf_str(&diag.text));
    diag_release(&diag);
    return ok;
}

bool tool_as_text(const char *name, Str *text, Buf *complaints) {
    Diag diag = {0};
    bool ok = file_as_text(name, text, &diag);
    buf_add(complaints, buf_str(&diag.text));
    diag_release(&diag);
    return ok;
}
