// 128-bit content hashes (XXH3). The same on every machine, so they may be stored.
#pragma once

#include "base/words.h"

// A zeroed Hash is the start of a chain.
typedef struct Hash {
    uint64_t low, high;
} Hash;

typedef struct HashHex {
    char text[33];
} HashHex;

Hash hash_of(Str bytes);
// Chains one more field on. Fields do not run together: "a","bc" differs from "ab","c".
void hash_add(Hash *hash, Str field);
void hash_add_int(Hash *hash, uint64_t field);
void hash_add_words(Hash *hash, Words words);
// Hashes a text line by line, so that LF and CRLF give the same hash. Zero for an empty text.
Hash hash_of_lines(Str text);
bool hash_eq(Hash a, Hash b);
bool hash_is_zero(Hash hash);
HashHex hash_hex(Hash hash);
// False unless the text is exactly what hash_hex gives.
bool hash_parse(Str hex, Hash *hash);

// The next number of the seeded sequence (SplitMix64) whose state is given.
uint64_t random_next(uint64_t *state);
