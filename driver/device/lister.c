#include "device/lister.h"

const char *lister_setting(const ListerRequest *request, const char *name) {
    const char *value = map_get(&request->settings, str_of(name));
    return value ? value : "";
}
