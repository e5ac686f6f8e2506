#include "backend/inference.h"

#include "backend/feature_tables.h"

#include <string.h>

void facts_set_architecture(Facts facts, const char *name) {
    static const char *const prefixes[] = {"nvidia_gpu_", "amd_gpu_", "intel_gpu_", "intel_cpu_"};
    facts_add(facts, str_printf(facts.arena, "arch-%s", name));
    Str arch = str_of(name);
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        str_skip(&arch, str_of(prefixes[i]));
    facts_set(facts, "arch", arch.ptr);
    if (str_skip(&arch, STR("sm_")))
        facts_set(facts, "sm", facts_version_in(facts.arena, arch));
    feature_tables_describe_architecture(facts, name);
}

void facts_set_intel_ip(Facts facts, uint32_t ip_version) {
    unsigned architecture = ip_version >> 22, release = (ip_version >> 14) & 0xff;
    bool gpu = facts_has(facts, "gpu");
    const char *key = gpu ? str_printf(facts.arena, "%u.%u", architecture, release)
                          : str_printf(facts.arena, "%u", ip_version);
    if (gpu && architecture)
        facts_set(facts, "ip_version", str_printf(facts.arena, "%s.%u", key, ip_version & 0x3f));
    const char *name = feature_tables_intel_architecture(facts.arena, key);
    if (name || !gpu)
        facts_set_architecture(facts, name ? name : "x86_64");
}

// What SYCL's driver-version directives compare: the build in 1.3.26370 or 23.22.26370.18, the last
// two fields of 31.0.101.4502, or all of the CPU runtime's version.
static void set_intel_driver(Facts facts, const char *version) {
    Words fields = words_split(facts.arena, str_of(version), ".");
    const char *name = NULL, *value = version;
    if (facts_has(facts, "cpu")) {
        name = "intel-driver-cpu";
    } else if (fields.count >= 3 && strlen(fields.items[2]) == 5) {
        name = "intel-driver-lin";
        value = fields.items[2];
    } else if (fields.count == 4 && strlen(fields.items[2]) == 3) {
        name = "intel-driver-win";
        value = words_join(facts.arena, words_from(fields, 2), ".");
    }
    if (name)
        features_set_value(facts.arena, &facts.device->features, name, value);
}

void facts_finish(Facts facts, Devices *devices) {
    Device *device = facts.device;
    facts_identify(facts.arena, device);
    const char *version = facts_version_in(facts.arena, str_of(device->driver));
    if (version)
        features_set_value(facts.arena, &device->features, "driver", version);
    if (version && facts_has(facts, "intel"))
        set_intel_driver(facts, version);
    feature_tables_infer(facts);
    VEC_PUSH(facts.arena, devices, device);
}
