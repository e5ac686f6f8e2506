#include "compile/nvrtc/nvrtc_headers.h"

#include "base/bounds.h"
#include "base/embedded.h"
#include "base/path.h"
#include "compile/tokens.h"
#include "os/file.h"

static void add(Arena *arena, CudaHeaders *headers, const char *name, const char *text) {
    VEC_PUSH(arena, &headers->names, name);
    VEC_PUSH(arena, &headers->texts, text);
}

static bool is_users(const Includes *includes, const char *name) {
    VEC_EACH (each, &includes->names)
        if (each->is_users && strcmp(each->name, name) == 0)
            return true;
    return false;
}

static const char *find_in(Arena *arena, Words folders, const char *name) {
    VEC_EACH (folder, &folders) {
        const char *path = path_join(arena, *folder, name);
        if (file_exists(path))
            return path;
    }
    return NULL;
}

// The toolkit's templates have parameters such as T and N, which are common FOR names too. The
// toolkit also defines some of the C library's macros without checking whether they are defined,
// which gives warning 47. Its headers include one another, so only the outermost wrapper acts.
static const char *wrapper_of(Arena *arena, const char *path, const KernelBuild *build) {
    Buf text = {0};
    buf_printf(&text, "#ifdef gpulit_in_toolkit\n#include \"%s\"\n#else\n", path);
    VEC_EACH (macro, &build->macros)
        buf_printf(&text, "#undef %s\n", macro->name);
    buf_printf(&text,
               "#pragma nv_diagnostic push\n#pragma nv_diag_suppress 47\n"
               "#define gpulit_in_toolkit\n#include \"%s\"\n#undef gpulit_in_toolkit\n"
               "#pragma nv_diagnostic pop\n",
               path);
    task_define_macros(&text, build);
    buf_puts(&text, "#endif\n");
    return buf_finish(&text, arena).ptr;
}

// A macro that the user or the toolkit has defined already stays as it is.
static const char *with_guards(Arena *arena, Str header) {
    Buf text = {0};
    buf_puts(&text, "#pragma once\n");
    for (Str line; str_next_line(&header, &line);) {
        Str name = line;
        if (str_skip(&name, STR("#define ")))
            buf_printf(&text, "#ifndef %.*s\n%.*s\n#endif\n", (int)strcspn(name.ptr, "( \n"),
                       name.ptr, STR_ARG(line));
        else
            buf_printf(&text, "%.*s\n", STR_ARG(line));
    }
    return buf_finish(&text, arena).ptr;
}

// The files of config/nvrtc. A header of the user's with the same name takes the place of one.
static void add_c_library(Arena *arena, CudaHeaders *headers, const KernelBuild *build,
                          const Includes *includes) {
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        const char *name = path_below(file->path, "nvrtc");
        if (!name || is_users(includes, name))
            continue;
        const char *inner = str_printf(arena, "c-library/%s", name);
        add(arena, headers, inner, with_guards(arena, str_of(file->start)));
        add(arena, headers, name, wrapper_of(arena, inner, build));
    }
}

// The one header of the user's that the name can stand for, or NULL.
static const Header *only_header(Arena *arena, const Includes *includes, const char *name) {
    const Header *found = NULL;
    Str ending = str_of(*name == '/' ? name : str_printf(arena, "/%s", name));
    VEC_EACH (header, &includes->headers) {
        if (!str_ends(str_of(header->path), ending))
            continue;
        if (found && !str_eq(found->text, header->text))
            return NULL;
        found = header;
    }
    return found;
}

// NVRTC stumbles over a byte-order mark. The text goes under the file's real path, so that
// messages, #pragma once and its own includes work as they would from the file.
static void add_without_mark(Arena *arena, CudaHeaders *headers, const Includes *includes,
                             const char *name) {
    const Header *header = only_header(arena, includes, name);
    if (!header || !header->has_mark)
        return;
    const char *path = file_real_path(arena, header->path);
    if (path && !words_has(headers->names, path))
        add(arena, headers, path, str_dup(arena, header->text));
    if (path && !words_has(headers->names, name))
        add(arena, headers, name, str_printf(arena, "#include <%s>\n", path));
}

CudaHeaders cuda_headers_make(Arena *arena, const KernelBuild *build, const Includes *includes,
                              Words toolkit_folders) {
    CudaHeaders headers = {0};
    if (includes->names.count || includes->obstacle)
        add_c_library(arena, &headers, build, includes);
    VEC_EACH (each, &includes->names) {
        const char *name = each->name;
        const char *path = find_in(arena, toolkit_folders, name);
        if (path && *name != '/' && !words_has(headers.names, name) && !is_users(includes, name))
            add(arena, &headers, name, wrapper_of(arena, path, build));
        if (each->is_users)
            add_without_mark(arena, &headers, includes, name);
    }
    return headers;
}

typedef struct Leading {
    Arena *arena;
    const Includes *includes;
    const CudaHeaders *headers;
    Buf lines;
    int files_left;
    Words defined; // the FOR names, and the guards so far
} Leading;

// Whether the include guard that starts the text is surely not defined yet. Names that the compiler
// and the toolkit define start with an underscore, or do not have a guard's usual ending.
static bool enters_guard(Leading *leading, const Tokens *tokens) {
    enum { NAME_AFTER_IFNDEF = 2 };
    Str name = tokens->all.items[NAME_AFTER_IFNDEF].text;
    Words endings = WORDS("_H", "_H_", "_HPP", "_HPP_", "_CUH", "_CUH_", "_INCLUDED");
    bool is_usual = false;
    VEC_EACH (ending, &endings)
        is_usual |= str_ends(name, str_of(*ending));
    if (!is_usual || str_starts(name, STR("_")) || words_has_str(leading->defined, name))
        return false;
    VEC_PUSH(leading->arena, &leading->defined, str_dup(leading->arena, name));
    return true;
}

// False at the first line that does anything else.
static bool add_leading(Leading *leading, Str text) {
    Arena *arena = leading->arena;
    Tokens tokens = tokens_read(arena, text);
    if (tokens.is_unclear || !leading->files_left-- ||
        (tokens_guard(&tokens) && !enters_guard(leading, &tokens)))
        return false;
    for (size_t at = tokens_guard(&tokens); at < tokens.all.count;
         at = tokens_next_line(&tokens, at)) {
        Str directive = tokens_directive(&tokens, at), included = tokens_included(&tokens, at);
        if (str_is(directive, "endif") ||
            (str_is(directive, "pragma") && tokens_is(&tokens, at + 2, "once")))
            continue;
        if (!included.len)
            return false;
        const char *name = str_dup(arena, str_slice(included, 1, included.len - 1));
        if (is_users(leading->includes, name)) {
            const Header *header = only_header(arena, leading->includes, name);
            if (!header || !add_leading(leading, header->text))
                return false;
        } else if (words_has(leading->headers->names, name)) {
            buf_printf(&leading->lines, "#include <%s>\n", name);
        } else {
            return false;
        }
    }
    return true;
}

Str cuda_headers_leading(Arena *arena, const KernelBuild *build, const Includes *includes,
                         const CudaHeaders *headers) {
    Leading leading = {arena, includes, headers, .files_left = MAX_NESTING};
    VEC_EACH (macro, &build->macros)
        VEC_PUSH(arena, &leading.defined, macro->name);
    add_leading(&leading, build->source);
    return buf_finish(&leading.lines, arena);
}
