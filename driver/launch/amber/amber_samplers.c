#include "launch/amber/amber_samplers.h"

typedef enum Option {
    MAG_FILTER,
    MIN_FILTER,
    ADDRESS_U,
    ADDRESS_V,
    ADDRESS_W,
    BORDER_COLOR,
    COMPARE,
    COMPARE_OP,
    MIN_LOD, // from here on they have no choices
    MAX_LOD,
    NORMALIZED,
    UNNORMALIZED,
    OPTION_COUNT,
} Option;

static const char *option_names[OPTION_COUNT] = {
    "MAG_FILTER",     "MIN_FILTER",   "ADDRESS_MODE_U",    "ADDRESS_MODE_V",
    "ADDRESS_MODE_W", "BORDER_COLOR", "COMPARE",           "COMPARE_OP",
    "MIN_LOD",        "MAX_LOD",      "NORMALIZED_COORDS", "UNNORMALIZED_COORDS"};

// The first of each is the default.
#define ADDRESS_MODES "repeat mirrored_repeat clamp_to_edge clamp_to_border mirror_clamp_to_edge"
static const char *const choices[MIN_LOD] = {
    "nearest linear",
    "nearest linear",
    ADDRESS_MODES,
    ADDRESS_MODES,
    ADDRESS_MODES,
    ("float_transparent_black int_transparent_black float_opaque_black int_opaque_black "
     "float_opaque_white int_opaque_white"),
    "off on",
    "never less equal less_or_equal greater not_equal greater_or_equal always",
};
static const unsigned address_modes[] = {ADDRESS_REPEAT, ADDRESS_MIRROR, ADDRESS_CLAMP_TO_EDGE,
                                         ADDRESS_BORDER, 0};
enum { TRANSPARENT_COLORS = 2 };

typedef struct AmberSampler {
    size_t chosen[MIN_LOD];
    bool is_unnormalized, is_used;
} AmberSampler;

// The levels of detail change nothing, since every image has one level.
bool amber_read_sampler(AmberReader *reader) {
    const char *name = NULL;
    AmberSampler *sampler =
        amber_declare(reader, &reader->samplers, "sampler", sizeof *sampler, &name);
    while (sampler && !amber_ends_line(amber_peek(reader))) {
        size_t option = 0;
        if (!amber_read_choice(reader, (Words){option_names, OPTION_COUNT}, &option))
            return false;
        if (option >= NORMALIZED) {
            sampler->is_unnormalized = option == UNNORMALIZED;
        } else if (option >= MIN_LOD) {
            AmberToken level = amber_take(reader);
            if (level.kind != AMBER_REAL)
                return amber_unexpected(reader, level, "a level, such as 1.0");
        } else if (!amber_read_choice(reader,
                                      words_split(reader->arena, str_of(choices[option]), " "),
                                      &sampler->chosen[option])) {
            return false;
        }
    }
    return sampler;
}

bool amber_use_sampler(AmberReader *reader, SamplerShape *shape) {
    AmberSampler *sampler = amber_find(reader, &reader->samplers, "sampler");
    if (!sampler)
        return false;
    const size_t *chosen = sampler->chosen;
    sampler->is_used = true;
    *shape = (SamplerShape){!sampler->is_unnormalized, address_modes[chosen[ADDRESS_U]],
                            chosen[MAG_FILTER] ? FILTER_LINEAR : FILTER_NEAREST};
    if (!shape->addressing)
        return amber_lack(reader, "address mode mirror_clamp_to_edge");
    if (chosen[MAG_FILTER] != chosen[MIN_FILTER])
        return amber_lack(reader, "samplers whose MIN_FILTER and MAG_FILTER differ");
    if (shape->addressing == ADDRESS_BORDER && chosen[BORDER_COLOR] >= TRANSPARENT_COLORS)
        return amber_lack(reader, "opaque BORDER_COLOR");
    return !chosen[COMPARE] || amber_lack(reader, "samplers that COMPARE");
}

bool amber_check_samplers(AmberReader *reader) {
    VEC_EACH (entry, &reader->samplers.entries) {
        const AmberSampler *sampler = entry->value;
        for (unsigned axis = 1; sampler->is_used && axis < reader->deepest_image; axis++)
            if (sampler->chosen[ADDRESS_U + axis] != sampler->chosen[ADDRESS_U])
                return amber_lack(reader, "samplers whose ADDRESS_MODE differs between axes");
    }
    return true;
}
