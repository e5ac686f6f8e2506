// The first line is the parameter sycl_devices, and the rest is what sycl-ls printed.
#include "device/sycl/sycl_ls.h"

#include "device/sycl/sycl_devices.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Diag diag = {0};
    Str selection, listing;
    str_cut((Str){(const char *)data, size}, '\n', &selection, &listing);
    SyclRequest request = {.selection = str_dup(&arena, selection)};
    Devices listed = {0};
    SyclChoice choice;
    bool understood = sycl_ls_parse(&arena, listing, &listed, &diag);
    BUG_UNLESS(understood == !diag.warnings);
    if (sycl_devices_choose(&arena, &request, listed, &choice, &diag)) {
        devices_group(choice.devices);
        sycl_devices_summarize(&arena, &request, listed, choice.devices, &(Features){0});
    }
    diag_release(&diag);
    arena_release(&arena);
    return 0;
}
