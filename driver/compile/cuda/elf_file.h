// The sections and symbols of a cubin, read from bytes that are not trusted.
#pragma once

#include "base/map.h"

#include <elf.h>

typedef struct Elf {
    Arena *arena;
    Str bytes;
    Elf64_Ehdr header;
    Map sections; // by name, to an Elf64_Shdr
    Str symbols, symbol_names;
} Elf;

// Call these three in order. Each is false if its part is missing or cut short.
bool elf_open(Arena *arena, Str bytes, Elf *elf);
bool elf_find_sections(Elf *elf);
bool elf_find_symbols(Elf *elf);

// False if the item is not wholly within the bytes.
bool elf_read_item(Str bytes, size_t index, void *item, size_t size);
bool elf_read_section(const Elf *elf, size_t index, Elf64_Shdr *section);
// Empty for NULL.
Str elf_body_of(const Elf *elf, const Elf64_Shdr *section);
// A table of names, and one name in it.
Str elf_names_in(const Elf *elf, size_t index);
const char *elf_name_at(Str names, size_t offset);
