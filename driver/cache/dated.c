#include "cache/dated.h"

#include "base/words.h"
#include "os/clock.h"

#include <ctype.h>

#define NAMES WORDS("__DATE__", "__TIME__", "__TIMESTAMP__")

enum {
    ZONE_STEP = 15 * 60, // time zones differ by multiples of this
    HALF_DAY = 12 * 3600,
};

Str dated_skip_first_name(Str text) {
    while (text.len && is_identifier_byte(text.ptr[0]))
        text = str_from(text, 1);
    return text;
}

Str dated_drop_last_name(Str text) {
    while (text.len && is_identifier_byte(text.ptr[text.len - 1]))
        text.len--;
    return text;
}

static bool is_piece(Str name) {
    Words names = NAMES;
    VEC_EACH (whole, &names)
        if (str_starts(str_of(*whole), name) || str_ends(str_of(*whole), name))
            return true;
    return words_has_str(WORDS("DATE", "TIME", "TIMESTAMP"), name);
}

// Whether a name is one of the macros, or a piece of one. Comments have such pieces too, so a piece
// counts only as an operand of `##` or as a macro's argument.
static bool is_telling(Str before, Str name, Str after) {
    before = str_trim_right(before);
    after = str_trim_left(after);
    bool is_pasted = str_ends(before, STR("##")) || str_starts(after, STR("##"));
    bool is_first = str_ends(before, STR("(")), is_last = str_starts(after, STR(")"));
    bool is_argument = (is_first && (is_last || str_starts(after, STR(",")))) ||
                       (is_last && str_ends(before, STR(",")));
    return words_has_str(NAMES, name) || ((is_pasted || is_argument) && is_piece(name));
}

bool dated_text(Str text) {
    // Search for these parts only. Shorter pieces, such as __T, are too common to mean anything.
    Words parts = WORDS("__DA", "__TI", "TE__", "ME__", "MP__", "DATE", "TIME");
    VEC_EACH (part, &parts) {
        for (size_t from = 0, at;
             (at = str_find(str_from(text, from), str_of(*part))) != STR_NONE;) {
            Str before = dated_drop_last_name(str_slice(text, 0, from + at));
            Str after = dated_skip_first_name(str_from(text, from + at));
            from = text.len - after.len;
            if (is_telling(before, str_slice(text, before.len, from), after))
                return true;
        }
    }
    return false;
}

// In the pattern, 9 is any digit.
static bool fits(Str text, const char *pattern) {
    for (size_t i = 0; pattern[i]; i++) {
        if (i == text.len)
            return false;
        bool is_digit = isdigit((unsigned char)text.ptr[i]);
        if (pattern[i] == '9' ? !is_digit : pattern[i] != text.ptr[i])
            return false;
    }
    return true;
}

static int two_digits(const char *text) {
    return (text[0] - '0') * 10 + text[1] - '0';
}

// Looks for a time of day that lies within the build in some time zone, as __TIME__ gives. Any time
// followed by a year counts too, as __TIMESTAMP__ gives.
static bool has_time(Str bytes, time_t first, time_t last) {
    for (size_t at = 2; at < bytes.len; at++) {
        const char *colon = memchr(bytes.ptr + at, ':', bytes.len - at);
        if (!colon)
            break;
        at = (size_t)(colon - bytes.ptr);
        if (!fits(str_from(bytes, at - 2), "99:99:99"))
            continue;
        time_t shown = two_digits(colon + 1) * 60 + two_digits(colon + 4);
        if ((shown - first % ZONE_STEP + ZONE_STEP) % ZONE_STEP <= last - first ||
            fits(str_from(bytes, at - 2), "99:99:99 2999"))
            return true;
    }
    return false;
}

static bool has_date(Str bytes, time_t first, time_t last) {
    for (time_t moment = first - HALF_DAY; moment <= last + 2 * HALF_DAY; moment += HALF_DAY) {
        struct tm parts;
        char date[32];
        if (strftime(date, sizeof(date), "%b %e %Y", gmtime_r(&moment, &parts)) &&
            str_has(bytes, str_of(date)))
            return true;
    }
    return false;
}

bool dated_output(Str bytes, double began) {
    // Compilers read a coarser clock, which may be a moment behind.
    time_t first = (time_t)began - 1, last = (time_t)clock_wall();
    return has_time(bytes, first, last) || has_date(bytes, first, last);
}
