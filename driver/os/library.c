#include "os/library.h"

#include <dlfcn.h>

// The loader starts its message with the file that it could not find, which may be one that the
// library needs rather than the library itself.
static bool is_absent(const char *file, Str complaint) {
    return str_skip(&complaint, str_of(file)) && str_starts(complaint, STR(": cannot open"));
}

// A preloaded tool such as Oclgrind wins, as under ordinary linking. The library is then made
// global, so that the tool can find the real function behind its own.
static void *find_function(const char *file, void *library, const char *name) {
    void *preloaded = dlsym(RTLD_DEFAULT, name);
    if (preloaded)
        dlopen(file, RTLD_LAZY | RTLD_GLOBAL);
    return preloaded ? preloaded : dlsym(library, name);
}

Loaded library_load(const char *file, const LibrarySymbol *symbols, void *table, Diag *diag) {
    void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    if (!library) {
        const char *complaint = dlerror();
        if (is_absent(file, str_of(complaint)))
            return LOAD_ABSENT;
        diag_warning(diag, NOWHERE, "cannot load %s: %s", file, complaint);
        return LOAD_BROKEN;
    }
    for (const LibrarySymbol *symbol = symbols; symbol->name; symbol++) {
        void *function = find_function(file, library, symbol->name);
        if (!function && !symbol->optional) {
            diag_warning(diag, NOWHERE, "%s is too old or damaged: it lacks %s", file,
                         symbol->name);
            return LOAD_BROKEN;
        }
        memcpy((char *)table + symbol->offset, &function, sizeof(function));
    }
    return LOADED;
}

const char *library_uuid_text(Arena *arena, const unsigned char bytes[16]) {
    Buf text = {0};
    for (int i = 0; i < 16; i++)
        buf_printf(&text, "%s%02x", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "", bytes[i]);
    return buf_finish(&text, arena).ptr;
}

#ifdef GPULIT_SANITIZE
// Vulkan's loader unloads a driver after a probe, and the leak check would then report whatever
// that driver's variables held.
int dlclose(void *handle) {
    (void)handle;
    return 0;
}
#endif
