#include "compile/cuda/trim.h"

#include "base/words.h"
#include "compile/cuda/elf_file.h"

#include <ctype.h>
#include <stddef.h>
#include <string.h>

static bool is_toolkits(Str symbol) {
    Str inner = symbol;
    if (str_starts(symbol, STR("_ZN")) && str_has(symbol, STR("_INTERNAL_")))
        return words_occur_in(WORDS("4cuda3std", "4cuda3ptx", "3cub17CUB_", "6thrust"), symbol);
    return str_skip(&inner, STR("_ZN")) &&
           (str_starts(inner, STR("4cuda")) || str_starts(inner, STR("3cub")) ||
            str_starts(inner, STR("6thrust")));
}

// From each mangled name in the PTX to how often it stands there.
static Map count_names(Arena *arena, Str ptx) {
    Map counts = {0};
    for (size_t at; (at = str_find(ptx, STR("_ZN"))) != STR_NONE;) {
        size_t end = at;
        while (end < ptx.len && (isalnum((unsigned char)ptx.ptr[end]) || ptx.ptr[end] == '_'))
            end++;
        Str name = str_slice(ptx, at, end);
        size_t *count = map_get(&counts, name);
        if (!count)
            map_put(arena, &counts, name, count = ARENA_NEW(arena, size_t));
        ++*count;
        ptx = str_from(ptx, end);
    }
    return counts;
}

// A flag for each symbol. One that occurs in the PTX only once is declared and never used.
static bool *find_unused(const Elf *elf, Str ptx) {
    Map counts = count_names(elf->arena, ptx);
    bool *unused = ARENA_ARRAY(elf->arena, bool, elf->symbols.len / sizeof(Elf64_Sym));
    Elf64_Sym symbol;
    for (size_t i = 0; elf_read_item(elf->symbols, i, &symbol, sizeof(symbol)); i++) {
        Str name = str_of(elf_name_at(elf->symbol_names, symbol.st_name));
        const size_t *count = map_get(&counts, name);
        unused[i] = symbol.st_info == ELF64_ST_INFO(STB_LOCAL, STT_OBJECT) && count &&
                    *count == 1 && is_toolkits(name);
    }
    return unused;
}

// If another section refers to symbols in its own format, we cannot tell which are unused.
static bool has_only_plain_tables(const Elf *elf) {
    VEC_EACH (entry, &elf->sections.entries) {
        const Elf64_Shdr *section = entry->value;
        if (str_starts(entry->key, STR(".nv.merc")) || str_starts(entry->key, STR(".debug_info")) ||
            (section->sh_type == SHT_REL && str_ends(entry->key, STR(".nv.constant4"))))
            return false;
    }
    return true;
}

// That section has the addresses of all variables, for the code to load.
static void drop_relocations(const Elf *elf, const bool *unused, char *bytes) {
    const Elf64_Shdr *addresses = map_get(&elf->sections, STR(".rela.nv.constant4"));
    Str body = elf_body_of(elf, addresses);
    Elf64_Xword kept = 0;
    Elf64_Rela relocation;
    for (size_t i = 0; elf_read_item(body, i, &relocation, sizeof(relocation)); i++) {
        size_t symbol = ELF64_R_SYM(relocation.r_info);
        if (symbol < elf->symbols.len / sizeof(Elf64_Sym) && unused[symbol])
            continue;
        memcpy(bytes + addresses->sh_offset + kept, &relocation, sizeof(relocation));
        kept += sizeof(relocation);
    }
    Elf64_Shdr section;
    for (size_t i = 0; addresses && elf_read_section(elf, i, &section); i++)
        if (section.sh_name == addresses->sh_name)
            memcpy(bytes + elf->header.e_shoff + i * sizeof(section) +
                       offsetof(Elf64_Shdr, sh_size),
                   &kept, sizeof(kept));
}

Str cubin_trim(Arena *arena, Str cubin, Str ptx) {
    Elf elf;
    if (!str_has(ptx, STR("_ZN")) || !elf_open(arena, cubin, &elf) || !elf_find_sections(&elf) ||
        !elf_find_symbols(&elf) || !has_only_plain_tables(&elf))
        return cubin;
    const bool *unused = find_unused(&elf, ptx);
    char *bytes = str_dup(arena, cubin), *symbols = bytes + (elf.symbols.ptr - cubin.ptr);
    drop_relocations(&elf, unused, bytes);
    // Each becomes ELF's empty symbol, so that the others keep their numbers.
    for (size_t i = 0; i < elf.symbols.len / sizeof(Elf64_Sym); i++)
        if (unused[i])
            memset(symbols + i * sizeof(Elf64_Sym), 0, sizeof(Elf64_Sym));
    return (Str){bytes, cubin.len};
}
