#include "script/near_features.h"

#include "script/feature_hints.h"

#include <ctype.h>
#include <fnmatch.h>
#include <strings.h>

#define DIGITS "0123456789"

bool near_is_suites_own(const NearFeatures *near, const char *name) {
    return map_get(&near->config->features.names, str_of(name)) ||
           features_value(&near->config->features, str_of(name)) ||
           words_has(near->config->known_features, name);
}

// Without a vocabulary, the expression is not about devices.
static bool is_possible(const NearFeatures *near, const char *name) {
    return near->vocabulary->names.count &&
           feature_hints_possible(near->config->suite->backends, name);
}

static void list_names(NearFeatures *near) {
    if (near->listed)
        return;
    near->listed = true;
    const Config *config = near->config;
    VEC_EACH (entry, &config->features.names.entries)
        VEC_PUSH(near->arena, &near->features, entry->key.ptr);
    VEC_EACH (entry, &config->features.values.entries)
        VEC_PUSH(near->arena, &near->values, entry->key.ptr);
    VEC_APPEND(near->arena, &near->features, &config->known_features);
    for (size_t i = 0; config->suite->backends.count && i < near->vocabulary->names.count; i++) {
        const char *name = near->vocabulary->names.items[i];
        Words *list = feature_hints_value(name) ? &near->values : &near->features;
        if (is_possible(near, name))
            VEC_PUSH(near->arena, list, name);
    }
}

Words near_values(NearFeatures *near) {
    list_names(near);
    return near->values;
}

static bool alike(const char *a, const char *b) {
    return feature_hints_alike(str_of(a), str_of(b));
}

static bool same_digits(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strcspn(a, DIGITS);
        b += strcspn(b, DIGITS);
        if (*a != *b || !*a)
            return *a == *b;
    }
}

// Whether `name` is likely a typo of `known`, and not another feature. Names that differ in a
// number (sg-16, sg-32) are different features. So are short names one letter apart (gpu, npu), and
// names two letters apart (asan, ubsan) unless they are long.
static bool is_slip(const char *name, const char *known) {
    if (alike(name, known))
        return true;
    size_t len = strlen(name), other = strlen(known);
    if (!same_digits(name, known))
        return false;
    size_t front = 0, back = 0;
    while (name[front] && name[front] == known[front])
        front++;
    while (back < len - front && back < other - front &&
           name[len - 1 - back] == known[other - 1 - back])
        back++;
    size_t ours = len - front - back, theirs = other - front - back;
    if (ours == 2 && theirs == 2 && name[front] == known[front + 1] &&
        name[front + 1] == known[front])
        return true;
    // If they differ in the first word, only its length counts, since many real features share a
    // long ending such as -registered-target.
    size_t first_word = strcspn(name, "-"), own = front + ours <= first_word ? first_word : len;
    return (ours + theirs == 1 && len + other >= 7 && front) ||
           (ours == 1 && theirs == 1 && own >= 5 && front) || own >= 16;
}

static const char *slip_among(Words known, const char *name) {
    const char *nearest = words_nearest(known, str_of(name));
    return nearest && is_slip(name, nearest) ? nearest : NULL;
}

// The known feature that differs from the name only in case and punctuation. The features of the
// present devices count too, since the vocabulary does not list every member of a family.
static const char *spelt_as(const NearFeatures *near, const char *name) {
    VEC_EACH (feature, &near->features)
        if (alike(name, *feature))
            return *feature;
    for (size_t i = 0; near->vocabulary->names.count && i < near->config->suite->devices.count; i++)
        VEC_EACH (entry, &near->config->suite->devices.items[i]->features.names.entries)
            if (feature_hints_alike(str_of(name), entry->key))
                return entry->key.ptr;
    return NULL;
}

// `fp46` for `fp64`.
static const char *with_width_mended(const NearFeatures *near, const char *name) {
    size_t len = strlen(name);
    if (len < 3 || !words_has(WORDS("61", "23", "46"), name + len - 2))
        return NULL;
    return spelt_as(near, str_printf(near->arena, "%.*s%c%c", (int)len - 2, name, name[len - 1],
                                     name[len - 2]));
}

static const char *as_synonym(const NearFeatures *near, const char *name) {
    const char *meant = feature_hints_lookup("synonyms", str_of(name));
    return meant && is_possible(near, meant) ? meant : NULL;
}

// `fp64` for `aspect-fp64`.
static const char *with_beginning(const NearFeatures *near, const char *name) {
    Words beginnings = feature_hints_beginnings(near->arena, "missing");
    VEC_EACH (beginning, &beginnings) {
        const char *meant = spelt_as(near, str_printf(near->arena, "%s%s", *beginning, name));
        if (meant && str_starts(str_of(meant), str_of(*beginning)))
            return meant;
    }
    return NULL;
}

// What follows the beginning, which may end in other punctuation, or NULL.
static const char *after_beginning(const char *name, const char *beginning) {
    size_t len = strlen(beginning);
    bool begins = len > 1 && strncasecmp(name, beginning, len - 1) == 0 &&
                  ispunct((unsigned char)name[len - 1]) &&
                  ispunct((unsigned char)beginning[len - 1]);
    return begins ? name + len : NULL;
}

// `has-images` for `images`. Only in a suite with a back end: other suites name features as they
// like.
static const char *without_beginning(const NearFeatures *near, const char *name) {
    Words beginnings = feature_hints_beginnings(near->arena, "needless");
    VEC_EACH (beginning, &beginnings) {
        const char *rest = after_beginning(name, *beginning);
        const char *meant = rest ? spelt_as(near, rest) : NULL;
        meant = meant || !rest ? meant : with_beginning(near, rest);
        if (meant && near->config->suite->backends.count)
            return meant;
    }
    return NULL;
}

// Whether the name has a form that real members of its family have. The prefix alone is not enough.
static bool looks_like_member(const NearFeatures *near, const char *name) {
    Words forms = feature_hints_beginnings(near->arena, "members");
    VEC_EACH (form, &forms)
        if (fnmatch(*form, name, 0) == 0)
            return true;
    return false;
}

// `sg_32` for the family `sg-`.
static const char *in_family(const NearFeatures *near, const char *name) {
    VEC_EACH (prefix, &near->vocabulary->prefixes) {
        const char *rest = after_beginning(name, *prefix);
        const char *meant = rest ? str_printf(near->arena, "%s%s", *prefix, rest) : NULL;
        if (meant && is_possible(near, meant) && looks_like_member(near, meant))
            return meant;
    }
    return NULL;
}

static const char *member_of(const NearFeatures *near, Str family, const char *number) {
    const char *start = feature_hints_lookup("numbered", family);
    return start && is_possible(near, start) ? str_printf(near->arena, "%s%s", start, number)
                                             : NULL;
}

static const char *value_called(const NearFeatures *near, Str name) {
    str_skip(&name, STR("device."));
    VEC_EACH (value, &near->values)
        if (feature_hints_alike(name, str_of(*value)))
            return *value;
    const ValueHint *hint = feature_hints_value_called(name);
    return hint && is_possible(near, hint->name) ? hint->name : NULL;
}

// `sg32` for `sg-32`, and `sm_90` or `sm=90` for a comparison.
static const char *with_number(const NearFeatures *near, const char *name) {
    const char *number = name + strcspn(name, DIGITS);
    Str head = {name, (size_t)(number - name)};
    const char *value = *number ? value_called(near, head) : NULL;
    if (!value)
        return *number ? member_of(near, head, number) : NULL;
    const char *mended = comparison_mend_bound(near->arena, str_of(number));
    return str_printf(near->arena, "%s %s %s", value,
                      str_ends(head, STR("=")) ? "==" : ">=", mended ? mended : number);
}

// `shared-memory` for a comparison.
static const char *as_value(const NearFeatures *near, const char *name) {
    const char *value = value_called(near, str_of(name));
    const ValueHint *hint = value ? feature_hints_value(value) : NULL;
    return hint ? str_printf(near->arena, "%s >= %s", value, hint->example) : NULL;
}

const char *near_name(NearFeatures *near, const char *name) {
    static const char *(*const guesses[])(const NearFeatures *, const char *) = {
        spelt_as, as_synonym, with_beginning, without_beginning, with_number, as_value, in_family};
    list_names(near);
    const char *meant = with_width_mended(near, name);
    meant = meant ? meant : slip_among(near->features, name);
    // A family may have members that we do not know, so such a name is a typo only if it is very
    // close to a known one.
    bool member = vocabulary_has(&(Vocabulary){.prefixes = near->vocabulary->prefixes}, name);
    if (member && !(meant && strlen(name) < 16))
        meant = spelt_as(near, name);
    for (size_t i = 0; !meant && !member && i < COUNT_OF(guesses); i++)
        meant = guesses[i](near, name);
    return meant;
}

// `type == gpu`, `arch == gfx942` and `sub_group_size == 32` each stand for a feature.
static const char *as_feature(NearFeatures *near, const Comparison *comparison) {
    const char *bound = str_dup(near->arena, comparison->bound);
    if (isdigit((unsigned char)*bound))
        return member_of(near, str_of(comparison->name), bound);
    if (comparison->accepted != ORDER_EQUAL || !near->config->suite->backends.count)
        return NULL;
    const char *meant = spelt_as(near, bound);
    return meant ? meant : near_name(near, bound);
}

const char *near_comparison(NearFeatures *near, const Comparison *comparison) {
    list_names(near);
    const char *value = value_called(near, str_of(comparison->name));
    value = value ? value : slip_among(near->values, comparison->name);
    if (!value)
        return as_feature(near, comparison);
    return str_printf(near->arena, "%s %s %.*s", value, comparison_operator(comparison),
                      STR_ARG(comparison->bound));
}
