// Catch2 2 and 3: listing their cases, and selecting one.
#include "base/buf.h"
#include "suite/catch2_report.h"
#include "suite/protocol.h"
#include "suite/xml_reader.h"

#include <ctype.h>

static void add_tag(Listing *listing, TestCase *test_case, Str tag) {
    VEC_PUSH(listing->arena, &test_case->tags, str_dup(listing->arena, tag));
    test_case->is_off |= str_is(tag, ".");
}

// Moves past the line "N matching test cases" and the empty one after it.
static bool take_count(Str *out, int64_t *count) {
    const Str mark = STR(" matching test case");
    for (size_t at; (at = str_find(*out, mark)) != STR_NONE;) {
        size_t start = at;
        while (start && isdigit((unsigned char)out->ptr[start - 1]))
            start--;
        Str number = str_slice(*out, start, at);
        *out = str_from(*out, at + mark.len);
        str_skip(out, STR("s"));
        if (str_skip(out, STR("\n\n")) && str_to_int(number, count))
            return true;
    }
    return false;
}

// An entry is "name<tab>@file:line".
static bool take_name(Str *out, Str *name) {
    size_t end = str_find(*out, STR("\t@"));
    Str place;
    *name = str_slice(*out, 0, end);
    if (name->len > 2 && str_starts(*name, STR("\"#")))
        *name = str_slice(*name, 1, name->len - 1);
    return end != STR_NONE && name->len && str_cut(str_from(*out, end), '\n', &place, out);
}

// Catch2 2 can list only to standard output, where the program may print too. When asked for both
// of its listings, it prints the count just before the bare names. That shows where they start, and
// whether they are all there.
static bool list_on_console(Listing *listing, const char *tag) {
    const char *spec = tag ? str_printf(listing->arena, "[%s]", tag) : "*";
    Words args = WORDS("--list-tests", "--list-test-names-only", "--verbosity", "high", spec);
    ListOutput answer;
    int64_t count;
    if (!listing->program.ask(listing->program.context, args, &answer))
        return false;
    bool is_whole = take_count(&answer.out, &count);
    for (Str name; is_whole && count-- && (is_whole = take_name(&answer.out, &name));) {
        TestCase *test_case = protocol_add_case(listing, name);
        if (tag)
            add_tag(listing, test_case, str_of(tag));
    }
    if (!is_whole)
        listing->fault = "which Catch2 2 prints to standard output, names are missing";
    return is_whole;
}

// Catch2 2 prints tags only in wrapped text, which is hard to parse. So the program is run once
// more for each tag that matters, to list the cases that have it.
static bool list_version_2(Listing *listing) {
    Words tags = words_copy(listing->arena, WORDS("."));
    VEC_EACH (rule, &listing->config->case_rules)
        VEC_EACH (tag, &rule->tags)
            words_add_once(listing->arena, &tags, *tag);
    bool ok = list_on_console(listing, NULL);
    VEC_EACH (tag, &tags)
        ok = ok && list_on_console(listing, *tag);
    VEC_EACH (entry, &listing->cases.entries)
        ((TestCase *)entry->value)->is_older = true;
    return ok;
}

typedef struct Entries {
    Listing *listing;
    TestCase *last;
    bool stays_on;
} Entries;

// Cases may share a name, and then run together. That name is hidden only if all of them are.
static void list_element(void *context, const XmlElement *element) {
    Entries *entries = context;
    Str rest = element->text, before, tag;
    if (!xml_is(element->parent, "TestCase"))
        return;
    if (xml_is(element, "Name")) {
        const TestCase *namesake = map_get(&entries->listing->cases, rest);
        entries->stays_on = namesake && !namesake->is_off;
        entries->last = rest.len ? protocol_add_case(entries->listing, rest) : NULL;
    } else if (xml_is(element, "Tags") && entries->last) {
        entries->last->is_off = false;
        while (str_cut(rest, '[', &before, &rest) && str_cut(rest, ']', &tag, &rest))
            add_tag(entries->listing, entries->last, tag);
        entries->last->is_off &= !entries->stays_on;
    }
}

// Version 2 takes the same options, and leaves the file empty.
static bool list(Listing *listing) {
    Words args = WORDS("--list-tests", "--reporter", "xml", "--out", listing->program.file, "*");
    ListOutput answer;
    if (!listing->program.ask(listing->program.context, args, &answer) || !answer.file.ptr)
        return false;
    if (!str_has(answer.file, STR("<")))
        return list_version_2(listing);
    return xml_read(listing->arena, answer.file, WORDS("MatchingTests"),
                    (XmlVisitor){&(Entries){listing}, .close = list_element},
                    &listing->fault) == DOCUMENT_WHOLE;
}

static Words select_case(Arena *arena, const char *name) {
    Buf spec = {0};
    // Catch2 reads a leading `exclude:` as "all but", even if escaped, so put a wildcard before it.
    if (str_starts(str_of(name), STR("exclude:")))
        name = str_printf(arena, "*%s", name);
    for (const char *byte = name; *byte; byte++) {
        bool special = strchr(byte == name ? "\\,[]\"~-" : "\\,[]\"", *byte);
        buf_printf(&spec, "%s%c", special ? "\\" : "", *byte);
    }
    return words_copy(arena, WORDS(buf_finish(&spec, arena).ptr));
}

// Naming any reporter turns the default one off, so name that too, unless the command has its own.
static Words ask_for_report(Arena *arena, ReportPlace place, StrList own_options) {
    Words words = {0};
    bool has_reporter = false;
    VEC_EACH (option, &own_options)
        has_reporter |= str_starts(*option, STR("-r")) || str_starts(*option, STR("--reporter"));
    if (!has_reporter)
        VEC_PUSH(arena, &words, "--reporter=console");
    VEC_PUSH(arena, &words, str_printf(arena, "--reporter=console::out=%s", place.details));
    VEC_PUSH(arena, &words, str_printf(arena, "--reporter=automake::out=%s/report", place.folder));
    return words;
}

// Durations are turned on because only they print the name of a case that passed.
static Words ask_version_2(Arena *arena, ReportPlace place, StrList own_options) {
    (void)own_options;
    return words_copy(arena, WORDS("--reporter=console", "--durations=yes",
                                   str_printf(arena, "--out=%s/report", place.folder)));
}

static const Protocol version_2 = {
    .name = "Catch2",
    .select = select_case,
    .ask_for_report = ask_version_2,
    .read_report = catch2_report_read_version_2,
    .has_one_report = true,
    .replaces_console = true,
    .overwrites_report = true,
    .outside_advice = "return from the case, after printing a skip marker if it is to be skipped",
};

const Protocol catch2_protocol = {
    .name = "Catch2",
    .list = list,
    .select = select_case,
    .ask_for_report = ask_for_report,
    .read_report = catch2_report_read,
    .report_options = {"-r", "--reporter", "-o", "--out", "-d", "--durations"},
    .overwrites_report = true,
    .outside_advice = "return from the case, or call SKIP() if it is to be skipped",
    .older = &version_2,
};
