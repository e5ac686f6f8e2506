// Builds a Device from what an API says about it. A back end asks the API, and the tables in
// config/tables/ infer the rest.
#pragma once

#include "base/diag.h"
#include "model/device.h"

// A device under construction.
typedef struct Facts {
    Arena *arena;
    Device *device;
} Facts;

typedef VEC(uint64_t) Sizes;

#define INTEL_VENDOR "Intel(R) Corporation"

// PCI vendor IDs.
enum { VENDOR_AMD = 0x1002, VENDOR_NVIDIA = 0x10de, VENDOR_INTEL = 0x8086 };

Facts facts_begin(Arena *arena, const char *backend, int ordinal, const char *type, Str name);
void facts_add(Facts facts, const char *feature);
void facts_add_if(Facts facts, bool present, const char *feature);
bool facts_has(Facts facts, const char *feature);
// Properties. A NULL text or a zero is unknown, and sets nothing.
void facts_set(Facts facts, const char *property, const char *text);
void facts_set_number(Facts facts, const char *property, uint64_t number);

void facts_set_vendor(Facts facts, uint64_t pci_vendor);
// An address as Device.pci has it.
const char *facts_pci_text(Arena *arena, unsigned domain, unsigned bus, unsigned slot,
                           unsigned function);
// All zeros is no UUID.
void facts_set_uuid(Facts facts, const unsigned char bytes[16]);
void facts_set_sub_group_sizes(Facts facts, Sizes sizes);
// Adds `gpu-` and the name in lower case, with hyphens for all but letters and digits.
void facts_add_name(Facts facts, Str name);

// How many of the devices are of this back end.
int facts_next_ordinal(Devices devices, const char *backend);
// Sets the ordinal, and the ID that goes with it.
void facts_number(Arena *arena, Device *device, int ordinal);
// Sets the kind, and the properties that repeat the device's own fields.
void facts_identify(Arena *arena, Device *device);
// The first dotted number in a text such as "OpenCL 3.0 PoCL", or NULL.
const char *facts_version_in(Arena *arena, Str text);
