#include "backend/facts.h"

#include "backend/feature_tables.h"
#include "os/library.h"

#include <ctype.h>
#include <inttypes.h>

Facts facts_begin(Arena *arena, const char *backend, int ordinal, const char *type, Str name) {
    Device *device = ARENA_NEW(arena, Device);
    *device = (Device){
        .backend = backend, .type = type, .name = str_dup(arena, str_trim(name)), .driver = ""};
    facts_number(arena, device, ordinal);
    Facts facts = {arena, device};
    facts_add(facts, backend);
    facts_add(facts, type);
    facts_add(facts, str_printf(arena, "aspect-%s", type));
    if (str_is(STR("gpu"), type))
        facts_add_name(facts, name);
    facts_set(facts, "sub_group_sizes", "");
    facts_set(facts, "grf_sizes", "");
    return facts;
}

void facts_add(Facts facts, const char *feature) {
    features_add(facts.arena, &facts.device->features, feature);
}

void facts_add_if(Facts facts, bool present, const char *feature) {
    if (present)
        facts_add(facts, feature);
}

bool facts_has(Facts facts, const char *feature) {
    return features_has(&facts.device->features, str_of(feature));
}

void facts_set(Facts facts, const char *property, const char *text) {
    if (text)
        map_put(facts.arena, &facts.device->properties, str_of(property), (void *)text);
}

void facts_set_number(Facts facts, const char *property, uint64_t number) {
    if (number)
        facts_set(facts, property, str_printf(facts.arena, "%" PRIu64, number));
}

void facts_set_vendor(Facts facts, uint64_t pci_vendor) {
    facts_add_if(facts, pci_vendor == VENDOR_AMD, "amd");
    facts_add_if(facts, pci_vendor == VENDOR_NVIDIA, "nvidia");
    facts_add_if(facts, pci_vendor == VENDOR_INTEL, "intel");
}

void facts_set_pci(Facts facts, unsigned domain, unsigned bus, unsigned slot, unsigned function) {
    facts.device->pci = str_printf(facts.arena, "%04x:%02x:%02x.%x", domain, bus, slot, function);
}

void facts_set_uuid(Facts facts, const unsigned char bytes[16]) {
    static const unsigned char zeros[16];
    if (memcmp(bytes, zeros, sizeof(zeros)) != 0)
        facts.device->uuid = library_uuid_text(facts.arena, bytes);
}

void facts_set_sub_group_sizes(Facts facts, Sizes sizes) {
    Words texts = {0};
    uint64_t least = 0, most = 0;
    VEC_EACH (size, &sizes) {
        if (!*size)
            continue;
        VEC_PUSH(facts.arena, &texts, str_printf(facts.arena, "%" PRIu64, *size));
        facts_add(facts, str_printf(facts.arena, "sg-%" PRIu64, *size));
        least = !least || *size < least ? *size : least;
        most = *size > most ? *size : most;
    }
    facts_add_if(facts, most > 1, "sub-groups");
    facts_set(facts, "sub_group_sizes", words_join(facts.arena, texts, ","));
    facts_set_number(facts, "min_sub_group_size", least);
    facts_set_number(facts, "max_sub_group_size", most);
}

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

void facts_add_name(Facts facts, Str name) {
    Buf slug = {0};
    buf_puts(&slug, "gpu");
    bool gap = true;
    for (size_t i = 0; i < name.len; i++) {
        unsigned char byte = name.ptr[i];
        if (isalnum(byte))
            buf_printf(&slug, "%s%c", gap ? "-" : "", tolower(byte));
        gap = !isalnum(byte);
    }
    Str feature = buf_finish(&slug, facts.arena);
    facts_add_if(facts, !str_is(feature, "gpu"), feature.ptr);
}

const char *facts_version_in(Arena *arena, Str text) {
    size_t start = 0;
    while (start < text.len && !isdigit((unsigned char)text.ptr[start]))
        start++;
    size_t end = start;
    for (size_t at = start; at < text.len; at++) {
        if (isdigit((unsigned char)text.ptr[at]))
            end = at + 1;
        else if (text.ptr[at] != '.' || end != at)
            break;
    }
    return end > start ? str_dup(arena, str_slice(text, start, end)) : NULL;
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

int facts_next_ordinal(Devices devices, const char *backend) {
    int count = 0;
    VEC_EACH (device, &devices)
        count += strcmp((*device)->backend, backend) == 0;
    return count;
}

void facts_number(Arena *arena, Device *device, int ordinal) {
    Facts facts = {arena, device};
    device->ordinal = ordinal;
    device->id = str_printf(arena, "%s:%d", device->backend, ordinal);
    facts_set(facts, "id", device->id);
    facts_set(facts, "ordinal", str_printf(arena, "%d", ordinal));
}

void facts_identify(Arena *arena, Device *device) {
    Facts facts = {arena, device};
    device->kind = str_printf(arena, "%s:%s", device->backend, device->name);
    facts_set(facts, "backend", device->backend);
    facts_set(facts, "type", device->type);
    facts_set(facts, "name", device->name);
    facts_set(facts, "driver", device->driver);
    facts_set(facts, "uuid", device->uuid);
    facts_set(facts, "pci", device->pci);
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
