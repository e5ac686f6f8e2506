#include "unit/launch/fake_shaders.h"

#include "fuzz/launch_fuzz.h"

// The folder does not exist, so no FILE can be read.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Fake fake;
    fake_init(&fake);
    fake_take_shaders(&fake);
    return fuzz_on(&fake, "/dev/null/t.amber", (Str){(const char *)data, size}, "amber");
}
