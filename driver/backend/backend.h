// All that gpulit knows of one API. Each subfolder has one, and backend/registry.c lists them.
// Only a worker or `gpulit launch` may call the functions, since they load a vendor's library.
#pragma once

#include "backend/sanitizer.h"
#include "compile/compiler.h"
#include "launch/runtime.h"

struct Session;

// A variable of Device.pin that can list several devices. Every other variable has the same value
// for all twins.
typedef struct PinList {
    const char *variable, *separator;
} PinList;

// Each function gives ENDED_PASSED, or writes the cause to the session's Diag.
typedef struct Backend {
    const char *name;
    const char *library;       // "libcuda.so.1"
    const char *advice;        // what to install to get a device
    const char *type, *vendor; // the type and vendor features that all of its devices have, or NULL
    // Lists the devices, and sets each Device.pin. A library that is not installed, or that has no
    // card, gives no devices and no message. Any warning means that the library failed, so devices
    // may be missing.
    void (*probe)(Arena *arena, Devices *devices, Diag *diag);
    VEC(PinList) lists;
    // Optional. Corrects the pins of `count` devices after they have been joined into lists.
    void (*pin_together)(Arena *arena, Env *pins, size_t count);
    // Optional. Adds the features that its devices may have, beyond those of config/tables/.
    void (*list_features)(Arena *arena, Words *names);
    // Workers are pinned, since the library starts every card that it sees, even a hung one.
    bool pins_workers;
    const Sanitizer *sanitizer; // or NULL

    // The rest is for a back end on which gpulit can launch kernels.
    const Runtime *runtime; // without find_kernel, which the slot answers from `open_kernel`
    Layout layout;
    unsigned formats;    // a bit for each Format that it loads
    Compilers compilers; // the built-in ones; the first with a suffix is its default
    Words suffixes;      // of the sources that only its preset's compilers take
    // A kernel `fill(int *data, int first)` that sets data[i] to first + i, to check a card with.
    const char *health_file, *health_source;
    Str health_program; // in place of the source, where no text can be loaded without a compiler
    size_t state_size;
    // Called before every task; the device stays open from the first. May adjust Session.runtime.
    Ending (*open)(struct Session *);
    // ENDED_FAILED means that the program is at fault, and the log says how.
    Ending (*load)(struct Session *, const KernelBuild *build, Program *, Str *log);
    // Adds what can be learnt only from the loaded program. Clears the kernel's symbol if the
    // program has no such kernel.
    Ending (*open_kernel)(struct Session *, const Program *, ProgramKernel *, KernelInfo *info);
    // Fetches a loaded program's binary, if it can. NULL if this back end's compilers return
    // binaries themselves.
    void (*save)(struct Session *, Program *);
    // Releases the program and its kernels.
    void (*unload)(struct Session *, Program *);
    // False if the loaded program surely has no variables that its kernels can change.
    bool (*may_have_variables)(struct Session *, const KernelBuild *build, const Program *);
    // Optional. Speeds up copies from and to this host memory. If true, `unlock_pages` must follow.
    bool (*lock_pages)(struct Session *, char *start, size_t size);
    void (*unlock_pages)(struct Session *, char *start);
} Backend;
