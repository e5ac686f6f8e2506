#include "mutate/read/dialect.h"

#include "base/path.h"

#include <ctype.h>

static const Dialect opencl_c = {
    // A trap would be a second way out of the kernel, which PoCL cannot join with barriers.
    .trap_on_cpu = "*(volatile __global int *)16 = 0;",
    .counter_type = "uint",
    .defined = "__OPENCL_VERSION__ __OPENCL_C_VERSION__",
};
static const Dialect nvidia_cpp = {
    .has_templates = true,
    .has_operators = true,
    .has_host_code = true,
    .trap = "__trap();",
    .counter_type = "unsigned",
    .defined = "__CUDACC__ __CUDA_ARCH__ __cplusplus",
};
static const Dialect amd_cpp = {
    .has_templates = true,
    .has_operators = true,
    .has_host_code = true,
    .trap = "__builtin_trap();",
    .counter_type = "unsigned",
    .defined = "__HIP__ __HIPCC__ __HIP_PLATFORM_AMD__ __HIP_DEVICE_COMPILE__ __cplusplus",
};
static const Dialect glsl = {.is_shader = true, .counter_type = "uint", .defined = "__VERSION__"};
static const Dialect hlsl = {.has_templates = true,
                             .has_operators = true,
                             .is_shader = true,
                             .counter_type = "uint",
                             .defined = ""};

static const struct {
    const Dialect *dialect;
    const char *suffixes;
    const char *sign; // of a source with another suffix
} dialects[] = {
    {&nvidia_cpp, ".cu .cuh", "__global__"},
    {&amd_cpp, ".hip", NULL},
    {&glsl, ".comp .glsl", "#version"},
    {&hlsl, ".hlsl .slang", "numthreads"},
    {&opencl_c, ".cl", "kernel"},
};

const Dialect *dialect_of(const char *path, Str source, const char **reason) {
    Str suffix = str_of(path_suffix(path));
    *reason = "it is a compiled program, and only source code is mutated";
    if (str_has(source, STR("\0")) || names_have(".cubin .fatbin .spv", suffix))
        return NULL;
    *reason = "it is assembly, and only OpenCL C, CUDA C++, GLSL, HLSL and Slang are mutated";
    if (names_have(".ptx .spvasm", suffix) || str_has(source, STR("OpEntryPoint")))
        return NULL;
    *reason = NULL;
    size_t count = sizeof dialects / sizeof *dialects;
    for (size_t at = 0; at < count; at++)
        if (names_have(dialects[at].suffixes, suffix))
            return dialects[at].dialect;
    for (size_t at = 0; at < count; at++)
        if (dialects[at].sign && str_has(source, str_of(dialects[at].sign)))
            return dialects[at].dialect;
    *reason = "it does not look like OpenCL C, CUDA C++, GLSL, HLSL or Slang";
    return NULL;
}

bool names_have(const char *names, Str word) {
    for (const char *name = names; word.len && (name = strchr(name, word.ptr[0])) && *name;
         name++) {
        if (name != names && name[-1] != ' ')
            continue;
        Str whole = {name, strcspn(name, " ")};
        bool is_prefix = whole.len > 1 && name[whole.len - 1] == '*';
        if (is_prefix ? str_starts(word, str_slice(whole, 0, whole.len - 1)) : str_eq(word, whole))
            return true;
    }
    return false;
}

static const char INTEGERS[] =
    "void bool _Bool char uchar short ushort int uint long ulong longlong ulonglong signed "
    "unsigned size_t ptrdiff_t intptr_t uintptr_t int8_t int16_t int32_t int64_t uint8_t uint16_t "
    "uint32_t uint64_t dword event_t sampler_t atomic_int atomic_uint atomic_long atomic_ulong";
static const char REALS[] = "half float double nv_half __half nv_bfloat16 __nv_bfloat16 float16_t "
                            "float32_t float64_t __nv_fp8* __nv_fp4* atomic_float "
                            "__half_raw __nv_bfloat16_raw";
static const char VECTOR_STEMS[] = "vec ivec uvec bvec dvec mat dmat f16vec f32vec i8vec u8vec "
                                   "i16vec u16vec i32vec u32vec i64vec u64vec dim";

BaseType dialect_base_type(Str word) {
    if (names_have(INTEGERS, word))
        return BASE_INTEGER;
    if (names_have(REALS, word))
        return BASE_REAL;
    static const char *const sizes[] = {"2x2", "2x3", "2x4", "3x2", "3x3", "3x4", "4x2",
                                        "4x3", "4x4", "16",  "8",   "4",   "3",   "2"};
    if (!word.len || !isdigit((unsigned char)word.ptr[word.len - 1]))
        return BASE_UNKNOWN;
    for (size_t at = 0; at < sizeof sizes / sizeof *sizes; at++) {
        if (!str_ends(word, str_of(sizes[at])))
            continue;
        Str stem = str_slice(word, 0, word.len - strlen(sizes[at]));
        if (names_have(INTEGERS, stem) || names_have(REALS, stem) || names_have(VECTOR_STEMS, stem))
            return BASE_VECTOR;
    }
    return BASE_UNKNOWN;
}

bool dialect_is_qualifier(const Dialect *dialect, Str word) {
    if (names_have("const volatile static extern inline register struct class union enum typename "
                   "restrict __restrict __restrict__ __inline __inline__",
                   word))
        return true;
    if (dialect->has_host_code)
        return names_have("constexpr consteval mutable explicit friend virtual __global__ "
                          "__device__ __host__ __shared__ __constant__ __managed__ "
                          "__grid_constant__ __forceinline__ __noinline__",
                          word);
    if (dialect->is_shader)
        return names_have("in out inout uniform shared groupshared readonly writeonly coherent "
                          "globallycoherent precise highp mediump lowp row_major column_major "
                          "public export",
                          word) ||
               (!dialect->has_templates && str_is(word, "buffer"));
    str_skip(&word, STR("__"));
    return names_have("kernel global local constant private generic read_only write_only "
                      "read_write",
                      word);
}

bool dialect_is_attribute(Str word) {
    return names_have("__attribute__ __declspec __launch_bounds__ __cluster_dims__ __maxnreg__ "
                      "__align__ alignas _Alignas _Pragma",
                      word);
}

bool dialect_is_resource(Str word) {
    return names_have("image1d_* image2d_* image3d_* image1D* image2D* image3D* imageBuffer "
                      "iimage1D* iimage2D* iimage3D* iimageBuffer uimage1D* uimage2D* uimage3D* "
                      "uimageBuffer sampler1D* sampler2D* sampler3D* samplerBuffer isampler* "
                      "usampler* texture1D texture2D texture3D Buffer RWBuffer StructuredBuffer "
                      "RWStructuredBuffer ByteAddressBuffer RWByteAddressBuffer Texture1D* "
                      "Texture2D* Texture3D* RWTexture*",
                      word);
}
