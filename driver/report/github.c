#include "report/github.h"

#include "base/escape.h"
#include "base/path.h"
#include "os/file.h"
#include "report/text.h"

enum { MESSAGE_BYTES = 3000 }; // the runner cuts a message at 4,096 characters

// Percent-encodes the bytes in `reserved`.
static void add_encoded(Buf *out, Str text, const char *reserved) {
    Buf safe = {0};
    escape_add(&safe, text, ESCAPE_LINES);
    for (size_t i = 0; i < safe.len; i++) {
        if (strchr(reserved, safe.ptr[i]))
            buf_printf(out, "%%%02X", safe.ptr[i]);
        else
            buf_putc(out, safe.ptr[i]);
    }
    buf_release(&safe);
}

static void add_property(Buf *out, const char *key, const char *value) {
    buf_puts(out, key);
    add_encoded(out, str_of(value), "%\n:,");
}

// An annotation finds its file only by the path from the root of the checkout.
static const char *path_in_checkout(Arena *arena, const char *source) {
    const char *workspace = getenv("GITHUB_WORKSPACE");
    const char *below = path_below(source, file_absolute(arena, workspace ? workspace : "."));
    return below ? below : source;
}

static void annotate_finding(Buf *out, Arena *scratch, const TestResult *result,
                             const DeviceResult *device, const SanitizerFinding *finding) {
    buf_puts(out, device->excuse ? "::warning " : "::error ");
    add_property(out, "file=", path_in_checkout(scratch, finding->loc.file));
    buf_printf(out, ",line=%d,", finding->loc.line);
    add_property(out, "title=", outcome_name(scratch, result));
    buf_puts(out, "::");
    add_encoded(out, str_of(sanitizer_finding_text(scratch, finding)), "%\n");
    buf_putc(out, '\n');
}

void github_annotate(Buf *out, Arena *scratch, const TestResult *result, Runs runs) {
    VEC_EACH (device, &result->devices) {
        if (!verdict_is_failure(device_result_verdict(device)))
            continue;
        buf_puts(out, device->excuse ? "::warning " : "::error ");
        if (result->source) {
            add_property(out, "file=", path_in_checkout(scratch, result->source));
            buf_printf(out, ",line=%d,", device->line ? device->line : 1);
        }
        add_property(out, "title=",
                     str_printf(scratch, "%s: %s on %s", verdict_name(device->verdict),
                                outcome_name(scratch, result),
                                outcome_place(scratch, device, runs)));
        buf_puts(out, "::");
        Str log = str_trim(outcome_log(device));
        add_encoded(out, text_shorten(scratch, log, MESSAGE_BYTES), "%\n");
        if (device->reproduce)
            buf_puts(out, "%0AReproduce: ");
        add_encoded(out, str_of(device->reproduce), "%\n");
        buf_putc(out, '\n');
        VEC_EACH (finding, &device->launches.findings)
            if (finding->loc.file)
                annotate_finding(out, scratch, result, device, finding);
    }
}
