#include "script/sealed.h"

#include "script/quoting.h"

// NUL, then a number in base 128 with the top bits set.
enum { SEAL_DIGITS = 3, SEAL_SIZE = 1 + SEAL_DIGITS, DIGIT_BITS = 7, TOP_BIT = 1 << DIGIT_BITS };
// Number 0 is the percent sign.
enum { FIRST_NODE = 1, FIRST_PATH = FIRST_NODE + NODE_KIND_COUNT };

static Str seal_of(Seals *seals, size_t number) {
    char *seal = arena_alloc(seals->arena, SEAL_SIZE);
    for (int i = 0; i < SEAL_DIGITS; i++)
        seal[1 + i] = (char)(TOP_BIT | number >> (DIGIT_BITS * i));
    return (Str){seal, SEAL_SIZE};
}

Str seal_path(Seals *seals, Str path) {
    VEC_PUSH(seals->arena, &seals->paths, path);
    return seal_of(seals, FIRST_PATH + seals->paths.count - 1);
}

Str seal_node(Seals *seals, NodeKind kind) {
    return seal_of(seals, FIRST_NODE + kind);
}

Str seal_percents(Seals *seals, Str text) {
    if (!str_has(text, STR("%%")))
        return text;
    return str_replace(seals->arena, text, STR("%%"), STR("\0\x80\x80\x80"));
}

// A regular expression may have cut the seal apart. What is left of it counts as a percent sign.
static size_t seal_number(const Seals *seals, Str digits) {
    size_t number = 0;
    for (size_t i = 0; i < SEAL_DIGITS; i++) {
        if (i >= digits.len || !(digits.ptr[i] & TOP_BIT))
            return 0;
        number |= (size_t)(digits.ptr[i] & (TOP_BIT - 1)) << (DIGIT_BITS * i);
    }
    return number < FIRST_PATH + seals->paths.count ? number : 0;
}

void seals_open(const Seals *seals, Str text, Audience audience, Buf *out, Nodes *nodes) {
    Quoting state = {.external = audience == FOR_EXTERNAL_SHELL};
    Str plain;
    for (; str_cut(text, '\0', &plain, &text); text = str_from(text, SEAL_DIGITS)) {
        quoting_add_code(&state, plain, out);
        size_t number = seal_number(seals, text);
        if (number >= FIRST_PATH && audience == FOR_NO_SHELL) {
            buf_add(out, seals->paths.items[number - FIRST_PATH]);
        } else if (number >= FIRST_PATH) {
            quoting_add_literal(&state, seals->paths.items[number - FIRST_PATH], out);
        } else if (number >= FIRST_NODE) {
            Node node = {(NodeKind)(number - FIRST_NODE), .at = out->len};
            VEC_PUSH(seals->arena, nodes, node);
            quoting_add_code(&state, str_of(node_key(node.kind)), out);
        } else {
            quoting_add_code(&state, STR("%"), out);
        }
    }
    buf_add(out, plain);
}
