#include "compile/cuda/structs.h"

#include "compile/cuda/log.h"
#include "compile/cuda/signature.h"
#include "compile/survey.h"

// Each number is spelt as the size of a type: the struct's size, which is 0 if there is none, and
// then for each member its offset, its size (likewise) and the type of its elements.
enum { NUMBERS_PER_MEMBER = 3 };

// gpulit_named takes `void(int(X))`. If X is a type, the parameter is a function that takes one.
// Otherwise it is an int that is called X, so a name that the source lacks is no error.
static const char templates[] =
    "#ifdef __CUDACC_RTC__\n"
    "#define gpulit_offset_of(t, m) __INTADDR__(&((t *)0)->m)\n"
    "#else\n"
    "#define gpulit_offset_of(t, m) __builtin_offsetof(t, m)\n"
    "#endif\n"
    "#ifdef __NVCC__\n"
    "#pragma nv_diag_suppress offset_in_non_POD_nonstandard\n"
    "#elif defined __clang__\n"
    "#pragma clang diagnostic ignored \"-Winvalid-offsetof\"\n"
    "#endif\n"
    "template <class> struct gpulit_named { typedef void gpulit_it; };\n"
    "template <class gpulit_t> struct gpulit_named<void(int (*)(gpulit_t))> {\n"
    "    typedef gpulit_t gpulit_it;\n"
    "};\n"
    "template <class gpulit_t, class = void> struct gpulit_size : gpulit_is<0> {};\n"
    "template <class gpulit_t>\n"
    "struct gpulit_size<gpulit_t, decltype(void(sizeof(gpulit_t[1])))>\n"
    "    : gpulit_is<sizeof(gpulit_t) * gpulit_unit> {};\n"
    "template <class gpulit_t> struct gpulit_element\n"
    "    : gpulit_param<typename gpulit_named<void(int (*)(gpulit_t))>::gpulit_it> {};\n"
    "template <class gpulit_t, decltype(sizeof 0) gpulit_n>\n"
    "struct gpulit_element<gpulit_t[gpulit_n]> : gpulit_element<gpulit_t> {};\n"
    "template <long long gpulit_o, long long gpulit_s, long long gpulit_c> struct gpulit_member {\n"
    "    enum : long long { gpulit_0 = gpulit_o * gpulit_unit,\n"
    "                       gpulit_1 = gpulit_s * gpulit_unit, gpulit_2 = gpulit_c };\n"
    "};\n";

static bool is_plain(const char *name) {
    return !strpbrk(name, ":<");
}

// A qualified name cannot be tested for, and costs a failed run if the source lacks it. So it is
// asked about only if the source may have it.
StructQueries cuda_structs_to_ask(const Compilation *compilation) {
    Arena *arena = compilation->arena;
    const KernelBuild *build = compilation->build;
    StructQueries asked = {0};
    VEC_EACH (query, &build->structs) {
        bool may_exist = true;
        if (!is_plain(query->name)) {
            Survey survey = survey_make(arena, compilation->task, build);
            Str name, arguments;
            str_cut(str_of(query->name), '<', &name, &arguments);
            Words parts = words_split(arena, name, ":");
            VEC_EACH (part, &parts)
                may_exist &= survey_may_have(&survey, *part);
        }
        if (may_exist)
            VEC_PUSH(arena, &asked, *query);
    }
    return asked;
}

static void add_member(Buf *source, const char *name, size_t query, size_t member) {
    buf_printf(source,
               " template <class gpulit_t, class = void> struct gpulit_member_%zu_%zu"
               " : gpulit_member<0, 0, 0> {};"
               " template <class gpulit_t> struct gpulit_member_%zu_%zu"
               "<gpulit_t, decltype(void(sizeof(((gpulit_t *)0)->%s)))>",
               query, member, query, member, name);
    buf_printf(source,
               " : gpulit_member<gpulit_offset_of(gpulit_t, %s), sizeof(((gpulit_t *)0)->%s),"
               " gpulit_element<decltype(((gpulit_t *)0)->%s)>::gpulit_code> {};",
               name, name, name);
}

void cuda_structs_add_templates(Buf *source, StructQueries queries) {
    if (queries.count)
        buf_printf(source, "%s#line 1 \"" CUDA_LOG_STRUCTS "\"\n", templates);
    for (size_t i = 0; i < queries.count; i++) {
        const StructQuery *query = &queries.items[i];
        if (is_plain(query->name))
            buf_printf(source,
                       "typedef void gpulit_function_%zu(int(%s)); typedef "
                       "gpulit_named<gpulit_function_%zu>::gpulit_it gpulit_struct_%zu;",
                       i, query->name, i, i);
        else
            buf_printf(source, "typedef %s gpulit_struct_%zu;", query->name, i);
        for (size_t member = 0; member < query->members.count; member++)
            add_member(source, query->members.items[member], i, member);
        buf_putc(source, '\n');
    }
}

const char *cuda_structs_expression(Arena *arena, const StructQuery *query, size_t index) {
    Buf text = {0};
    buf_printf(&text, "gpulit_signature<gpulit_list<gpulit_size<gpulit_struct_%zu>::gpulit_code",
               index);
    for (size_t member = 0; member < query->members.count; member++)
        for (int number = 0; number < NUMBERS_PER_MEMBER; number++)
            buf_printf(&text, ", gpulit_member_%zu_%zu<gpulit_struct_%zu>::gpulit_%d", index,
                       member, index, number);
    buf_puts(&text, ">>");
    return buf_finish(&text, arena).ptr;
}

bool cuda_structs_read(Arena *arena, const StructQuery *query, const char *symbol,
                       SourceStruct *found) {
    Types spelt = cuda_signature_types(arena, symbol);
    if (spelt.count != 1 + NUMBERS_PER_MEMBER * query->members.count || !spelt.items[0]->size)
        return false;
    *found = (SourceStruct){query->name, spelt.items[0]->size};
    const Type **next = spelt.items + 1;
    VEC_EACH (name, &query->members) {
        const Type *type = next[2]->kind == TYPE_OPAQUE ? NULL : next[2];
        VEC_PUSH(arena, &found->members,
                 (SourceMember){*name, next[1]->size > 0, next[0]->size, next[1]->size, type});
        next += NUMBERS_PER_MEMBER;
    }
    return true;
}
