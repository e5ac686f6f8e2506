// What probing needs of Level Zero, declared here so that building needs no SDK.
// tests/e2e/devices/declarations.test compares it with ze_api.h.
#pragma once

#include <stdint.h>

#define LEVEL_ZERO_LIBRARY "libze_loader.so.1"

typedef uint32_t ZeResult; // 0 is success
typedef struct _ze_driver_handle_t *ZeDriver;
typedef struct _ze_device_handle_t *ZeDevice;

enum {
    ZE_NO_DRIVER = 0x78000001, // ZE_RESULT_ERROR_UNINITIALIZED
    ZE_GPUS_ONLY = 1,
    ZE_TYPE_GPU = 1,
    ZE_TYPE_CPU = 2,
    ZE_FLAG_INTEGRATED = 1,
    ZE_MODULE_FP16 = 1,
    ZE_MODULE_FP64 = 2,
    ZE_MODULE_INT64_ATOMICS = 4,
    ZE_ACCESS_READ_WRITE = 1,
    ZE_ACCESS_CONCURRENT_ATOMIC = 8,
};

// The `type` of each structure below.
enum {
    ZE_DRIVER = 1,
    ZE_DEVICE = 3,
    ZE_COMPUTE = 4,
    ZE_MODULE = 5,
    ZE_MEMORY = 7,
    ZE_ACCESS = 8,
    ZE_IMAGE = 0xa,
    ZE_PCI = 0x10008,
    ZE_IP_VERSION = 0x1000f,
};

typedef struct ZeHeader {
    uint32_t type;
    void *next;
} ZeHeader;

typedef struct ZeDriverProperties {
    ZeHeader header;
    unsigned char uuid[16];
    uint32_t version;
} ZeDriverProperties;

typedef struct ZeExtension {
    char name[256];
    uint32_t version;
} ZeExtension;

typedef struct ZeDeviceProperties {
    ZeHeader header;
    uint32_t type, vendor_id, device_id, flags, subdevice_id, clock_rate;
    uint64_t max_alloc_size;
    uint32_t max_contexts, max_priority, threads_per_eu, eu_simd_width;
    uint32_t eus_per_subslice, subslices_per_slice, slices;
    uint64_t timer_resolution;
    uint32_t timestamp_bits, kernel_timestamp_bits;
    unsigned char uuid[16];
    char name[256];
} ZeDeviceProperties;

// Chained to ZeDeviceProperties.
typedef struct ZeIpVersion {
    ZeHeader header;
    uint32_t version;
} ZeIpVersion;

typedef struct ZeComputeProperties {
    ZeHeader header;
    uint32_t max_group_size, max_group_sizes[3], max_group_counts[3], local_memory;
    uint32_t sub_group_size_count, sub_group_sizes[8];
} ZeComputeProperties;

typedef struct ZeModuleProperties {
    ZeHeader header;
    uint32_t spirv_version, flags, fp16, fp32, fp64, max_arguments_size, printf_buffer_size;
    unsigned char native_kernel[16];
} ZeModuleProperties;

typedef struct ZeMemoryProperties {
    ZeHeader header;
    uint32_t flags, clock_rate, bus_width;
    uint64_t size;
    char name[256];
} ZeMemoryProperties;

typedef struct ZeAccessProperties {
    ZeHeader header;
    uint32_t host, device, shared, shared_across_devices, shared_system;
} ZeAccessProperties;

typedef struct ZeImageProperties {
    ZeHeader header;
    uint32_t max_1d, max_2d, max_3d;
    uint64_t max_buffer_size;
    uint32_t max_slices, max_samplers, max_read_arguments, max_write_arguments;
} ZeImageProperties;

typedef struct ZePciProperties {
    ZeHeader header;
    uint32_t domain, bus, slot, function;
    int32_t generation, width;
    int64_t bandwidth;
} ZePciProperties;

// X(name without its `ze`, optional, parameters). Each gives a ZeResult.
#define LEVEL_ZERO_FUNCTIONS(X)                                                                    \
    X(Init, false, (uint32_t))                                                                     \
    X(DriverGet, false, (uint32_t *, ZeDriver *))                                                  \
    X(DriverGetProperties, false, (ZeDriver, ZeDriverProperties *))                                \
    X(DriverGetExtensionProperties, false, (ZeDriver, uint32_t *, ZeExtension *))                  \
    X(DriverGetExtensionFunctionAddress, true, (ZeDriver, const char *, void **))                  \
    X(DeviceGet, false, (ZeDriver, uint32_t *, ZeDevice *))                                        \
    X(DeviceGetProperties, false, (ZeDevice, ZeDeviceProperties *))                                \
    X(DeviceGetComputeProperties, false, (ZeDevice, ZeComputeProperties *))                        \
    X(DeviceGetModuleProperties, false, (ZeDevice, ZeModuleProperties *))                          \
    X(DeviceGetMemoryProperties, false, (ZeDevice, uint32_t *, ZeMemoryProperties *))              \
    X(DeviceGetMemoryAccessProperties, false, (ZeDevice, ZeAccessProperties *))                    \
    X(DeviceGetImageProperties, false, (ZeDevice, ZeImageProperties *))                            \
    X(DevicePciGetPropertiesExt, true, (ZeDevice, ZePciProperties *))

typedef struct LevelZeroApi {
#define X(name, optional, parameters) __typeof__(ZeResult parameters) *(name);
    LEVEL_ZERO_FUNCTIONS(X)
#undef X
} LevelZeroApi;
