#include "script/scan.h"

#include "script/block_comment.h"

#include <ctype.h>

static const char *const keywords[KEYWORD_COUNT] = {
    [KEYWORD_RUN] = "RUN:",
    [KEYWORD_REDEFINE] = "REDEFINE:",
    [KEYWORD_DEFINE] = "DEFINE:",
    [KEYWORD_REQUIRES] = "REQUIRES:",
    [KEYWORD_UNSUPPORTED] = "UNSUPPORTED:",
    [KEYWORD_XFAIL] = "XFAIL:",
    [KEYWORD_ALLOW_RETRIES] = "ALLOW_RETRIES:",
    [KEYWORD_END] = "END.",
    [KEYWORD_DEVICES] = "DEVICES:",
    [KEYWORD_EXCLUSIVE] = "EXCLUSIVE:",
    [KEYWORD_RUN_IF] = "RUN-IF:",
    [KEYWORD_INTEL_DRIVER] = "REQUIRES-INTEL-DRIVER:",
    [KEYWORD_L0_DRIVER] = "REQUIRES-L0-DRIVER:",
    [KEYWORD_WINDOWS_DRIVER] = "REQUIRES-INTEL-WINDOWS-DRIVER:",
    [KEYWORD_CPU_DRIVER] = "REQUIRES-INTEL-CPU-DRIVER:",
    [KEYWORD_XFAIL_TRACKER] = "XFAIL-TRACKER:",
    [KEYWORD_UNSUPPORTED_TRACKER] = "UNSUPPORTED-TRACKER:",
    [KEYWORD_UNSUPPORTED_INTENDED] = "UNSUPPORTED-INTENDED:",
};

Str keyword_text(Keyword keyword) {
    return str_of(keywords[keyword]);
}

bool is_comment_leader(Str text) {
    // Scan from the end, so that a long line of other text is rejected at once.
    while (text.len && !isalnum((unsigned char)text.ptr[text.len - 1]) &&
           !strchr("\"'`_:", text.ptr[text.len - 1]))
        text.len--;
    return !text.len;
}

static const char *find_end(Str text) {
    size_t at = str_find(text, keyword_text(KEYWORD_END));
    return text.ptr + (at == STR_NONE ? text.len : at);
}

Scanner scanner_start(const char *file, Str text, const Config *config) {
    text = str_from(text, 0);
    return (Scanner){text,
                     {file, 1},
                     find_end(text),
                     config && config->suite && config->suite->backends.count,
                     config && config->extra_directives,
                     text.ptr};
}

static bool starts_line(Str before) {
    size_t at = before.len;
    while (at && before.ptr[at - 1] != '\n' && !isalnum((unsigned char)before.ptr[at - 1]))
        at--;
    return (!at || before.ptr[at - 1] == '\n') && is_comment_leader(str_from(before, at));
}

// lit's keywords count anywhere in a line. Ours count only at its start, so that text such as
// `CHECK: DEVICES: 2` or `CUDA_VISIBLE_DEVICES:` means what it does to lit.
static bool counts(const Scanner *scanner, Keyword keyword, Str before) {
    if (keyword >= KEYWORD_RUN_IF)
        return scanner->extra;
    return keyword < KEYWORD_DEVICES || (scanner->devices && starts_line(before));
}

// The offset of the next keyword, or STR_NONE. It searches for colons, which are rare.
static size_t find_keyword(const Scanner *scanner, Keyword *found) {
    const char *start = scanner->rest.ptr, *end = scanner->end;
    for (const char *at = start; (at = memchr(at, ':', (size_t)(end - at))); at++) {
        if (at == start || at[-1] < 'A' || at[-1] > 'Z')
            continue;
        Str head = {start, (size_t)(at + 1 - start)};
        for (*found = 0; *found < KEYWORD_COUNT; ++*found) {
            Str keyword = keyword_text(*found);
            if (str_ends(head, keyword) &&
                counts(scanner, *found, str_slice(head, 0, head.len - keyword.len)))
                return head.len - keyword.len;
        }
    }
    *found = KEYWORD_END;
    return end < start + scanner->rest.len ? (size_t)(end - start) : STR_NONE;
}

bool scanner_next(Scanner *scanner, Directive *directive) {
    size_t at = find_keyword(scanner, &directive->keyword);
    if (at == STR_NONE)
        return false;
    Str skipped = str_slice(scanner->rest, 0, at), line;
    while (str_cut(skipped, '\n', &directive->before, &skipped))
        scanner->loc.line++;
    directive->loc = scanner->loc;
    Str before = {scanner->start, (size_t)(scanner->rest.ptr + at - scanner->start)};
    Str after = str_from(scanner->rest, at + keyword_text(directive->keyword).len);
    str_cut(after, '\n', &line, &scanner->rest);
    size_t comment_end = block_comment_end(before, line);
    directive->keeps_comment_end = comment_end != STR_NONE && !scanner->devices;
    if (comment_end != STR_NONE && scanner->devices) {
        // In `XFAIL: **/` the first star is the expression. Another comment may follow this one.
        bool is_star = directive->keyword == KEYWORD_XFAIL && line.ptr[comment_end + 1] == '*' &&
                       !str_trim(str_slice(line, 0, comment_end)).len;
        line.len = comment_end + is_star;
        scanner->rest = str_from(after, line.len);
    } else {
        scanner->loc.line++;
    }
    directive->text = str_trim_right(line);
    if (directive->keyword == KEYWORD_END && !directive->text.len)
        scanner->rest.len = 0;
    if (scanner->end < scanner->rest.ptr)
        scanner->end = find_end(scanner->rest);
    return true;
}
