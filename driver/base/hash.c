#include "base/hash.h"

#include <inttypes.h>
#include <xxhash.h>

Hash hash_of(Str bytes) {
    XXH128_hash_t hash = XXH3_128bits(bytes.ptr, bytes.len);
    return (Hash){hash.low64, hash.high64};
}

void hash_add(Hash *hash, Str field) {
    Hash pair[2] = {*hash, hash_of(field)};
    *hash = hash_of((Str){(const char *)pair, sizeof(pair)});
}

void hash_add_int(Hash *hash, uint64_t field) {
    hash_add(hash, (Str){(const char *)&field, sizeof(field)});
}

void hash_add_words(Hash *hash, Words words) {
    hash_add_int(hash, words.count);
    VEC_EACH (word, &words)
        hash_add(hash, str_of(*word));
}

Hash hash_of_lines(Str text) {
    Hash hash = {0};
    for (Str line; str_next_line(&text, &line);)
        hash_add(&hash, line);
    return hash;
}

bool hash_eq(Hash a, Hash b) {
    return a.low == b.low && a.high == b.high;
}

bool hash_is_zero(Hash hash) {
    return !hash.low && !hash.high;
}

HashHex hash_hex(Hash hash) {
    HashHex hex;
    snprintf(hex.text, sizeof(hex.text), "%016" PRIx64 "%016" PRIx64, hash.high, hash.low);
    return hex;
}

bool hash_parse(Str hex, Hash *hash) {
    enum { HALF = 16 };
    char high[HALF + 1] = "", low[HALF + 1] = "";
    if (hex.len == 2 * HALF) {
        memcpy(high, hex.ptr, HALF);
        memcpy(low, hex.ptr + HALF, HALF);
    }
    *hash = (Hash){strtoull(low, NULL, 16), strtoull(high, NULL, 16)};
    return str_is(hex, hash_hex(*hash).text);
}

uint64_t random_next(uint64_t *state) {
    uint64_t mixed = *state += 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EBU;
    return mixed ^ (mixed >> 31);
}
