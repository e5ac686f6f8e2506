# What people write in place of a feature's name, so that a warning can give the right one. Keys are
# compared in lower case, and without their punctuation. features.yml has the names themselves.

# The names that are compared. A bound must match `form`, and `also` has other names for the value.
values:
  sm:
    form: '\d\d+'
    example: "90"
    also: [cc, compute, compute-capability, cuda-arch, sm-version]
  local-mem:
    form: '0|\d{3,}|\d+[KMGT]'
    example: 48K
    also: [local-mem-size, local-memory, shared-mem, shared-mem-size, shared-memory, smem]
  global-mem:
    form: '0|\d{4,}|\d+[KMGT]'
    example: 16G
    also: [global-mem-size, global-memory, device-memory, memory, vram]
  max-work-group-size:
    form: '\d+K?'
    example: "1024"
    also: [work-group-size, max-threads-per-block, max-block-size]
  compute-units: {form: '\d+', example: "64", also: [max-compute-units, multiprocessors, sm-count]}
  opencl-version: {form: &version '\d\d?(\.\d+)*', example: "3.0", also: [opencl, cl-version]}
  opencl-c-version: {form: *version, example: "1.2", also: [opencl-c]}
  cuda-version: {form: *version, example: "12.8", also: [cuda]}
  vulkan-version: {form: *version, example: "1.3", also: [vulkan, vk-version]}
  ip-version: {form: *version, example: "12.60"}
  driver: {form: &any '\d+(\.\d+)*', example: "580.65", also: [driver-version]}
  intel-driver-lin: {form: *any, example: "27501"}
  intel-driver-win: {form: *any, example: "101.4943"}
  intel-driver-cpu: {form: *any, example: "2026"}

synonyms:
  aspect-fp64: [double, doubles, f64, float64]
  aspect-fp16: [half, f16, float16]
  aspect-atomic64: [int64-atomics, atomics64]
  cluster-group: [cluster, clusters, cluster-launch]
  cooperative-launch: [cooperative]
  tensor-maps: [tma]
  level_zero: [l0, ze]
  opencl: [ocl]
  hip: [rocm]
  vulkan: [vk]
  lavapipe: [llvmpipe, lvp]

# Beginnings that are left out, the likeliest first.
missing: [
  aspect-, aspect-ext_oneapi_, aspect-ext_intel_, aspect-usm_, gpu-intel-, gpu-nvidia-, gpu-amd-, gpu-,
  arch-, arch-intel_gpu_, target-, system-, cl_, cl_khr_, __opencl_c_]

# Beginnings that are added.
needless: [aspect-, has-, have-, supports-, device-, target-]

# Families whose members end in a number, and what is written before that number.
numbered:
  sg-: [sg, sub-group, sub-group-size, sub-group-sizes, warp, warp-size]
  grf-: [grf, grf-size, grf-sizes]
  arch-nvidia_gpu_sm_: [arch-sm, nvidia-gpu-sm]
  arch-amd_gpu_gfx: [gfx, arch-gfx, amd-gpu-gfx]

# What the members of the open families look like. No other name of a family is suggested.
members: [
  "sg-[0-9]*", gpu-intel-*, gpu-nvidia-*, gpu-amd-*, "arch-nvidia_gpu_sm_[0-9]*", cl_khr_*, cl_ext_*,
  cl_intel_*, cl_nv_*, cl_amd_*, cl_arm_*, __opencl_c_*, ZE_extension_*, ZE_experimental_*, ZE_intel_*,
  VK_KHR_*, VK_EXT_*, VK_AMD_*, VK_NV_*]

# Names that only some back ends can have, which are not suggested to a suite without those. The
# first row that fits counts, and a final * stands for any ending.
only:
  - back_ends: [vulkan]
    names: [vulkan, vulkan-version, lavapipe, validation-layer, VK_*, shader*, subgroup*]
  - back_ends: [opencl]
    names: [opencl, opencl-*, cl_*, __opencl_c_*, pocl, oclgrind, rusticl, spirv, intel-driver-cpu, arch-x86_64]
  - back_ends: [cuda]
    names: [cuda, cuda-version, tensor-maps, target-nvidia, aspect-ext_oneapi_cuda_*]
  - {back_ends: [hip], names: [hip, hip_amd, target-amd]}
  - {back_ends: [level_zero], names: [level_zero*, ZE_*]}
  - {back_ends: [native_cpu], names: [native_cpu, target-native_cpu]}
  - {back_ends: [offload], names: [offload]}
  - {back_ends: [cuda, hip], names: [cluster-group, cooperative-launch]}
  - {back_ends: [cuda, opencl], names: [sm, arch-nvidia_*]}
  - {back_ends: [cuda, opencl, vulkan], names: [nvidia, gpu-nvidia-*]}
  - {back_ends: [hip, opencl], names: [arch-amd_*]}
  - {back_ends: [hip, opencl, vulkan], names: [amd, gpu-amd-*]}
  - {back_ends: [level_zero, opencl, vulkan], names: [intel]}
  - back_ends: [level_zero, opencl]
    names: [
      intel-*, ip-version, grf-*, arch-intel_*, gpu-intel-*, spir-family, target-spir*,
      aspect-ext_intel_esimd, aspect-ext_intel_gpu_*]
  - back_ends: [native_cpu, opencl, vulkan]
    names: [cpu, aspect-cpu, accelerator, aspect-accelerator]
