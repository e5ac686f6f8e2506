#include "launch/npy.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    NpyArray array;
    if (npy_parse((Str){(const char *)data, size}, &array))
        return 0;
    for (size_t i = 0; i < array.count; i++) {
        uint64_t bits = 0;
        number_encode((Number){array.type, scalar_decode(array.type, npy_bits(&array, i))},
                      i % SCALAR_COUNT, &bits);
    }
    return 0;
}
