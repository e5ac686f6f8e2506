// Compiles only if backend/level_zero/level_zero_api.h agrees with the SDK's header.
#include "backend/level_zero/level_zero_api.h"

#include <level_zero/ze_api.h>
#include <stddef.h>

#define SAME(ours, theirs) _Static_assert((long)(ours) == (long)(theirs), #ours)
#define STRUCT(Ours, type, theirs, THEIRS)                                                         \
    SAME(sizeof(Ours), sizeof(ze_##theirs##_t));                                                   \
    SAME(type, ZE_STRUCTURE_TYPE_##THEIRS)
#define FIELD(Ours, ours, theirs, field)                                                           \
    SAME(offsetof(Ours, ours), offsetof(ze_##theirs##_t, field))

SAME(ZE_NO_DRIVER, ZE_RESULT_ERROR_UNINITIALIZED);
SAME(ZE_GPUS_ONLY, ZE_INIT_FLAG_GPU_ONLY);
SAME(ZE_TYPE_GPU, ZE_DEVICE_TYPE_GPU);
SAME(ZE_TYPE_CPU, ZE_DEVICE_TYPE_CPU);
SAME(ZE_FLAG_INTEGRATED, ZE_DEVICE_PROPERTY_FLAG_INTEGRATED);
SAME(ZE_MODULE_FP16, ZE_DEVICE_MODULE_FLAG_FP16);
SAME(ZE_MODULE_FP64, ZE_DEVICE_MODULE_FLAG_FP64);
SAME(ZE_MODULE_INT64_ATOMICS, ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS);
SAME(ZE_ACCESS_READ_WRITE, ZE_MEMORY_ACCESS_CAP_FLAG_RW);
SAME(ZE_ACCESS_CONCURRENT_ATOMIC, ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT_ATOMIC);
SAME(sizeof(ZeExtension), sizeof(ze_driver_extension_properties_t));

STRUCT(ZeDriverProperties, ZE_DRIVER, driver_properties, DRIVER_PROPERTIES);
FIELD(ZeDriverProperties, version, driver_properties, driverVersion);

STRUCT(ZeDeviceProperties, ZE_DEVICE, device_properties, DEVICE_PROPERTIES);
FIELD(ZeDeviceProperties, header.next, device_properties, pNext);
FIELD(ZeDeviceProperties, type, device_properties, type);
FIELD(ZeDeviceProperties, device_id, device_properties, deviceId);
FIELD(ZeDeviceProperties, flags, device_properties, flags);
FIELD(ZeDeviceProperties, max_alloc_size, device_properties, maxMemAllocSize);
FIELD(ZeDeviceProperties, eus_per_subslice, device_properties, numEUsPerSubslice);
FIELD(ZeDeviceProperties, slices, device_properties, numSlices);
FIELD(ZeDeviceProperties, uuid, device_properties, uuid);
FIELD(ZeDeviceProperties, name, device_properties, name);

STRUCT(ZeComputeProperties, ZE_COMPUTE, device_compute_properties, DEVICE_COMPUTE_PROPERTIES);
FIELD(ZeComputeProperties, max_group_size, device_compute_properties, maxTotalGroupSize);
FIELD(ZeComputeProperties, local_memory, device_compute_properties, maxSharedLocalMemory);
FIELD(ZeComputeProperties, sub_group_sizes, device_compute_properties, subGroupSizes);

STRUCT(ZeModuleProperties, ZE_MODULE, device_module_properties, DEVICE_MODULE_PROPERTIES);
FIELD(ZeModuleProperties, flags, device_module_properties, flags);

STRUCT(ZeMemoryProperties, ZE_MEMORY, device_memory_properties, DEVICE_MEMORY_PROPERTIES);
FIELD(ZeMemoryProperties, size, device_memory_properties, totalSize);

STRUCT(ZeAccessProperties, ZE_ACCESS, device_memory_access_properties,
       DEVICE_MEMORY_ACCESS_PROPERTIES);
FIELD(ZeAccessProperties, host, device_memory_access_properties, hostAllocCapabilities);
FIELD(ZeAccessProperties, shared, device_memory_access_properties,
      sharedSingleDeviceAllocCapabilities);
FIELD(ZeAccessProperties, shared_system, device_memory_access_properties,
      sharedSystemAllocCapabilities);

STRUCT(ZeImageProperties, ZE_IMAGE, device_image_properties, DEVICE_IMAGE_PROPERTIES);
FIELD(ZeImageProperties, max_1d, device_image_properties, maxImageDims1D);

STRUCT(ZePciProperties, ZE_PCI, pci_ext_properties, PCI_EXT_PROPERTIES);
FIELD(ZePciProperties, slot, pci_ext_properties, address.device);

// The headers of API 1.4 lack it.
#ifdef ZE_DEVICE_IP_VERSION_EXT_NAME
STRUCT(ZeIpVersion, ZE_IP_VERSION, device_ip_version_ext, DEVICE_IP_VERSION_EXT);
#endif

#define X(name, optional, parameters) SAME(sizeof(&ze##name), sizeof(void *));
LEVEL_ZERO_FUNCTIONS(X)
