#include "compile/signature.h"

// A parameter is spelt as size * SIZE_UNIT, plus POINTER, plus 1 + its place in `types`.
enum { POINTER = 1000, SIZE_UNIT = 10000 };

static const struct {
    const char *theirs, *ours;
} types[] = {
    {"char", "char"},
    {"signed char", "char"},
    {"bool", "uchar"},
    {"unsigned char", "uchar"},
    {"short", "short"},
    {"unsigned short", "ushort"},
    {"int", "int"},
    {"unsigned", "uint"},
    {"long", "long"},
    {"unsigned long", "ulong"},
    {"long long", "long"},
    {"unsigned long long", "ulong"},
    {"float", "float"},
    {"double", "double"},
    {"struct __half", "half"},
    {"struct __nv_bfloat16", "bfloat16"},
    {"struct __half2", "half2"},
    {"char2", "char2"},
    {"char4", "char4"},
    {"uchar2", "uchar2"},
    {"uchar4", "uchar4"},
    {"short2", "short2"},
    {"short4", "short4"},
    {"ushort2", "ushort2"},
    {"ushort4", "ushort4"},
    {"int2", "int2"},
    {"int4", "int4"},
    {"uint2", "uint2"},
    {"uint4", "uint4"},
    {"long2", "long2"},
    {"ulong2", "ulong2"},
    {"longlong2", "long2"},
    {"ulonglong2", "ulong2"},
    {"float2", "float2"},
    {"float4", "float4"},
    {"double2", "double2"},
    {"char3", "char3"},
    {"uchar3", "uchar3"},
    {"short3", "short3"},
    {"ushort3", "ushort3"},
    {"int3", "int3"},
    {"uint3", "uint3"},
    {"float3", "float3"},
    {"double3", "double3"},
};

// Every name has a prefix, since the user's macros are still in force.
void cuda_signature_add_templates(Buf *source) {
    buf_printf(
        source,
        "\n\n#line 1 \"<gpulit>\"\n"
        "template <int gpulit_n> struct gpulit_is { static const int gpulit_code = gpulit_n; };\n"
        "template <class gpulit_t> struct gpulit_type : gpulit_is<0> {};\n"
        "template <class gpulit_t> struct gpulit_type<const gpulit_t> : gpulit_type<gpulit_t> {};\n"
        "template <class gpulit_t> struct gpulit_param : gpulit_type<gpulit_t> {};\n"
        "template <class gpulit_t> struct gpulit_param<gpulit_t *>\n"
        "    : gpulit_is<%d + gpulit_type<gpulit_t>::gpulit_code> {};\n"
        "template <long long...> struct gpulit_list {};\n"
        "template <class... gpulit_t> __device__\n"
        "gpulit_list<(sizeof(gpulit_t) * %dLL + gpulit_param<gpulit_t>::gpulit_code)...>\n"
        "gpulit_params(void (*)(gpulit_t...));\n"
        "template <class> __global__ void gpulit_signature() {}\n",
        POINTER, SIZE_UNIT);
    for (size_t i = 0; i < COUNT_OF(types); i++)
        buf_printf(source, "template <> struct gpulit_type<%s> : gpulit_is<%zu> {};\n",
                   types[i].theirs, i + 1);
}

const char *cuda_signature_expression(Arena *arena, const char *kernel) {
    return str_printf(arena, "gpulit_signature<decltype(gpulit_params(%s))>", kernel);
}

// The Itanium ABI writes a `long long` template argument as Lx, its digits, and E.
void cuda_signature_read(Arena *arena, const char *lowered, ProgramKernel *kernel) {
    for (const char *at = lowered; (at = strstr(at, "Lx"));) {
        char *end;
        size_t number = strtoull(at + 2, &end, 10), code = number % POINTER;
        Type *param =
            type_named(arena, code && code <= COUNT_OF(types) ? types[code - 1].ours : NULL);
        if (number % SIZE_UNIT >= POINTER)
            param = type_new(arena, (Type){TYPE_POINTER, .element = param});
        param->size = number / SIZE_UNIT;
        VEC_PUSH(arena, &kernel->params, param);
        at = end;
    }
    kernel->params_known = true;
}
