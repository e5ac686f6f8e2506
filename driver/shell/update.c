#include "shell/update.h"

#include "base/bounds.h"
#include "base/path.h"
#include "launch/directives/lines.h"
#include "match/diff.h"
#include "model/test_files.h"
#include "os/file.h"
#include "script/directives.h"
#include "shell/own_builtins.h"

#include <ctype.h>
#include <errno.h>
#include <sys/stat.h>

typedef struct Side {
    const char *path;
    const SplitPart *part; // or NULL
} Side;

void update_note_part(Shell *shell, SplitPart part) {
    Arena *arena = shell->arena;
    if (!shell->job->update_tests)
        return;
    part.path = file_real_path(arena, part.path);
    part.whole = file_real_path(arena, part.whole);
    part.name = str_copy(arena, part.name);
    if (part.path && part.whole)
        VEC_PUSH(arena, &shell->parts, part);
}

void update_note_stage(Shell *shell, const Stage *stage) {
    if (shell->job->update_tests && stage->status && !stage->negations.count && stage->builtin &&
        strcmp(stage->builtin->name, "diff") == 0)
        shell->failed_diff = words_copy(shell->arena, words_from(stage->argv, 1));
}

static Side side_of(Shell *shell, const char *name) {
    Side side = {file_absolute(shell->arena, path_join(shell->arena, shell->cwd, name))};
    Str real = str_of(file_real_path(shell->arena, side.path));
    VEC_EACH (part, &shell->parts)
        if (str_is(real, part->path))
            side.part = part;
    return side;
}

// Such as a folder, /dev/null or /dev/stdin. An expected file may be missing, and is then made.
static bool is_special(const char *path) {
    struct stat status;
    return path_below(path, "/dev/fd") || strcmp(path, "/dev/stdin") == 0 ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

static int count_temp_marks(const char *path) {
    int count = 0;
    for (; (path = strstr(path, ".tmp")); path++)
        count++;
    return count;
}

// Positive if the first is the expected file, negative if the second is, and 0 if it cannot tell.
// The clues are lit's. Occurrences of `.tmp` are counted, since the checkout's own path may have
// one.
static int weigh(Side first, Side second) {
    int by_part = (first.part != NULL) - (second.part != NULL);
    int by_suffix = str_ends(str_of(first.path), STR(".expected")) -
                    str_ends(str_of(second.path), STR(".expected"));
    if (by_part || by_suffix)
        return by_part ? by_part : by_suffix;
    return count_temp_marks(second.path) - count_temp_marks(first.path);
}

static bool is_test(Shell *shell, const char *real) {
    return str_is(str_of(file_real_path(shell->arena, shell->loc.file)), real) ||
           test_files_has_suffix(shell->job->config, real);
}

// Whether the line has a label such as CHECK: or, under --check-prefix=SM-90, SM-90-NEXT:.
static bool has_check(Str text, Str line) {
    for (Str before; str_cut(line, ':', &before, &line);) {
        size_t start = before.len;
        while (start && (isalnum((unsigned char)before.ptr[start - 1]) ||
                         before.ptr[start - 1] == '_' || before.ptr[start - 1] == '-'))
            start--;
        for (size_t end = start + 1; end <= before.len; end++) {
            Str word = str_slice(before, start, end);
            if ((end == before.len || before.ptr[end] == '-') &&
                (str_is(word, "CHECK") || lines_is_check_prefix(text, word)))
                return true;
        }
    }
    return false;
}

// The lines that FileCheck or a launch script would obey.
static Str checking_lines(Arena *arena, Str text) {
    Buf found = {0};
    for (Str rest = text, line; str_next_line(&rest, &line);) {
        Str body = line;
        Keyword keyword;
        if (lines_start_directive(&body, &keyword) || has_check(text, line)) {
            buf_add(&found, line);
            buf_putc(&found, '\n');
        }
    }
    return buf_finish(&found, arena);
}

static bool has_same_directives(Shell *shell, Str one, Str other) {
    return script_same_directives(shell->job->config, one, other) &&
           str_eq(checking_lines(shell->arena, one), checking_lines(shell->arena, other));
}

// The three replace functions return why they failed, or NULL.

static const char *replace_file(Shell *shell, const char *path, Str bytes) {
    Arena *arena = shell->arena;
    const char *real = file_real_path(arena, path);
    Str old;
    if (real && is_test(shell, real) && file_read(arena, real, MAX_SOURCE_BYTES, &old, NULL) &&
        !has_same_directives(shell, old, bytes))
        return "it is a test, and the output would add, change or remove a directive in it";
    struct stat status;
    Draft draft = draft_open(arena, real ? real : path);
    draft_add(&draft, bytes);
    if (!draft.error && stat(path, &status) == 0 && fchmod(draft.fd, status.st_mode) != 0)
        draft.error = errno;
    return draft_publish(&draft, NULL) ? NULL : strerror(errno);
}

static const char *replace_part(Shell *shell, const SplitPart *part, Str output) {
    Arena *arena = shell->arena;
    Str whole, text, old;
    if (!file_read(arena, part->whole, MAX_SOURCE_BYTES, &whole, NULL))
        return strerror(errno);
    text = whole;
    if (!file_as_text(part->whole, &text, NULL) || !split_file_find(text, part->name, &old))
        return "the part is no longer there";
    for (int i = 0; i < part->leading_lines; i++)
        if (!str_skip(&output, STR("\n")) && !str_skip(&output, STR("\r\n")))
            return "the output lacks the empty lines of --leading-lines";
    Buf joined = {0};
    buf_add(&joined, str_slice(whole, 0, (size_t)(old.ptr - whole.ptr)));
    buf_end_line(&joined);
    buf_add(&joined, output);
    buf_add(&joined, str_from(whole, (size_t)(old.ptr - whole.ptr) + old.len));
    Str updated = buf_finish(&joined, arena), read_back;
    if (!split_file_find(str_from(updated, whole.len - text.len), part->name, &read_back) ||
        !str_eq(read_back, output))
        return "a part cannot hold the output, which has a separator or no final newline";
    return replace_file(shell, part->whole, updated);
}

static const char *replace(Shell *shell, Side expected, const char *output) {
    Arena *arena = shell->arena;
    Str bytes;
    if (!file_read(arena, output, MAX_DATA_BYTES, &bytes, NULL))
        return str_printf(arena, "%s: %s", output, strerror(errno));
    return expected.part ? replace_part(shell, expected.part, bytes)
                         : replace_file(shell, expected.path, bytes);
}

static void warn(Shell *shell, const char *what) {
    VEC_PUSH(shell->arena, &shell->result.warnings,
             str_printf(shell->arena, "%s:%d: warning: --update-tests %s", shell->loc.file,
                        shell->loc.line, what));
}

void update_expected(Shell *shell) {
    Arena *arena = shell->arena;
    Words names = shell->failed_diff.count ? diff_files(arena, shell->failed_diff) : (Words){0};
    if (!names.count)
        return;
    Side first = side_of(shell, names.items[0]), second = side_of(shell, names.items[1]);
    if (is_special(first.path) || is_special(second.path))
        return;
    int lead = weigh(first, second);
    if (!lead) {
        warn(shell, str_printf(arena,
                               "cannot tell which of %s and %s is expected; end its name with "
                               ".expected",
                               names.items[0], names.items[1]));
        return;
    }
    Side expected = lead > 0 ? first : second;
    const char *target = expected.part ? expected.part->whole : expected.path;
    const char *trouble = replace(shell, expected, lead > 0 ? second.path : first.path);
    if (trouble)
        warn(shell, str_printf(arena, "cannot update %s: %s", target, trouble));
    else
        VEC_PUSH(arena, &shell->result.updated, target);
}
