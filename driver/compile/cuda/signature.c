#include "compile/cuda/signature.h"

#include "compile/cuda/log.h"
#include "compile/cuda/spelling.h"

// A parameter is spelt as size * SIZE_UNIT, plus POINTER if it is one, plus a code for its type or
// for what it points to: STRUCT, 1 + a place in `types`, or 0.
enum { STRUCT = 999, POINTER = 1000, SIZE_UNIT = 10000 };

// `theirs` is the name as spelling_normal gives it.
static const struct {
    const char *theirs, *ours;
    bool is_struct; // a struct from a header that the source may not have included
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
    {"char16_t", "ushort"},
    {"char32_t", "uint"},
    {"wchar_t", "int"},
    {"__half", "half", true},
    {"__nv_bfloat16", "bfloat16", true},
    {"__half2", "half2", true},
    {"char2", "char2", true},
    {"char4", "char4", true},
    {"uchar2", "uchar2", true},
    {"uchar4", "uchar4", true},
    {"short2", "short2", true},
    {"short4", "short4", true},
    {"ushort2", "ushort2", true},
    {"ushort4", "ushort4", true},
    {"int2", "int2", true},
    {"int4", "int4", true},
    {"uint2", "uint2", true},
    {"uint4", "uint4", true},
    {"long2", "long2", true},
    {"ulong2", "ulong2", true},
    {"longlong2", "long2", true},
    {"ulonglong2", "ulong2", true},
    {"float2", "float2", true},
    {"float4", "float4", true},
    {"double2", "double2", true},
    {"char3", "char3", true},
    {"uchar3", "uchar3", true},
    {"short3", "short3", true},
    {"ushort3", "ushort3", true},
    {"int3", "int3", true},
    {"uint3", "uint3", true},
    {"float3", "float3", true},
    {"double3", "double3", true},
    {"__nv_fp8_e4m3", "fp8_e4m3", true},
    {"__nv_fp8_e5m2", "fp8_e5m2", true},
};

// Every name has a prefix, since the user's macros are still in force. A static member in place of
// the enum would become a variable of the program, and make it ten times slower to load.
static const char templates[] =
    "template <long long gpulit_n> struct gpulit_is {\n"
    "    enum : long long { gpulit_code = gpulit_n };\n"
    "};\n"
    "template <class gpulit_t, bool = __is_enum(gpulit_t)> struct gpulit_type\n"
    "    : gpulit_is<(__is_class(gpulit_t) || __is_union(gpulit_t)) * gpulit_struct> {};\n"
    "template <class gpulit_t> struct gpulit_type<gpulit_t, true>\n"
    "    : gpulit_type<__underlying_type(gpulit_t)> {};\n"
    "template <class gpulit_t> struct gpulit_pointee : gpulit_is<0> {};\n"
    "template <class gpulit_t> struct gpulit_pointee<const volatile gpulit_t>\n"
    "    : gpulit_type<gpulit_t> {};\n"
    "template <class gpulit_t> struct gpulit_address\n"
    "    : gpulit_is<sizeof(void *) * gpulit_unit + gpulit_pointer +\n"
    "                gpulit_pointee<const volatile gpulit_t>::gpulit_code> {};\n"
    "template <class gpulit_t> struct gpulit_param\n"
    "    : gpulit_is<sizeof(gpulit_t) * gpulit_unit + gpulit_type<gpulit_t>::gpulit_code> {};\n"
    "template <class gpulit_t> struct gpulit_param<gpulit_t *> : gpulit_address<gpulit_t> {};\n"
    "template <class gpulit_t> struct gpulit_param<gpulit_t &> : gpulit_address<gpulit_t> {};\n"
    "template <long long...> struct gpulit_list {};\n"
    "template <class... gpulit_t> __device__\n"
    "gpulit_list<gpulit_param<gpulit_t>::gpulit_code...> gpulit_params(void (*)(gpulit_t...));\n"
    "template <class> __global__ void gpulit_signature() {}\n";

void cuda_signature_add_templates(Buf *source) {
    buf_printf(source,
               "\n\n#line 1 \"" CUDA_LOG_OURS "\"\n"
               "enum { gpulit_struct = %d, gpulit_pointer = %d, gpulit_unit = %d };\n%s",
               STRUCT, POINTER, SIZE_UNIT, templates);
    for (size_t i = 0; i < COUNT_OF(types); i++)
        buf_printf(source, "template <> struct gpulit_type<%s%s, false> : gpulit_is<%zu> {};\n",
                   types[i].is_struct ? "struct " : "", types[i].theirs, i + 1);
}

const char *cuda_signature_expression(Arena *arena, const char *kernel) {
    return str_printf(arena, "gpulit_signature<decltype(gpulit_params(%s))>", kernel);
}

static Type *type_of_code(Arena *arena, size_t code) {
    if (code == STRUCT)
        return type_new(arena, (Type){TYPE_STRUCT});
    return type_named(arena, code && code <= COUNT_OF(types) ? types[code - 1].ours : NULL);
}

// The Itanium ABI writes a `long long` template argument as Lx, its digits, and E.
Types cuda_signature_types(Arena *arena, const char *symbol) {
    Types params = {0};
    for (const char *at = symbol; (at = strstr(at, "Lx"));) {
        char *end;
        size_t number = strtoull(at + 2, &end, 10);
        Type *param = type_of_code(arena, number % POINTER);
        if (number % SIZE_UNIT >= POINTER)
            param = type_new(arena, (Type){TYPE_POINTER, .element = param});
        param->size = number / SIZE_UNIT;
        VEC_PUSH(arena, &params, param);
        at = end;
    }
    return params;
}

// A name that is not in the table may be that of a struct or of an enum, so what is `known` stands.
static Type *refine_value(Arena *arena, const Type *known, Str spelt) {
    size_t code = COUNT_OF(types);
    while (code && !str_is(spelt, types[code - 1].theirs))
        code--;
    Type *type = type_of_code(arena, code);
    if (code && (!known || !known->size || known->size == type_size(type, &(Layout){0})))
        return type;
    type = known ? type_new(arena, *known) : type;
    // A name such as `typename Traits<T>::Params` would say nothing of the type.
    if (type->kind == TYPE_STRUCT && !str_has(spelt, STR(">::")))
        type->name = str_dup(arena, spelt);
    return type;
}

static const Type *refine(Arena *arena, const Type *known, const char *param) {
    Str spelt = str_of(spelling_normal(arena, param, false));
    Type *type;
    if ((str_ends(spelt, STR("*")) || str_ends(spelt, STR("&"))) &&
        known->size == sizeof(uint64_t)) {
        Str pointee = str_slice(spelt, 0, spelt.len - 1);
        type = type_new(
            arena, (Type){TYPE_POINTER, .element = refine_value(arena, known->element, pointee)});
    } else {
        type = refine_value(arena, known, spelt);
    }
    type->size = known->size;
    return type;
}

void cuda_signature_refine(Arena *arena, ProgramKernel *kernel) {
    Spelling spelling = spelling_of_symbol(arena, kernel->symbol);
    if (!spelling.has_params || spelling.params.count != kernel->params.count)
        return;
    Types refined = {0};
    for (size_t i = 0; i < kernel->params.count; i++)
        VEC_PUSH(arena, &refined, refine(arena, kernel->params.items[i], spelling.params.items[i]));
    kernel->params = refined;
}
