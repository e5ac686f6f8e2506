#include "suite/frameworks.h"

#include "base/map.h"

typedef struct Listing {
    Arena *arena;
    const Config *config;
    Lister lister;
    Map cases; // from a name to its TestCase
} Listing;

static TestCase *add_case(Listing *listing, Str name) {
    TestCase *found = map_get(&listing->cases, name);
    if (!found) {
        found = ARENA_NEW(listing->arena, TestCase);
        found->name = str_dup(listing->arena, name);
        map_put(listing->arena, &listing->cases, str_of(found->name), found);
    }
    return found;
}

static void add_tag(Listing *listing, TestCase *test_case, Str tag) {
    VEC_PUSH(listing->arena, &test_case->tags, str_dup(listing->arena, tag));
    test_case->is_off |= str_is(tag, ".");
}

static Str before(Str text, Str mark) {
    return str_slice(text, 0, str_find(text, mark));
}

// Empty if the mark is absent.
static Str after(Str text, Str mark) {
    size_t at = str_find(text, mark);
    return str_from(text, at == STR_NONE ? text.len : at + mark.len);
}

// A line is "name<tab>@file:line", which sets it apart from what else the program prints.
static bool list_catch2_v2(Listing *listing, const char *tag) {
    const char *spec = tag ? str_printf(listing->arena, "[%s]", tag) : "*";
    Str out, line;
    if (!listing->lister.run(listing->lister.context,
                             WORDS("--list-test-names-only", "--verbosity", "high", spec), &out))
        return false;
    while (str_next_line(&out, &line)) {
        Str name = before(line, STR("\t@"));
        if (name.len == line.len || !name.len)
            continue;
        if (name.len > 2 && str_starts(name, STR("\"#")))
            name = str_slice(name, 1, name.len - 1);
        TestCase *test_case = add_case(listing, name);
        if (tag)
            add_tag(listing, test_case, str_of(tag));
    }
    return true;
}

// Version 2 shows tags only in text that it has wrapped, so it is asked for each that matters.
static bool list_catch2_v2_with_tags(Listing *listing) {
    Words tags = words_copy(listing->arena, WORDS("."));
    VEC_EACH (rule, &listing->config->case_rules)
        VEC_EACH (tag, &rule->tags)
            words_add_once(listing->arena, &tags, *tag);
    bool ok = list_catch2_v2(listing, NULL);
    VEC_EACH (tag, &tags)
        ok = ok && list_catch2_v2(listing, *tag);
    return ok;
}

static Str xml_text(Arena *arena, Str text) {
    static const char *const entities[][2] = {
        {"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", "\""}, {"&apos;", "'"}, {"&amp;", "&"}};
    for (size_t i = 0; i < COUNT_OF(entities); i++)
        text = str_replace(arena, text, str_of(entities[i][0]), str_of(entities[i][1]));
    return text;
}

static bool list_catch2_v3(Listing *listing) {
    Str out;
    if (!listing->lister.run(listing->lister.context,
                             WORDS("--list-tests", "--reporter", "xml", "*"), &out) ||
        !str_has(out, STR("<MatchingTests")))
        return false;
    while ((out = after(out, STR("<TestCase>"))).len) {
        Str entry = before(out, STR("</TestCase>"));
        out = str_from(out, entry.len);
        Str name = xml_text(listing->arena, before(after(entry, STR("<Name>")), STR("</Name>")));
        Str tags = xml_text(listing->arena, before(after(entry, STR("<Tags>")), STR("</Tags>")));
        TestCase *test_case = name.len ? add_case(listing, name) : NULL;
        for (Str tag; test_case && str_cut(after(tags, STR("[")), ']', &tag, &tags);)
            add_tag(listing, test_case, tag);
    }
    return true;
}

static bool list_catch2(Listing *listing) {
    Str out;
    if (!listing->lister.run(listing->lister.context, WORDS("--libidentify"), &out) ||
        !str_has(out, STR("Catch")))
        return false;
    Str version = str_trim_left(after(after(out, STR("framework:")), STR("version:")));
    return str_starts(version, STR("2.")) ? list_catch2_v2_with_tags(listing)
                                          : list_catch2_v3(listing);
}

static bool is_disabled(Str part) {
    return str_starts(part, STR("DISABLED_")) || str_has(part, STR("/DISABLED_"));
}

// "Suite." and then its indented cases, each of which may have a note after '#'.
static bool list_gtest(Listing *listing) {
    Str out, line, suite = {0};
    if (!listing->lister.run(listing->lister.context, WORDS("--gtest_list_tests"), &out))
        return false;
    while (str_next_line(&out, &line)) {
        Str name = str_trim(before(line, STR("#")));
        // Only a type's name has spaces, which otherwise mark the program's own chatter.
        if (!name.len || (str_has(name, STR(" ")) && !str_has(line, STR(".  # TypeParam = "))))
            continue;
        if (!str_starts(line, STR("  ")))
            suite = str_ends(name, STR(".")) ? name : (Str){0};
        else if (suite.len)
            add_case(listing,
                     str_of(str_printf(listing->arena, "%.*s%.*s", STR_ARG(suite), STR_ARG(name))))
                ->is_off = is_disabled(suite) || is_disabled(name);
    }
    return true;
}

static Words select_gtest(Arena *arena, const char *name) {
    // A filter has no escape for its separators, which the name of a type may hold.
    char *filter = str_printf(arena, "--gtest_filter=%s", name);
    for (char *at = strchr(filter, '='); (at = strpbrk(at, ":-"));)
        *at = '?';
    return words_copy(arena, WORDS(filter, "--gtest_also_run_disabled_tests"));
}

// hip-tests heeds its list of disabled cases only when the name is the one argument.
static Words select_catch2(Arena *arena, const char *name) {
    Buf spec = {0};
    for (const char *byte = name; *byte; byte++) {
        bool special = strchr(byte == name ? "\\,[]\"~-" : "\\,[]\"", *byte);
        buf_printf(&spec, "%s%c", special ? "\\" : "", *byte);
    }
    return words_copy(arena, WORDS(buf_finish(&spec, arena).ptr));
}

// The line that comes after the first one that ends in `mark`, but for the log's own prefix.
static const char *skip_reason(Arena *arena, Str log, Str mark) {
    Str rest = after(log, mark), line;
    str_next_line(&rest, &line);
    while (str_next_line(&rest, &line)) {
        str_skip(&line, STR("# |"));
        line = str_trim(line);
        if (!line.len || str_starts(line, STR("[  SKIPPED ]")))
            break;
        if (!str_starts(line, STR("explicitly with message")))
            return str_printf(arena, "it skipped itself: %.*s", STR_ARG(line));
    }
    return "it skipped itself";
}

static Ending because(Ending ending, const char *why, const char **reason) {
    *reason = why;
    return ending;
}

#define NOTHING_RAN "the program ran no case of this name"
#define LEFT_EARLY "the program exited in the middle of the case"

static Ending judge_gtest(Arena *arena, Ending ending, Str log, bool logged, const char **reason) {
    (void)logged;
    if (ending == ENDED_SELF_SKIPPED && str_has(log, STR("[  FAILED  ]")))
        return because(ENDED_FAILED, "it failed before it skipped itself", reason);
    if (ending != ENDED_PASSED)
        return ending;
    if (str_has(log, STR("[==========] 0 tests from")))
        return because(ENDED_MALFORMED, NOTHING_RAN, reason);
    if (str_has(log, STR("[  SKIPPED ]")) ||
        (str_has(log, STR(": Skipped")) && !str_has(log, STR("[ RUN      ]"))))
        return because(ENDED_SELF_SKIPPED, skip_reason(arena, log, STR(": Skipped")), reason);
    if (str_has(log, STR("[ RUN      ]")) && !str_has(log, STR("[  PASSED  ]")))
        return because(ENDED_FAILED, LEFT_EARLY, reason);
    return ending;
}

// Version 2 exits with its count of failed assertions, which may be a status that means a skip.
static Ending judge_catch2(Arena *arena, Ending ending, Str log, bool logged, const char **reason) {
    bool failed = str_has(log, STR(": FAILED:"));
    if (ending == ENDED_SELF_SKIPPED && failed)
        return because(ENDED_FAILED, "an assertion failed", reason);
    if (ending != ENDED_PASSED && ending != ENDED_FAILED)
        return ending;
    bool summed_up = str_has(log, STR("All tests passed")) || str_has(log, STR("test cases: "));
    if (!summed_up && !failed &&
        (str_has(log, STR("No test cases matched")) || str_has(log, STR("No tests ran"))))
        return because(ENDED_MALFORMED, NOTHING_RAN, reason);
    // _exit drops even the first line, which is still in the program's buffer.
    bool began = failed || str_has(log, STR("Filters: "));
    if (ending == ENDED_PASSED && !summed_up && (began || logged))
        return because(ENDED_FAILED, LEFT_EARLY, reason);
    if (failed)
        return ending;
    if (str_starts(log, STR("Exit Code: 4\n")) && str_has(log, STR(": SKIPPED:")))
        return because(ENDED_SELF_SKIPPED, skip_reason(arena, log, STR(": SKIPPED:")), reason);
    return ending;
}

static const struct {
    const char *key, *name; // in lit.yml, and in messages
    bool (*list)(Listing *listing);
    Words (*select)(Arena *arena, const char *name);
    Ending (*judge)(Arena *arena, Ending ending, Str log, bool logged, const char **reason);
} frameworks[] = {
    [FRAMEWORK_NONE] = {.key = "none"},
    [FRAMEWORK_CATCH2] = {.key = "catch2",
                          .name = "Catch2",
                          .list = list_catch2,
                          .select = select_catch2,
                          .judge = judge_catch2},
    [FRAMEWORK_GTEST] = {.key = "gtest",
                         .name = "GoogleTest",
                         .list = list_gtest,
                         .select = select_gtest,
                         .judge = judge_gtest},
};

Words framework_keys(Arena *arena) {
    Words keys = {0};
    for (size_t i = 0; i < COUNT_OF(frameworks); i++)
        VEC_PUSH(arena, &keys, frameworks[i].key);
    return keys;
}

bool framework_list(Arena *arena, const Config *config, Lister lister, TestCases *cases) {
    Listing listing = {arena, config, lister};
    bool ok = frameworks[config->framework].list(&listing);
    VEC_EACH (entry, &listing.cases.entries)
        VEC_PUSH(arena, cases, *(TestCase *)entry->value);
    return ok;
}

const char *framework_name(Framework framework) {
    return frameworks[framework].name;
}

Words framework_select(Arena *arena, Framework framework, const char *name) {
    return frameworks[framework].select(arena, name);
}

Ending framework_judge(Arena *arena, Framework framework, Ending ending, Str log, bool logged,
                       const char **reason) {
    return frameworks[framework].judge(arena, ending, log, logged, reason);
}
