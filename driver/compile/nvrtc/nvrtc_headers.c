#include "compile/nvrtc/nvrtc_headers.h"

#include "base/path.h"
#include "os/file.h"

// The toolkit's own <cuda/std/cstdint> has these too, but takes many times as long to compile.
static const char integer_types[] =
    "#pragma once\n"
    "typedef signed char int8_t; typedef unsigned char uint8_t;\n"
    "typedef short int16_t; typedef unsigned short uint16_t;\n"
    "typedef int int32_t; typedef unsigned uint32_t;\n"
    "typedef long long int64_t; typedef unsigned long long uint64_t;\n"
    "typedef int64_t intptr_t; typedef uint64_t uintptr_t;\n";
static const char integer_types_in_std[] =
    "#pragma once\n#include <stdint.h>\n"
    "namespace std { using ::int8_t; using ::uint8_t; using ::int16_t; using ::uint16_t;\n"
    "using ::int32_t; using ::uint32_t; using ::int64_t; using ::uint64_t;\n"
    "using ::intptr_t; using ::uintptr_t; using ::size_t; }\n";
static const char maths_constants[] =
    "#ifndef INFINITY\n#define INFINITY __int_as_float(0x7f800000)\n#endif\n"
    "#ifndef NAN\n#define NAN __int_as_float(0x7fc00000)\n#endif\n"
    "#ifndef M_PI\n#define M_PI 3.14159265358979323846\n#endif\n";
static const char maths_in_std[] =
    "#include <math.h>\nnamespace std {\n"
    "using ::abs; using ::acos; using ::acosh; using ::asin; using ::asinh;\n"
    "using ::atan; using ::atan2; using ::atanh; using ::cbrt; using ::ceil;\n"
    "using ::copysign; using ::cos; using ::cosh; using ::erf; using ::erfc;\n"
    "using ::exp; using ::exp2; using ::expm1; using ::fabs; using ::fdim;\n"
    "using ::floor; using ::fma; using ::fmax; using ::fmin; using ::fmod;\n"
    "using ::frexp; using ::hypot; using ::isfinite; using ::isinf; using ::isnan;\n"
    "using ::ldexp; using ::lgamma; using ::log; using ::log10; using ::log1p;\n"
    "using ::log2; using ::modf; using ::nextafter; using ::pow; using ::remainder;\n"
    "using ::rint; using ::round; using ::signbit; using ::sin; using ::sinh;\n"
    "using ::sqrt; using ::tan; using ::tanh; using ::tgamma; using ::trunc;\n"
    "}\n";
static const char real_limits[] = "#ifndef FLT_MAX\n"
                                  "#define FLT_MIN 1.17549435e-38f\n"
                                  "#define FLT_MAX 3.40282347e+38f\n"
                                  "#define FLT_EPSILON 1.19209290e-07f\n"
                                  "#define FLT_MANT_DIG 24\n"
                                  "#define DBL_MIN 2.2250738585072014e-308\n"
                                  "#define DBL_MAX 1.7976931348623157e+308\n"
                                  "#define DBL_EPSILON 2.2204460492503131e-16\n"
                                  "#define DBL_MANT_DIG 53\n"
                                  "#endif\n";
static const char sizes[] = "namespace std { using ::size_t; using ::ptrdiff_t; }\n";

// An empty header is one whose device functions are built in.
static const struct {
    const char *name, *text;
} c_library[] = {
    {"stdint.h", integer_types},
    {"cstdint", integer_types_in_std},
    {"math.h", maths_constants},
    {"cmath", maths_in_std},
    {"limits.h", "#include <cuda/std/climits>\n"},
    {"climits", "#include <cuda/std/climits>\n"},
    {"float.h", real_limits},
    {"cfloat", real_limits},
    {"stddef.h", ""},
    {"cstddef", sizes},
    {"stdio.h", ""},
    {"cstdio", ""},
    {"assert.h", ""},
    {"cassert", ""},
    {"stdlib.h", ""},
    {"cstdlib", ""},
    {"string.h", ""},
    {"cstring", ""},
    {"stdbool.h", ""},
};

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

// The toolkit's templates have parameters such as T and N, which are also what a FOR is called.
// Its headers include one another, so only the outermost wrapper acts.
static const char *without_macros(Arena *arena, const char *path, const KernelBuild *build) {
    Buf text = {0};
    buf_printf(&text, "#ifdef gpulit_in_toolkit\n#include \"%s\"\n#else\n", path);
    VEC_EACH (macro, &build->macros)
        buf_printf(&text, "#undef %s\n", macro->name);
    buf_printf(&text, "#define gpulit_in_toolkit\n#include \"%s\"\n#undef gpulit_in_toolkit\n",
               path);
    task_define_macros(&text, build);
    buf_puts(&text, "#endif\n");
    return buf_finish(&text, arena).ptr;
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
    if (!header || str_without_bom(header->text).len == header->text.len)
        return;
    const char *path = file_real_path(arena, header->path);
    if (path && !words_has(headers->names, path))
        add(arena, headers, path, str_dup(arena, str_without_bom(header->text)));
    if (path && !words_has(headers->names, name))
        add(arena, headers, name, str_printf(arena, "#include <%s>\n", path));
}

CudaHeaders cuda_headers_make(Arena *arena, const KernelBuild *build, const Includes *includes,
                              Words toolkit_folders) {
    CudaHeaders headers = {0};
    for (size_t i = 0; i < COUNT_OF(c_library); i++)
        if (!is_users(includes, c_library[i].name))
            add(arena, &headers, c_library[i].name, c_library[i].text);
    VEC_EACH (each, &includes->names) {
        const char *name = each->name;
        const char *path = build->macros.count ? find_in(arena, toolkit_folders, name) : NULL;
        if (path && *name != '/' && !words_has(headers.names, name) && !is_users(includes, name))
            add(arena, &headers, name, without_macros(arena, path, build));
        if (each->is_users)
            add_without_mark(arena, &headers, includes, name);
    }
    return headers;
}
