#include "device/sycl/sycl_ls.h"

#include "backend/inference.h"
#include "base/bounds.h"
#include "device/lister.h"
#include "device/survey.h"
#include "os/clock.h"
#include "os/process.h"

#include <errno.h>

// The output has a line for each device, and then a block for each in the same order:
//
//   [opencl:cpu][opencl:0] Intel(R) OpenCL, AMD EPYC OpenCL 3.0 (Build 0) [2026.20.1]
//   Platform [#1]:
//       Vendor   : Intel(R) Corporation
//           Device [#0]:
//           Type              : cpu
//           Aspects           : cpu fp16 fp64
//
// Under SYCL_DEVICE_ALLOWLIST the numbers and the `Device` lines are left out.
typedef struct Listed {
    const char *backend, *type;
    Map *platform, *fields; // from a label to a C string
} Listed;

typedef struct Listing {
    Arena *arena;
    VEC(Listed) devices;
    size_t described;
    Map *platform, *block; // `block` takes the next fields
} Listing;

static const char *field(const Map *block, const char *label) {
    return block ? map_get(block, str_of(label)) : NULL;
}

// Before 2024 the line began `[ext_oneapi_cuda:gpu:0]`.
static void read_summary(Listing *listing, Str line) {
    Str tag, backend, type, rest;
    if (!str_cut(line, ']', &tag, &rest) || !str_cut(tag, ':', &backend, &type))
        return;
    str_cut(type, ':', &type, &rest);
    str_skip(&backend, STR("ext_oneapi_"));
    const char *name =
        str_is(type, "acc") || str_is(type, "fpga") ? "accelerator" : str_dup(listing->arena, type);
    if (words_has(WORDS("cpu", "gpu", "accelerator"), name))
        VEC_PUSH(listing->arena, &listing->devices,
                 (Listed){str_dup(listing->arena, backend), name});
}

static void begin_device(Listing *listing) {
    listing->block = ARENA_NEW(listing->arena, Map);
    if (listing->described < listing->devices.count) {
        listing->devices.items[listing->described].platform = listing->platform;
        listing->devices.items[listing->described].fields = listing->block;
    }
    listing->described++;
}

static void read_line(Listing *listing, Str line) {
    Arena *arena = listing->arena;
    size_t colon = str_find(line, STR(": "));
    if (!listing->platform && str_skip(&line, STR("["))) {
        read_summary(listing, line);
    } else if (str_starts(line, STR("Platform [#"))) {
        listing->block = listing->platform = ARENA_NEW(arena, Map);
    } else if (str_starts(line, STR("Device [#"))) {
        begin_device(listing);
    } else if (listing->block && colon != STR_NONE) {
        Str label = str_trim(str_slice(line, 0, colon));
        if (str_is(label, "Type") &&
            (listing->block == listing->platform || field(listing->block, "Type")))
            begin_device(listing);
        map_put(arena, listing->block, label, str_dup(arena, str_trim(str_from(line, colon + 1))));
    }
}

static void read_vendor(Facts facts, const Listed *listed) {
    const char *vendor = field(listed->fields, "Vendor");
    Str platform = str_of(field(listed->platform, "Name"));
    facts_set(facts, "vendor", vendor);
    facts_set(facts, "platform", platform.ptr);
    facts_add_name(facts, platform);
    facts_add_name(facts, str_of(facts.device->name));
    if (str_is(str_of(vendor), INTEL_VENDOR) ||
        str_is(str_of(field(listed->platform, "Vendor")), INTEL_VENDOR))
        facts_set_vendor(facts, VENDOR_INTEL);
    else if (facts_has(facts, "cuda") || str_has(platform, STR("CUDA")))
        facts_set_vendor(facts, VENDOR_NVIDIA);
    else if (facts_has(facts, "hip") || str_has(platform, STR("AMDGPU")))
        facts_set_vendor(facts, VENDOR_AMD);
    facts_add_if(facts, facts_has(facts, "level_zero") && str_has(platform, STR("V2")),
                 "level_zero_v2_adapter");
}

static void read_abilities(Facts facts, const Map *fields) {
    Str rest = str_of(field(fields, "Aspects")), word;
    while (str_next_word(&rest, &word))
        facts_add(facts, str_printf(facts.arena, "aspect-%.*s", STR_ARG(word)));
    Sizes sizes = {0};
    int64_t size;
    for (rest = str_of(field(fields, "info::device::sub_group_sizes"));
         str_next_word(&rest, &word);)
        if (str_to_int(word, &size) && size > 0)
            VEC_PUSH(facts.arena, &sizes, size);
    facts_set_sub_group_sizes(facts, sizes);
    // Aliases follow the main name: "intel_gpu_acm_g10 / intel_gpu_dg2_g10".
    rest = str_of(field(fields, "Architecture"));
    if (str_next_word(&rest, &word) && !str_is(word, "unknown"))
        facts_set_architecture(facts, str_dup(facts.arena, word));
}

static void add_device(Arena *arena, const Listed *listed, Devices *devices) {
    const Map *fields = listed->fields;
    Facts facts = facts_begin(arena, listed->backend, facts_next_ordinal(*devices, listed->backend),
                              listed->type, str_of(field(fields, "Name")));
    facts.device->listed_by = &sycl_lister;
    if (field(fields, "Driver"))
        facts.device->driver = field(fields, "Driver");
    // Older releases print the bytes in decimal, which cannot be read back.
    Str uuid = str_of(field(fields, "UUID"));
    if (uuid.len == 36 && uuid.ptr[8] == '-' && strspn(uuid.ptr, "0-") < uuid.len)
        facts.device->uuid = uuid.ptr;
    facts_set(facts, "device_id", field(fields, "DeviceID"));
    read_vendor(facts, listed);
    read_abilities(facts, fields);
    facts_finish(facts, devices);
}

bool sycl_ls_parse(Arena *arena, Str text, Devices *devices, Diag *diag) {
    Listing listing = {arena};
    for (Str line; str_next_line(&text, &line);)
        read_line(&listing, str_trim(line));
    if (listing.described != listing.devices.count) {
        diag_warning(diag, NOWHERE, "sycl-ls --verbose lists %zu devices and describes %zu",
                     listing.devices.count, listing.described);
        return false;
    }
    if (listing.described > MAX_PROFILE_DEVICES) {
        diag_warning(diag, NOWHERE, "sycl-ls lists more devices than the limit of %d",
                     MAX_PROFILE_DEVICES);
        return false;
    }
    VEC_EACH (listed, &listing.devices)
        add_device(arena, listed, devices);
    return true;
}

// Whether a line of standard error is noise. Under --verbose the loader reports on every adapter
// that it tries. That matters only for an adapter that exists and lacks a dependency, where the
// error starts with the dependency's name.
static bool is_chatter(Str line) {
    Str adapter;
    if (!str_skip(&line, STR("<LOADER>[INFO]: ")))
        return !line.len || str_starts(line, STR("INFO: Output filtered")) ||
               str_starts(line, STR("To see device ids"));
    return !str_skip(&line, STR("failed to load adapter '")) ||
           (str_cut(line, '\'', &adapter, &line) && str_skip(&line, STR(" with error: ")) &&
            str_skip(&line, adapter) && str_starts(line, STR(": cannot open")));
}

// Shows the end of the standard error, where the cause of a crash is.
static void show_errors(Arena *arena, Str err, Diag *diag) {
    enum { MOST_LINES = 20 };
    StrList lines = {0};
    for (Str line; str_next_line(&err, &line);)
        if (!is_chatter(str_trim(line)))
            VEC_PUSH(arena, &lines, line);
    for (size_t i = lines.count > MOST_LINES ? lines.count - MOST_LINES : 0; i < lines.count; i++)
        diag_hint(diag, "%.*s", STR_ARG(lines.items[i]));
}

// After an exception sycl-ls still exits with 0, and its last device may be incomplete.
static bool read_listing(Arena *arena, const char *program, const Ran *ran, Devices *devices,
                         Diag *diag) {
    if (ran->exit.status || ran->exit.timed_out)
        diag_warning(diag, NOWHERE, "%s --verbose %s", program, process_describe(arena, ran->exit));
    else if (str_has(ran->err, STR("SYCL Exception encountered")))
        diag_warning(diag, NOWHERE, "%s --verbose stopped at an exception", program);
    else
        return sycl_ls_parse(arena, ran->out, devices, diag);
    return false;
}

bool sycl_ls_run(Arena *arena, const char *program, Env env, Devices *devices, Diag *diag) {
    // With a selector set, sycl-ls would not print the device numbers that selectors use.
    env_unset(arena, &env, "ONEAPI_DEVICE_SELECTOR");
    Spawn spawn = {.program = program, .argv = WORDS(program, "--verbose"), .env = env};
    Ran ran;
    if (!process_run(arena, spawn, clock_now() + survey_seconds(diag), &ran)) {
        diag_warning(diag, NOWHERE, "cannot run %s: %s", program, strerror(errno));
        return false;
    }
    bool has_listed = read_listing(arena, program, &ran, devices, diag);
    if (has_listed && !devices->count)
        diag_warning(diag, NOWHERE, "%s lists no device", program);
    if (!devices->count)
        show_errors(arena, ran.err, diag);
    VEC_EACH (device, devices)
        (*device)->lister = program;
    return has_listed;
}
