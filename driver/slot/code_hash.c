#include "slot/code_hash.h"

#include "compile/cuda/elf_file.h"

// Sections that a loader maps, and their relocations. A note may hold a hash of the source.
static bool matters(const Elf *elf, const Elf64_Shdr *section) {
    Elf64_Shdr target;
    if (section->sh_type == SHT_REL || section->sh_type == SHT_RELA)
        return (section->sh_flags & SHF_ALLOC) ||
               (elf_read_section(elf, section->sh_info, &target) && (target.sh_flags & SHF_ALLOC));
    return (section->sh_flags & SHF_ALLOC) && section->sh_type != SHT_NOTE;
}

// Zero unless the bytes begin with an ELF file that has machine code.
static Hash hash_elf(Str bytes) {
    Elf elf = {.bytes = bytes};
    if (!elf_read_item(bytes, 0, &elf.header, sizeof(elf.header)) ||
        elf.header.e_ident[EI_CLASS] != ELFCLASS64 || elf.header.e_shentsize != sizeof(Elf64_Shdr))
        return (Hash){0};
    Hash hash = {0};
    bool has_code = false;
    Elf64_Shdr section;
    for (size_t i = 0; elf_read_section(&elf, i, &section); i++) {
        if (!matters(&elf, &section))
            continue;
        has_code |= (section.sh_flags & SHF_EXECINSTR) != 0;
        hash_add_int(&hash, section.sh_size);
        if (section.sh_type != SHT_NOBITS)
            hash_add(&hash, elf_body_of(&elf, &section));
    }
    return has_code ? hash : (Hash){0};
}

// PoCL adds the code that it has made for particular sizes of launches, in any process so far. The
// name of each file comes just before it.
static bool is_specialised(Str before) {
    enum { LONGEST_NAME = 1024 };
    Str name = str_from(before, before.len > LONGEST_NAME ? before.len - LONGEST_NAME : 0);
    return words_occur_in(WORDS("-goffs0", "-smallgrid"), name);
}

// A cubin is one ELF file. A fatbin, and the binaries of the CPU runtimes, hold some among other
// things. PoCL's are in the order of a folder's listing, so their hashes are summed.
static Hash hash_elf_files(Str binary) {
    Hash sum = {0};
    for (size_t at; (at = str_find(binary, STR(ELFMAG))) != STR_NONE;
         binary = str_from(binary, at + SELFMAG)) {
        Hash one =
            is_specialised(str_slice(binary, 0, at)) ? (Hash){0} : hash_elf(str_from(binary, at));
        sum.low += one.low;
        sum.high += one.high;
    }
    return sum;
}

// OpSourceContinued to OpLine, OpNoLine and OpModuleProcessed.
static bool is_debug_instruction(uint32_t opcode) {
    return (opcode >= 2 && opcode <= 8) || opcode == 317 || opcode == 330;
}

static Hash hash_spirv(Str binary) {
    enum { HEADER_WORDS = 5, WORD = sizeof(uint32_t) };
    Hash hash = {0};
    uint32_t first;
    for (size_t at = HEADER_WORDS; elf_read_item(binary, at, &first, WORD);) {
        size_t words = first >> 16 ? first >> 16 : 1;
        if (!is_debug_instruction(first & 0xffff))
            hash_add(&hash, str_slice(binary, at * WORD, (at + words) * WORD));
        at += words;
    }
    return hash;
}

static Hash hash_ptx(Str text) {
    Hash hash = {0};
    for (Str line, word; str_next_line(&text, &line);) {
        Str rest = line;
        if (str_next_word(&rest, &word) && !str_starts(word, STR("//")) && !str_is(word, ".loc") &&
            !str_is(word, ".file"))
            hash_add(&hash, line);
    }
    return hash;
}

Hash code_hash(Str binary) {
    if (!binary.len)
        return (Hash){0};
    if (str_starts(binary, STR("\x03\x02\x23\x07")))
        return hash_spirv(binary);
    Hash hash = hash_elf_files(binary);
    if (!hash_is_zero(hash))
        return hash;
    return str_has(binary, STR("\n.target ")) ? hash_ptx(binary) : hash_of(binary);
}
