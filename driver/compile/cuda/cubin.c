#include "compile/cuda/cubin.h"

#include "compile/cuda/elf_file.h"

// NVIDIA does not publish these numbers. tests/e2e/compile/prebuilt.test checks them against ptxas,
// and a kernel whose records do not add up is taken to have unknown parameters.
enum {
    SYMBOL_IS_KERNEL = 0x10, // in st_other
    RECORD_HAS_BODY = 4,
    RECORD_REQUIRED_BLOCK = 0x10,
    RECORD_PARAM = 0x17,
    RECORD_PARAM_BYTES = 0x19,
    RECORD_LARGE_PARAM = 0x45, // where the parameters take more than 4 KiB
    PARAM_SIZE_SHIFT = 18,
};

// The section .nv.info.KERNEL is a run of these.
typedef struct RecordHead {
    uint8_t form, kind;
    uint16_t value; // or the size of the body that follows
} RecordHead;

typedef struct ParamRecord {
    uint32_t unused;
    uint16_t position, offset;
    uint32_t size_bits;
} ParamRecord;

// Each section is returned only once, so that the work stays in proportion to the file's size.
static const Elf64_Shdr *take_section(Elf *elf, const char *prefix, const char *name) {
    Str key = str_of(str_printf(elf->arena, "%s%s", prefix, name));
    const Elf64_Shdr *section = map_get(&elf->sections, key);
    if (section)
        map_put(elf->arena, &elf->sections, key, NULL);
    return section;
}

typedef VEC(ParamRecord) ParamRecords;

// The records come in no set order. Their size_bits hold plain sizes by now.
static bool place_params(Arena *arena, ParamRecords records, size_t total, Types *params) {
    const Type **placed = ARENA_ARRAY(arena, const Type *, records.count);
    size_t end = 0;
    VEC_EACH (record, &records) {
        if (record->position >= records.count || placed[record->position] || !record->size_bits)
            return false;
        placed[record->position] = type_new(arena, (Type){TYPE_UNKNOWN, .size = record->size_bits});
        if (record->position + 1U == records.count)
            end = (size_t)record->offset + record->size_bits;
    }
    if (end == total)
        *params = (Types){placed, records.count};
    return end == total;
}

static void read_records(Arena *arena, Str rest, ProgramKernel *kernel) {
    ParamRecords records = {0};
    size_t total = 0;
    for (RecordHead head; elf_read_item(rest, 0, &head, sizeof(head));) {
        size_t end = sizeof(head) + (head.form == RECORD_HAS_BODY ? head.value : 0);
        Str body = str_slice(rest, sizeof(head), end);
        rest = str_from(rest, end);
        ParamRecord param;
        uint32_t block[3];
        if (head.kind == RECORD_PARAM_BYTES) {
            total = head.value;
        } else if (head.kind == RECORD_REQUIRED_BLOCK &&
                   elf_read_item(body, 0, block, sizeof(block))) {
            for (int axis = 0; axis < 3 && block[0] && block[1] && block[2]; axis++)
                kernel->required_local[axis] = block[axis];
        } else if ((head.kind == RECORD_PARAM || head.kind == RECORD_LARGE_PARAM) &&
                   elf_read_item(body, 0, &param, sizeof(param))) {
            param.size_bits = head.kind == RECORD_PARAM ? param.size_bits >> PARAM_SIZE_SHIFT
                                                        : param.size_bits & UINT16_MAX;
            VEC_PUSH(arena, &records, param);
        }
    }
    kernel->params_known = place_params(arena, records, total, &kernel->params);
}

static void read_kernels(Elf *elf, CudaContents *contents) {
    Elf64_Sym symbol;
    for (size_t i = 0; elf_read_item(elf->symbols, i, &symbol, sizeof(symbol)); i++) {
        if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || !(symbol.st_other & SYMBOL_IS_KERNEL) ||
            symbol.st_shndx == SHN_UNDEF)
            continue;
        ProgramKernel kernel = {.symbol = elf_name_at(elf->symbol_names, symbol.st_name)};
        const Elf64_Shdr *records = take_section(elf, ".nv.info.", kernel.symbol);
        if (records)
            read_records(elf->arena, elf_body_of(elf, records), &kernel);
        VEC_PUSH(elf->arena, &contents->kernels, kernel);
    }
}

// ptxas has symbols of its own there, which start with a dot or a dollar.
static void read_variables(const Elf *elf, CudaContents *contents) {
    Str section_names = elf_names_in(elf, elf->header.e_shstrndx);
    Elf64_Sym symbol;
    Elf64_Shdr section;
    for (size_t i = 0; elf_read_item(elf->symbols, i, &symbol, sizeof(symbol)); i++) {
        const char *name = elf_name_at(elf->symbol_names, symbol.st_name);
        if (ELF64_ST_TYPE(symbol.st_info) == STT_SECTION || strchr(".$", *name) ||
            !elf_read_section(elf, symbol.st_shndx, &section))
            continue;
        if (words_has(WORDS(".nv.global", ".nv.global.init", ".nv.constant3"),
                      elf_name_at(section_names, section.sh_name)))
            VEC_PUSH(elf->arena, &contents->variables, name);
    }
}

// The variables of one section, by the bytes of their offsets.
static Map variables_in(const Elf *elf, size_t section) {
    Map variables = {0};
    Elf64_Sym symbol;
    for (size_t i = 0; elf_read_item(elf->symbols, i, &symbol, sizeof(symbol)); i++) {
        Str offset = {(const char *)&symbol.st_value, sizeof(symbol.st_value)};
        if (ELF64_ST_TYPE(symbol.st_info) != STT_SECTION && symbol.st_shndx == section &&
            symbol.st_size == sizeof(uint64_t))
            map_put(elf->arena, &variables, str_copy(elf->arena, offset),
                    (void *)elf_name_at(elf->symbol_names, symbol.st_name));
    }
    return variables;
}

// Both forms of relocation start with the fields of Elf64_Rel.
static void read_pointers(Elf *elf, const char *prefix, size_t stride, CudaContents *contents) {
    const Elf64_Shdr *section = take_section(elf, prefix, ".nv.global.init");
    if (!section)
        return;
    Map variables = variables_in(elf, section->sh_info);
    Elf64_Rel relocation;
    for (Str rest = elf_body_of(elf, section);
         elf_read_item(rest, 0, &relocation, sizeof(relocation)); rest = str_from(rest, stride)) {
        Str offset = {(const char *)&relocation.r_offset, sizeof(relocation.r_offset)};
        const char *variable = map_get(&variables, offset);
        Elf64_Sym target;
        if (variable &&
            elf_read_item(elf->symbols, ELF64_R_SYM(relocation.r_info), &target, sizeof(target)))
            map_put(elf->arena, &contents->pointers, str_of(variable),
                    (void *)elf_name_at(elf->symbol_names, target.st_name));
    }
}

static bool lacks_program_headers(const Elf *elf) {
    return str_from(elf->bytes, elf->header.e_phoff).len <
           (size_t)elf->header.e_phnum * elf->header.e_phentsize;
}

CudaContents cubin_read(Arena *arena, Str bytes) {
    CudaContents contents = {0};
    Elf elf;
    if (!elf_open(arena, bytes, &elf))
        return contents;
    contents.is_cut_short = !elf_find_sections(&elf) || lacks_program_headers(&elf);
    if (contents.is_cut_short)
        return contents;
    contents.is_complete = elf_find_symbols(&elf);
    read_kernels(&elf, &contents);
    read_variables(&elf, &contents);
    read_pointers(&elf, ".rel", sizeof(Elf64_Rel), &contents);
    read_pointers(&elf, ".rela", sizeof(Elf64_Rela), &contents);
    return contents;
}
