# What follows from a device's answers. docs/devices.md describes the features.

# Names that expressions can compare, and the property that each is read from.
values:
  sm: sm
  local-mem: local_mem_size
  global-mem: global_mem_size
  max-work-group-size: max_work_group_size
  compute-units: compute_units
  opencl-version: opencl_version
  opencl-c-version: opencl_c_version
  cuda-version: cuda_version
  vulkan-version: vulkan_version
  ip-version: ip_version

# Applied in order: a device for which `when` holds gets the features of `add` and the properties of
# `set`. The aspects are those that SYCL's adapters would report, and are not added to a device that
# sycl-ls listed.
rules:
  # SYCL hides NVIDIA's and AMD's OpenCL platforms, so they have no target.
  - when: level_zero || ((opencl || offload) && !nvidia && !amd)
    add: [target-spir, spir-family]
    set: {sycl_triple: spir64}
  - when: cuda || (offload && nvidia)
    add: [target-nvidia]
    set: {sycl_triple: nvptx64-nvidia-cuda}
  - when: hip || (offload && amd)
    add: [target-amd]
    set: {sycl_triple: amdgcn-amd-amdhsa}
  - when: native_cpu
    add: [target-native_cpu]
    set: {sycl_triple: native_cpu}
  - when: spir-family
    add:
      - aspect-ext_oneapi_tangle
      - aspect-ext_oneapi_tangle_group
      - aspect-ext_oneapi_private_alloca
      - aspect-ext_oneapi_virtual_functions
  - when: spir-family && intel && gpu
    add: [aspect-ext_intel_esimd]
  - when: (spir-family || cuda) && sub-groups
    add:
      - aspect-ext_oneapi_ballot_group
      - aspect-ext_oneapi_fixed_size_group
      - aspect-ext_oneapi_opportunistic_group
      - aspect-ext_oneapi_fragment
      - aspect-ext_oneapi_chunk
  - when: images && !hip
    add: [aspect-ext_intel_legacy_image]

  # OpenCL
  - {when: opencl, add: [aspect-ext_oneapi_srgb]}
  - {when: opencl-version >= 2.0 && opencl-version < 3.0, add: [non-uniform-work-groups]}
  - {when: cl_khr_fp16, add: [aspect-fp16]}
  - {when: cl_khr_fp64, add: [aspect-fp64]}
  - {when: cl_khr_int64_base_atomics && cl_khr_int64_extended_atomics, add: [aspect-atomic64]}
  - {when: cl_khr_subgroups || cl_intel_subgroups, add: [sub-groups]}
  - {when: cl_intel_devicelib_assert, add: [aspect-ext_oneapi_native_assert]}
  - {when: cl_ext_float_atomics, add: [aspect-ext_oneapi_atomic16]}
  - {when: cl_khr_pci_bus_info, add: [aspect-ext_intel_pci_address]}
  - {when: cl_khr_device_uuid, add: [aspect-ext_intel_device_info_uuid]}
  - when: cl_intel_device_attribute_query || level_zero
    add:
      - aspect-ext_intel_device_id
      - aspect-ext_intel_device_info_ip_version
      - aspect-ext_intel_gpu_slices
      - aspect-ext_intel_gpu_subslices_per_slice
      - aspect-ext_intel_gpu_eu_count_per_subslice
      - aspect-ext_intel_gpu_hw_threads_per_eu
  - when: (cl_intel_device_attribute_query && gpu) || level_zero
    add: [aspect-ext_intel_gpu_eu_count]

  # The vendors' own APIs
  - when: level_zero || cuda || hip
    add:
      - aspect-online_compiler
      - aspect-online_linker
      - aspect-queue_profiling
      - aspect-ext_intel_device_id
      - aspect-ext_intel_device_info_uuid
      - aspect-ext_intel_pci_address
      - aspect-ext_intel_memory_clock_rate
      - aspect-ext_intel_memory_bus_width
      - aspect-ext_oneapi_native_assert
      - aspect-ext_oneapi_limited_graph
      - aspect-ext_oneapi_queue_profiling_tag
  - when: level_zero || cuda
    add:
      - aspect-ext_oneapi_virtual_mem
      - aspect-ext_oneapi_async_memory_alloc
      - aspect-ext_oneapi_external_memory_import
  - when: cuda || hip
    add: [aspect-usm_device_allocations, aspect-ext_intel_free_memory, aspect-ext_oneapi_graph]

  # Level Zero
  - when: level_zero
    add:
      - aspect-ext_intel_gpu_eu_simd_width
      - aspect-ext_oneapi_exportable_device_mem
      - aspect-ext_oneapi_ipc_memory
  - {when: level_zero && gpu, add: [aspect-ext_intel_spill_memory_size]}
  - {when: level_zero && driver >= 1.6.34666, add: [aspect-ext_oneapi_clock_sub_group]}
  - {when: level_zero && ip-version >= 20.1, add: [level_zero_v2_adapter]}
  - {when: ZE_experimental_bindless_image, add: [aspect-ext_oneapi_bindless_images]}
  - {when: ZE_experimental_mutable_command_list, add: [aspect-ext_oneapi_graph]}

  # CUDA
  - {when: cuda && sm >= 53, add: [aspect-fp16]}
  - {when: cuda && sm >= 60, add: [aspect-atomic64]}
  - {when: cuda && sm >= 80, add: [aspect-ext_oneapi_cuda_async_barrier]}
  - {when: cuda && cluster-group, add: [aspect-ext_oneapi_cuda_cluster_group]}
  - {when: aspect-ext_oneapi_cuda_cluster_group, add: [cluster-group]}
  - when: cuda
    add:
      - images
      - aspect-fp64
      - aspect-ext_intel_legacy_image
      - aspect-ext_oneapi_mipmap
      - aspect-ext_oneapi_mipmap_anisotropy
      - aspect-ext_oneapi_mipmap_level_reference
      - aspect-ext_oneapi_cubemap
      - aspect-ext_oneapi_cubemap_seamless_filtering
      - aspect-ext_oneapi_image_array
      - aspect-ext_oneapi_unique_addressing_per_dim
      - aspect-ext_oneapi_external_semaphore_import
      - aspect-ext_oneapi_bindless_images_gather
      - aspect-ext_oneapi_bindless_sampled_image_fetch_1d_usm
      - aspect-ext_oneapi_bindless_sampled_image_fetch_2d
      - aspect-ext_oneapi_bindless_sampled_image_fetch_2d_usm
      - aspect-ext_oneapi_bindless_sampled_image_fetch_3d
  - when: cuda || (hip && images)
    add:
      - aspect-ext_oneapi_bindless_images
      - aspect-ext_oneapi_bindless_images_shared_usm
      - aspect-ext_oneapi_bindless_images_1d_usm
      - aspect-ext_oneapi_bindless_images_2d_usm
      - aspect-ext_oneapi_bindless_images_sample_2d_usm

  # HIP
  - {when: hip, add: [hip_amd, aspect-fp16, aspect-usm_host_allocations]}
  - {when: hip && images, add: [aspect-ext_oneapi_bindless_images_sample_1d_usm]}

  # Vulkan
  - {when: vulkan, add: [images]}
  - {when: shaderFloat16, add: [aspect-fp16]}
  - {when: shaderFloat64, add: [aspect-fp64]}
  - {when: shaderBufferInt64Atomics, add: [aspect-atomic64]}

# The other names that a device may have. A name that is nowhere on this page is taken for a slip.
names: [
  opencl, cuda, level_zero, hip, vulkan, native_cpu, offload, cpu, gpu, accelerator,
  intel, nvidia, amd, pocl, oclgrind, rusticl, lavapipe, validation-layer, spirv,
  cooperative-launch, tensor-maps,
  sanitize, sanitize-memory, sanitize-race, sanitize-init, sanitize-sync,
  driver, intel-driver-lin, intel-driver-win, intel-driver-cpu,
  arch-x86_64, target-spir_gen, target-spir_x86_64,
  aspect-cpu, aspect-gpu, aspect-accelerator, aspect-custom, aspect-emulated, aspect-host_debuggable,
  aspect-image, aspect-usm_shared_allocations, aspect-usm_system_allocations,
  aspect-usm_atomic_host_allocations, aspect-usm_atomic_shared_allocations,
  aspect-ext_intel_current_clock_throttle_reasons, aspect-ext_intel_device_info_luid,
  aspect-ext_intel_device_info_node_mask, aspect-ext_intel_fan_speed,
  aspect-ext_intel_fpga_task_sequence, aspect-ext_intel_max_mem_bandwidth,
  aspect-ext_intel_mem_channel, aspect-ext_intel_power_limits,
  aspect-ext_oneapi_bindless_sampled_image_fetch_1d, aspect-ext_oneapi_clock_device,
  aspect-ext_oneapi_clock_work_group, aspect-ext_oneapi_is_component, aspect-ext_oneapi_is_composite,
  aspect-ext_oneapi_is_integrated_gpu,
]

# Names that begin so are open-ended.
families: [sg-, gpu-, arch-nvidia_gpu_sm_, arch-amd_gpu_gfx, cl_, __opencl_c_, ZE_, VK_]
