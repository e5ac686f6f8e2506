// Compiles only if our declarations of the CUDA driver and NVRTC agree with the toolkit's.
#define _Noreturn
#include "backend/cuda/cuda_api.h"
#include "compile/nvrtc/nvrtc_api.h"

#include <cuda.h>
#include <nvrtc.h>
#include <type_traits>

#define SAME(ours, theirs) static_assert((long)(ours) == (long)(theirs), #ours);

#define X(name, value) SAME(CUDA_##name, CU_DEVICE_ATTRIBUTE_##name)
CUDA_DEVICE_ATTRIBUTES(X)
#undef X
#define X(name, value) SAME(CUDA_##name, CU_##name)
CUDA_CONSTANTS(X)
#undef X
#define X(name, value) SAME(CUDA_FAILURE_##name, CUDA_ERROR_##name)
CUDA_ERRORS(X)
#undef X
SAME(NVRTC_FAILURE_INVALID_OPTION, NVRTC_ERROR_INVALID_OPTION)
SAME(NVRTC_FAILURE_COMPILATION, NVRTC_ERROR_COMPILATION)

SAME(sizeof(CudaUuid), sizeof(CUuuid))
SAME(sizeof(CudaLaunchAttribute), sizeof(CUlaunchAttribute))
SAME(offsetof(CudaLaunchAttribute, value.cluster), offsetof(CUlaunchAttribute, value.clusterDim))
SAME(sizeof(CudaLaunchConfig), sizeof(CUlaunchConfig))
SAME(offsetof(CudaLaunchConfig, block), offsetof(CUlaunchConfig, blockDimX))
SAME(offsetof(CudaLaunchConfig, shared), offsetof(CUlaunchConfig, sharedMemBytes))
SAME(offsetof(CudaLaunchConfig, stream), offsetof(CUlaunchConfig, hStream))
SAME(offsetof(CudaLaunchConfig, attributes), offsetof(CUlaunchConfig, attrs))
SAME(offsetof(CudaLaunchConfig, attribute_count), offsetof(CUlaunchConfig, numAttrs))

// A type as it is passed: an enumeration is an int, and our structures are the toolkit's.
template <class T> struct Passed { using Type = std::conditional_t<std::is_enum_v<T>, int, T>; };
template <class T> struct Passed<T *> {
    using Type = typename Passed<std::remove_const_t<T>>::Type *;
};
template <> struct Passed<CudaUuid> { using Type = CUuuid; };
template <> struct Passed<CudaLaunchConfig> { using Type = CUlaunchConfig; };
template <class Result, class... Parameters> struct Passed<Result(Parameters...)> {
    using Type = typename Passed<Result>::Type(typename Passed<Parameters>::Type...);
};

#define SAME_FUNCTION(ours, theirs)                                                                \
    static_assert(std::is_same_v<Passed<decltype(ours)>::Type, Passed<decltype(&theirs)>::Type>,   \
                  #theirs);

#define X(member, symbol, optional, parameters) SAME_FUNCTION(CudaApi::member, symbol)
CUDA_FUNCTIONS(X)
#undef X
#define X(name, parameters) SAME_FUNCTION(NvrtcApi::name, nvrtc##name)
NVRTC_FUNCTIONS(X)
