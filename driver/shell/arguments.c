#include "shell/arguments.h"

#include "base/bounds.h"
#include "base/path.h"
#include "os/file.h"
#include "os/witness.h"
#include "shell/listeners.h"

#include <errno.h>
#include <glob.h>

// `.*` matches `.` and `..` in glob(3) and not in lit, and `rm -r` must never be handed those.
static bool is_dot_match(const char *path, const char *pattern) {
    Words dots = WORDS(".", "..");
    return words_has(dots, path_base(path)) && !words_has(dots, path_base(pattern));
}

// The paths are absolute, as lit gives them.
static void add_matches(Arena *arena, const char *cwd, const char *pattern, Words *matches) {
    Buf folder = {0};
    for (; *cwd; cwd++)
        buf_printf(&folder, "%s%c", strchr("*?[\\", *cwd) ? "\\" : "", *cwd);
    glob_t found = {0};
    glob(path_join(arena, buf_finish(&folder, arena).ptr, pattern), GLOB_NOSORT, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        if (!is_dot_match(found.gl_pathv[i], pattern))
            VEC_PUSH(arena, matches, str_dup(arena, str_of(found.gl_pathv[i])));
    globfree(&found);
    words_sort(matches);
}

bool arguments_take_readfile(Str *rest, Str *before, Str *name) {
    const Str opening = STR("%{readfile:");
    size_t at = str_find(*rest, opening);
    Str after;
    if (at == STR_NONE || !str_cut(str_from(*rest, at + opening.len), '}', name, &after))
        return false;
    *before = str_slice(*rest, 0, at);
    *rest = after;
    return true;
}

static const char *with_files_read(Shell *shell, Arena *arena, const char *word, Buf *err) {
    Str rest = str_of(word);
    Buf text = {0};
    for (Str before, name, contents; arguments_take_readfile(&rest, &before, &name);) {
        const char *path = path_join(arena, shell->cwd, str_dup(arena, name));
        buf_add(&text, before);
        size_t room = text.len < MAX_COMMAND_BYTES ? MAX_COMMAND_BYTES - text.len : 0;
        shell_begin_wait(shell);
        bool is_read = file_read(arena, path, room, &contents, NULL);
        shell_end_wait(shell);
        if (!is_read) {
            shell_refuse(shell, err, "%%{readfile:} cannot read %s: %s", path,
                         errno == EFBIG ? "past the limit on substitution growth"
                                        : strerror(errno));
            buf_release(&text);
            return NULL;
        }
        buf_add(&text, contents);
    }
    if (rest.ptr == word)
        return word;
    buf_add(&text, rest);
    return buf_finish(&text, arena).ptr;
}

bool arguments_add(Shell *shell, Arena *arena, const Word *word, Words *argv, Buf *err) {
    Words matches = {0};
    if (word->pattern && !word->nodes.count) {
        witness_path(path_folder(arena, path_join(arena, shell->cwd, word->text)), CONTACT_LIST);
        add_matches(arena, shell->cwd, word->pattern, &matches);
    }
    VEC_APPEND(arena, argv, &matches);
    if (matches.count)
        return true;
    const char *text = word->nodes.count ? listeners_fill_word(shell, arena, word).ptr : word->text;
    text = shell->stopped ? NULL : with_files_read(shell, arena, text, err);
    if (text)
        VEC_PUSH(arena, argv, text);
    return text != NULL;
}
