#include "fuzz/launch_fuzz.h"
#include "unit/launch/fake_shaders.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Str text = {(const char *)data, size};
    if (str_has(text, STR("file")))
        return -1;
    Fake fake;
    fake_init(&fake);
    fake_take_shaders(&fake);
    return fuzz_on(&fake, "t.comp", text, NULL);
}
