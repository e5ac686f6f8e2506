#include "device/pin.h"

#include "backend/registry.h"

// The separator between devices in this variable, or NULL if the variable is not a list.
static const char *separator_in(const Backend *backend, Str variable) {
    if (str_is(variable, "GPULIT_DEVICE"))
        return ",";
    if (str_is(variable, "ONEAPI_DEVICE_SELECTOR"))
        return ";";
    for (size_t i = 0; backend && i < backend->lists.count; i++)
        if (str_is(variable, backend->lists.items[i].variable))
            return backend->lists.items[i].separator;
    return NULL;
}

static void join_entry(Arena *arena, const Backend *backend, Env *pins, const char *entry) {
    Str name, value;
    str_cut(str_of(entry), '=', &name, &value);
    const char *separator = separator_in(backend, name);
    const char *earlier = separator ? env_get(*pins, str_dup(arena, name)) : NULL;
    if (earlier)
        entry =
            str_printf(arena, "%.*s=%s%s%.*s", STR_ARG(name), earlier, separator, STR_ARG(value));
    env_put(arena, pins, entry);
}

Words pin_join(Arena *arena, Devices held) {
    const Backend *backend = backend_find(held.items[0]->backend);
    Env pins = {0};
    VEC_EACH (device, &held) {
        join_entry(arena, backend, &pins, str_printf(arena, "GPULIT_DEVICE=%s", (*device)->id));
        VEC_EACH (entry, &(*device)->pin)
            join_entry(arena, backend, &pins, *entry);
    }
    if (backend && backend->pin_together)
        backend->pin_together(arena, &pins, held.count);
    return pins.entries;
}
