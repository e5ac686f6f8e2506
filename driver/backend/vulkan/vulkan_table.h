// What Khronos's registry says of features and of SPIR-V. It is newer than the headers that gpulit
// is built with. A list of names is one text, with spaces between them.
#pragma once

#include "backend/vulkan/vulkan_api.h"

// The extensions that a compute shader can use. A device is opened with all that it has.
extern const char vulkan_extensions[];

// A struct of feature bits. Versions are written as 12 for 1.2.
typedef struct FeatureStruct {
    uint32_t type;
    unsigned since;         // every device of this version knows it; or 0
    unsigned until;         // from this version on another struct has its bits; or 0
    const char *extensions; // a device with one of these knows it too
    const char *names;
} FeatureStruct;
// The first is that of Vulkan 1.0, which starts a chain. A zeroed one ends the list.
extern const FeatureStruct vulkan_feature_structs[];

// A capability or an extension of SPIR-V.
typedef struct SpirvNeed {
    const char *name;
    const char *enablers; // features, extensions and versions, of which the device needs one
    uint32_t number;      // of a capability
} SpirvNeed;
// A zeroed one ends each list.
extern const SpirvNeed vulkan_capability_needs[], vulkan_extension_needs[];
