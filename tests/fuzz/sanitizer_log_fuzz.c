// A sanitizer's log, as each back end's tool reads it.
#include "backend/registry.h"
#include "base/bounds.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Words backends = backend_names(&arena);
    VEC_EACH (name, &backends) {
        const Sanitizer *sanitizer = backend_sanitizer(*name);
        if (!sanitizer)
            continue;
        SanitizerLog log = sanitizer_read(&arena, sanitizer, (Str){(const char *)data, size});
        BUG_UNLESS(log.findings.count <= MAX_KEPT_FINDINGS);
        VEC_EACH (finding, &log.findings)
            BUG_UNLESS(finding->count && finding->check && sanitizer_finding_text(&arena, finding));
    }
    arena_release(&arena);
    return 0;
}
