#include "backend/opencl/opencl_spelling.h"

#include <stdio.h>

// A type's code is 1 + its place among the scalars at each width, or else one of these.
enum { CODE_OTHER = 0, CODE_POINTER = 254, CODE_STRUCT = 255 };
// Each added kernel encodes one byte.
enum { NUMBER_BYTES = 3 };
// What __builtin_classify_type gives. It takes an array for a pointer.
enum { CLASS_POINTER = 5, CLASS_STRUCT = 12, CLASS_UNION = 13 };

static const unsigned widths[] = {1, 2, 3, 4, 8, 16};

static const char *extension_for(Scalar scalar) {
    return scalar == SCALAR_HALF ? "cl_khr_fp16" : scalar == SCALAR_DOUBLE ? "cl_khr_fp64" : NULL;
}

// A macro for a value of a type. Without cl_khr_fp16, a half can be a member but cannot be read,
// even in an unevaluated expression, so the macro gives 0 for it.
#define VALUE_MACRO                                                                                \
    "#define gpulit_is_half(t) __builtin_types_compatible_p(t, half)\n"                            \
    "#define gpulit_value(t) __builtin_choose_expr(gpulit_is_half(t), 0, *(t *)0)\n"

// The conditions of the preprocessor stand on lines of their own, inside one sum.
static void add_code(Buf *source, const char *name) {
    static const int classes[][2] = {
        {CLASS_STRUCT, CODE_STRUCT}, {CLASS_UNION, CODE_STRUCT}, {CLASS_POINTER, CODE_POINTER}};
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        buf_printf(source, "+ (__builtin_classify_type(gpulit_value(%s)) == %d) * %d\n", name,
                   classes[i][0], classes[i][1]);
    buf_printf(source, "#ifndef cl_khr_fp16\n+ gpulit_is_half(%s) * %zu\n#endif\n", name,
               1 + SCALAR_HALF * COUNT_OF(widths));
    for (Scalar scalar = 0; scalar < SCALAR_COUNT; scalar++) {
        if (scalar == SCALAR_BFLOAT16 || scalar > SCALAR_DOUBLE)
            continue;
        if (extension_for(scalar))
            buf_printf(source, "#ifdef %s\n", extension_for(scalar));
        // A precision of 0 prints nothing for a 0.
        for (size_t i = 0; i < COUNT_OF(widths); i++)
            buf_printf(source, "+ __builtin_types_compatible_p(%s, %s%.0u) * %zu ", name,
                       scalar_facts[scalar].name, i ? widths[i] : 0,
                       1 + scalar * COUNT_OF(widths) + i);
        if (scalar == SCALAR_CHAR)
            buf_printf(source, "+ __builtin_types_compatible_p(%s, signed char)", name);
        buf_puts(source, extension_for(scalar) ? "\n#endif\n" : "\n");
    }
}

static void begin(Speller *speller) {
    if (speller->source.len)
        return;
    buf_puts(&speller->source, "#pragma clang diagnostic ignored \"-Weverything\"\n" VALUE_MACRO);
    for (Scalar scalar = 0; scalar < SCALAR_COUNT; scalar++)
        if (extension_for(scalar))
            buf_printf(&speller->source,
                       "#ifdef %s\n#pragma OPENCL EXTENSION %s : enable\n#endif\n",
                       extension_for(scalar), extension_for(scalar));
}

// No device refuses work-groups of up to 8 x 8 x 4.
static void ask(Speller *speller, const char *expression, int bytes) {
    begin(speller);
    size_t first = speller->asked;
    buf_printf(&speller->source, "enum { gpulit_number_%zu =\n%s\n};\n", first, expression);
    for (int byte = 0; byte < bytes; byte++)
        buf_printf(&speller->source,
                   "#undef gpulit_byte\n#define gpulit_byte (gpulit_number_%zu >> %d)\n"
                   "__kernel __attribute__((reqd_work_group_size(1 + gpulit_byte %% 8,"
                   " 1 + gpulit_byte / 8 %% 8, 1 + gpulit_byte / 64 %% 4)))\n"
                   "void gpulit_probe_%zu(__global int *gpulit_unused) {}\n",
                   first, 8 * byte, speller->asked++);
}

static size_t read_byte(Speller *speller) {
    const OpenClApi *cl = &speller->opencl->cl;
    char name[64];
    snprintf(name, sizeof(name), "gpulit_probe_%zu", speller->read++);
    size_t sizes[3] = {0};
    cl_int status;
    cl_kernel kernel = cl->CreateKernel(speller->built, name, &status);
    if (status == CL_SUCCESS) {
        cl->GetKernelWorkGroupInfo(kernel, speller->opencl->device.id,
                                   CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof(sizes), sizes, NULL);
        cl->ReleaseKernel(kernel);
    }
    speller->is_broken |= !sizes[0];
    return sizes[0] ? sizes[0] - 1 + (sizes[1] - 1) * 8 + (sizes[2] - 1) * 64 : 0;
}

void opencl_ask_number(Speller *speller, const char *expression) {
    ask(speller, expression, NUMBER_BYTES);
}

size_t opencl_read_number(Speller *speller) {
    size_t number = 0;
    for (int byte = 0; byte < NUMBER_BYTES; byte++)
        number |= read_byte(speller) << 8 * byte;
    return number;
}

void opencl_ask_type(Arena *arena, Speller *speller, const char *name) {
    Buf code = {0};
    add_code(&code, name);
    ask(speller, buf_finish(&code, arena).ptr, 1);
}

Type *opencl_read_type(Arena *arena, Speller *speller) {
    size_t code = read_byte(speller);
    if (code == CODE_STRUCT || code == CODE_POINTER)
        return type_new(arena, (Type){code == CODE_STRUCT ? TYPE_STRUCT : TYPE_POINTER});
    if (code == CODE_OTHER || code > SCALAR_COUNT * COUNT_OF(widths))
        return type_new(arena, (Type){TYPE_OPAQUE});
    return type_of_element(arena, (ElementType){(Scalar)((code - 1) / COUNT_OF(widths)),
                                                widths[(code - 1) % COUNT_OF(widths)]});
}

// The comma operator turns an array into a pointer, and leaves other types as they are.
const char *opencl_name_element(Arena *arena, Speller *speller, const char *lvalue) {
    begin(speller);
    const char *name = str_printf(arena, "gpulit_element_%zu", speller->asked);
    buf_printf(&speller->source, "typedef __typeof__(%s) %s;\n", lvalue, name);
    for (int rank = 0; rank < MAX_RANK; rank++) {
        buf_printf(&speller->source,
                   "typedef __typeof__(*__builtin_choose_expr(gpulit_is_half(%s) ||"
                   " __builtin_types_compatible_p(%s, __typeof__((0, gpulit_value(%s)))),"
                   " (%s *)0, gpulit_value(%s))) %s_0;\n",
                   name, name, name, name, name, name);
        name = str_printf(arena, "%s_0", name);
    }
    return name;
}
