# NVIDIA H200 under CUDA, OpenCL and Vulkan, recorded on the card. Its UUID is left out.
version: 1
source: recorded
devices:
  - backend: opencl
    type: gpu
    name: "NVIDIA H200"
    driver: 580.178.04
    pci: "0000:00:06.0"
    features:
      - __opencl_c_3d_image_writes
      - __opencl_c_fp64
      - __opencl_c_images
      - __opencl_c_int64
      - arch-nvidia_gpu_sm_90
      - aspect-atomic64
      - aspect-ext_intel_device_info_uuid
      - aspect-ext_intel_legacy_image
      - aspect-ext_intel_pci_address
      - aspect-ext_oneapi_srgb
      - aspect-fp64
      - aspect-gpu
      - aspect-online_compiler
      - aspect-online_linker
      - aspect-queue_profiling
      - cl_khr_3d_image_writes
      - cl_khr_byte_addressable_store
      - cl_khr_device_uuid
      - cl_khr_external_memory
      - cl_khr_external_memory_opaque_fd
      - cl_khr_external_semaphore
      - cl_khr_external_semaphore_opaque_fd
      - cl_khr_fp64
      - cl_khr_gl_event
      - cl_khr_global_int32_base_atomics
      - cl_khr_global_int32_extended_atomics
      - cl_khr_icd
      - cl_khr_int64_base_atomics
      - cl_khr_int64_extended_atomics
      - cl_khr_local_int32_base_atomics
      - cl_khr_local_int32_extended_atomics
      - cl_khr_pci_bus_info
      - cl_khr_semaphore
      - cl_nv_compiler_options
      - cl_nv_copy_opts
      - cl_nv_create_buffer
      - cl_nv_device_attribute_query
      - cl_nv_kernel_attribute
      - cl_nv_pragma_unroll
      - gpu
      - gpu-nvidia-h200
      - images
      - nvidia
      - opencl
    values:
      compute-units: 132
      driver: 580.178.04
      global-mem: 150109880320
      local-mem: 49152
      max-work-group-size: 1024
      opencl-c-version: 1.2
      opencl-version: 3.0
      sm: 90
    properties:
      address_bits: 64
      arch: sm_90
      compute_units: 132
      constant_mem_size: 65536
      global_mem_size: 150109880320
      grf_sizes: ""
      local_mem_size: 49152
      max_alloc_size: 37527470080
      max_work_group_size: 1024
      opencl_c_version: 1.2
      opencl_version: 3.0
      platform: "NVIDIA CUDA"
      platform_extensions: "cl_khr_global_int32_base_atomics,cl_khr_global_int32_extended_atomics,cl_khr_local_int32_base_atomics,cl_khr_local_int32_extended_atomics,cl_khr_fp64,cl_khr_3d_image_writes,cl_khr_byte_addressable_store,cl_khr_icd,cl_nv_compiler_options,cl_nv_device_attribute_query,cl_nv_pragma_unroll,cl_nv_copy_opts,cl_khr_gl_event,cl_nv_create_buffer,cl_khr_int64_base_atomics,cl_khr_int64_extended_atomics,cl_nv_kernel_attribute,cl_khr_device_uuid,cl_khr_pci_bus_info,cl_khr_external_semaphore,cl_khr_external_memory,cl_khr_external_semaphore_opaque_fd,cl_khr_external_memory_opaque_fd,cl_khr_semaphore"
      sm: 90
      sub_group_sizes: ""
      vendor: "NVIDIA Corporation"
  - backend: cuda
    type: gpu
    name: "NVIDIA H200"
    driver: 580.178.04
    pci: "0000:00:06.0"
    features:
      - arch-nvidia_gpu_sm_90
      - aspect-atomic64
      - aspect-ext_intel_device_id
      - aspect-ext_intel_device_info_uuid
      - aspect-ext_intel_free_memory
      - aspect-ext_intel_legacy_image
      - aspect-ext_intel_memory_bus_width
      - aspect-ext_intel_memory_clock_rate
      - aspect-ext_intel_pci_address
      - aspect-ext_oneapi_async_memory_alloc
      - aspect-ext_oneapi_ballot_group
      - aspect-ext_oneapi_bindless_images
      - aspect-ext_oneapi_bindless_images_1d_usm
      - aspect-ext_oneapi_bindless_images_2d_usm
      - aspect-ext_oneapi_bindless_images_gather
      - aspect-ext_oneapi_bindless_images_sample_2d_usm
      - aspect-ext_oneapi_bindless_images_shared_usm
      - aspect-ext_oneapi_bindless_sampled_image_fetch_1d_usm
      - aspect-ext_oneapi_bindless_sampled_image_fetch_2d
      - aspect-ext_oneapi_bindless_sampled_image_fetch_2d_usm
      - aspect-ext_oneapi_bindless_sampled_image_fetch_3d
      - aspect-ext_oneapi_chunk
      - aspect-ext_oneapi_cubemap
      - aspect-ext_oneapi_cubemap_seamless_filtering
      - aspect-ext_oneapi_cuda_async_barrier
      - aspect-ext_oneapi_cuda_cluster_group
      - aspect-ext_oneapi_external_memory_import
      - aspect-ext_oneapi_external_semaphore_import
      - aspect-ext_oneapi_fixed_size_group
      - aspect-ext_oneapi_fragment
      - aspect-ext_oneapi_graph
      - aspect-ext_oneapi_image_array
      - aspect-ext_oneapi_ipc_memory
      - aspect-ext_oneapi_limited_graph
      - aspect-ext_oneapi_mipmap
      - aspect-ext_oneapi_mipmap_anisotropy
      - aspect-ext_oneapi_mipmap_level_reference
      - aspect-ext_oneapi_native_assert
      - aspect-ext_oneapi_opportunistic_group
      - aspect-ext_oneapi_queue_profiling_tag
      - aspect-ext_oneapi_unique_addressing_per_dim
      - aspect-ext_oneapi_virtual_mem
      - aspect-fp16
      - aspect-fp64
      - aspect-gpu
      - aspect-online_compiler
      - aspect-online_linker
      - aspect-queue_profiling
      - aspect-usm_atomic_shared_allocations
      - aspect-usm_device_allocations
      - aspect-usm_host_allocations
      - aspect-usm_shared_allocations
      - cluster-group
      - cooperative-launch
      - cuda
      - gpu
      - gpu-nvidia-h200
      - images
      - nvidia
      - sg-32
      - sub-groups
      - target-nvidia
      - tensor-maps
    values:
      compute-units: 132
      cuda-version: 13.0
      driver: 580.178.04
      global-mem: 150109880320
      local-mem: 49152
      max-work-group-size: 1024
      sm: 90
    properties:
      arch: sm_90
      compute_units: 132
      constant_mem_size: 65536
      cuda_version: 13.0
      global_mem_size: 150109880320
      grf_sizes: ""
      local_mem_size: 49152
      local_mem_size_optin: 232448
      max_alloc_size: 150109880320
      max_sub_group_size: 32
      max_work_group_size: 1024
      min_sub_group_size: 32
      sm: 90
      sub_group_sizes: 32
      sycl_triple: nvptx64-nvidia-cuda
      vendor: "NVIDIA Corporation"
  - backend: vulkan
    type: gpu
    name: "NVIDIA H200"
    driver: 580.178.04
    pci: "0000:00:06.0"
    features: [
      VK_AMD_buffer_marker, VK_EXT_4444_formats, VK_EXT_attachment_feedback_loop_dynamic_state,
      VK_EXT_attachment_feedback_loop_layout, VK_EXT_blend_operation_advanced,
      VK_EXT_border_color_swizzle, VK_EXT_buffer_device_address, VK_EXT_calibrated_timestamps,
      VK_EXT_color_write_enable, VK_EXT_conditional_rendering, VK_EXT_conservative_rasterization,
      VK_EXT_custom_border_color, VK_EXT_depth_bias_control, VK_EXT_depth_clamp_control,
      VK_EXT_depth_clamp_zero_one, VK_EXT_depth_clip_control, VK_EXT_depth_clip_enable,
      VK_EXT_depth_range_unrestricted, VK_EXT_descriptor_buffer, VK_EXT_descriptor_indexing,
      VK_EXT_device_address_binding_report, VK_EXT_device_fault, VK_EXT_device_generated_commands,
      VK_EXT_discard_rectangles, VK_EXT_display_control,
      VK_EXT_dynamic_rendering_unused_attachments, VK_EXT_extended_dynamic_state,
      VK_EXT_extended_dynamic_state2, VK_EXT_extended_dynamic_state3, VK_EXT_external_memory_host,
      VK_EXT_fragment_shader_interlock, VK_EXT_global_priority, VK_EXT_global_priority_query,
      VK_EXT_graphics_pipeline_library, VK_EXT_host_image_copy, VK_EXT_host_query_reset,
      VK_EXT_image_2d_view_of_3d, VK_EXT_image_drm_format_modifier, VK_EXT_image_robustness,
      VK_EXT_image_sliced_view_of_3d, VK_EXT_image_view_min_lod, VK_EXT_index_type_uint8,
      VK_EXT_inline_uniform_block, VK_EXT_legacy_vertex_attributes, VK_EXT_line_rasterization,
      VK_EXT_load_store_op_none, VK_EXT_map_memory_placed, VK_EXT_memory_budget,
      VK_EXT_memory_priority, VK_EXT_mesh_shader, VK_EXT_multi_draw, VK_EXT_mutable_descriptor_type,
      VK_EXT_nested_command_buffer, VK_EXT_non_seamless_cube_map,
      VK_EXT_pageable_device_local_memory, VK_EXT_pci_bus_info, VK_EXT_physical_device_drm,
      VK_EXT_pipeline_creation_cache_control, VK_EXT_pipeline_creation_feedback,
      VK_EXT_pipeline_library_group_handles, VK_EXT_pipeline_robustness, VK_EXT_post_depth_coverage,
      VK_EXT_present_mode_fifo_latest_ready, VK_EXT_primitive_topology_list_restart,
      VK_EXT_primitives_generated_query, VK_EXT_private_data, VK_EXT_provoking_vertex,
      VK_EXT_queue_family_foreign, VK_EXT_robustness2, VK_EXT_sample_locations,
      VK_EXT_sampler_filter_minmax, VK_EXT_scalar_block_layout, VK_EXT_separate_stencil_usage,
      VK_EXT_shader_atomic_float, VK_EXT_shader_demote_to_helper_invocation,
      VK_EXT_shader_image_atomic_int64, VK_EXT_shader_module_identifier, VK_EXT_shader_object,
      VK_EXT_shader_replicated_composites, VK_EXT_shader_subgroup_ballot,
      VK_EXT_shader_subgroup_vote, VK_EXT_shader_viewport_index_layer, VK_EXT_subgroup_size_control,
      VK_EXT_swapchain_maintenance1, VK_EXT_texel_buffer_alignment, VK_EXT_tooling_info,
      VK_EXT_transform_feedback, VK_EXT_vertex_attribute_divisor,
      VK_EXT_vertex_attribute_robustness, VK_EXT_vertex_input_dynamic_state,
      VK_EXT_ycbcr_2plane_444_formats, VK_EXT_ycbcr_image_arrays, VK_GOOGLE_hlsl_functionality1,
      VK_GOOGLE_user_type, VK_KHR_16bit_storage, VK_KHR_8bit_storage, VK_KHR_acceleration_structure,
      VK_KHR_bind_memory2, VK_KHR_buffer_device_address, VK_KHR_calibrated_timestamps,
      VK_KHR_compute_shader_derivatives, VK_KHR_cooperative_matrix, VK_KHR_copy_commands2,
      VK_KHR_create_renderpass2, VK_KHR_dedicated_allocation, VK_KHR_deferred_host_operations,
      VK_KHR_depth_clamp_zero_one, VK_KHR_depth_stencil_resolve, VK_KHR_descriptor_update_template,
      VK_KHR_device_group, VK_KHR_draw_indirect_count, VK_KHR_driver_properties,
      VK_KHR_dynamic_rendering, VK_KHR_dynamic_rendering_local_read, VK_KHR_external_fence,
      VK_KHR_external_fence_fd, VK_KHR_external_memory, VK_KHR_external_memory_fd,
      VK_KHR_external_semaphore, VK_KHR_external_semaphore_fd, VK_KHR_format_feature_flags2,
      VK_KHR_fragment_shader_barycentric, VK_KHR_fragment_shading_rate,
      VK_KHR_get_memory_requirements2, VK_KHR_global_priority, VK_KHR_image_format_list,
      VK_KHR_imageless_framebuffer, VK_KHR_incremental_present, VK_KHR_index_type_uint8,
      VK_KHR_line_rasterization, VK_KHR_load_store_op_none, VK_KHR_maintenance1,
      VK_KHR_maintenance2, VK_KHR_maintenance3, VK_KHR_maintenance4, VK_KHR_maintenance5,
      VK_KHR_maintenance6, VK_KHR_maintenance7, VK_KHR_maintenance8, VK_KHR_map_memory2,
      VK_KHR_multiview, VK_KHR_pipeline_binary, VK_KHR_pipeline_executable_properties,
      VK_KHR_pipeline_library, VK_KHR_present_id, VK_KHR_present_wait, VK_KHR_push_descriptor,
      VK_KHR_ray_tracing_maintenance1, VK_KHR_ray_tracing_pipeline, VK_KHR_relaxed_block_layout,
      VK_KHR_sampler_mirror_clamp_to_edge, VK_KHR_sampler_ycbcr_conversion,
      VK_KHR_separate_depth_stencil_layouts, VK_KHR_shader_atomic_int64, VK_KHR_shader_bfloat16,
      VK_KHR_shader_clock, VK_KHR_shader_draw_parameters, VK_KHR_shader_expect_assume,
      VK_KHR_shader_float16_int8, VK_KHR_shader_float_controls, VK_KHR_shader_float_controls2,
      VK_KHR_shader_integer_dot_product, VK_KHR_shader_maximal_reconvergence,
      VK_KHR_shader_non_semantic_info, VK_KHR_shader_quad_control,
      VK_KHR_shader_relaxed_extended_instruction, VK_KHR_shader_subgroup_extended_types,
      VK_KHR_shader_subgroup_rotate, VK_KHR_shader_subgroup_uniform_control_flow,
      VK_KHR_shader_terminate_invocation, VK_KHR_shared_presentable_image, VK_KHR_spirv_1_4,
      VK_KHR_storage_buffer_storage_class, VK_KHR_swapchain, VK_KHR_swapchain_mutable_format,
      VK_KHR_synchronization2, VK_KHR_timeline_semaphore, VK_KHR_uniform_buffer_standard_layout,
      VK_KHR_variable_pointers, VK_KHR_vertex_attribute_divisor, VK_KHR_video_decode_h264,
      VK_KHR_video_decode_h265, VK_KHR_video_decode_queue, VK_KHR_video_maintenance1,
      VK_KHR_video_maintenance2, VK_KHR_video_queue, VK_KHR_vulkan_memory_model,
      VK_KHR_workgroup_memory_explicit_layout, VK_KHR_zero_initialize_workgroup_memory,
      VK_NVX_binary_import, VK_NVX_image_view_handle, VK_NVX_multiview_per_view_attributes,
      VK_NV_clip_space_w_scaling, VK_NV_compute_shader_derivatives, VK_NV_cooperative_matrix,
      VK_NV_cooperative_matrix2, VK_NV_cooperative_vector, VK_NV_copy_memory_indirect,
      VK_NV_corner_sampled_image, VK_NV_coverage_reduction_mode, VK_NV_dedicated_allocation,
      VK_NV_dedicated_allocation_image_aliasing, VK_NV_descriptor_pool_overallocation,
      VK_NV_device_diagnostic_checkpoints, VK_NV_device_diagnostics_config,
      VK_NV_device_generated_commands, VK_NV_device_generated_commands_compute,
      VK_NV_disk_cache_utils, VK_NV_extended_sparse_address_space, VK_NV_fill_rectangle,
      VK_NV_fragment_coverage_to_color, VK_NV_fragment_shader_barycentric,
      VK_NV_fragment_shading_rate_enums, VK_NV_framebuffer_mixed_samples,
      VK_NV_geometry_shader_passthrough, VK_NV_inherited_viewport_scissor, VK_NV_internal_nvpresent,
      VK_NV_linear_color_attachment, VK_NV_low_latency, VK_NV_low_latency2,
      VK_NV_memory_decompression, VK_NV_mesh_shader, VK_NV_optical_flow, VK_NV_present_barrier,
      VK_NV_present_metering, VK_NV_raw_access_chains, VK_NV_ray_tracing,
      VK_NV_ray_tracing_invocation_reorder, VK_NV_representative_fragment_test,
      VK_NV_sample_mask_override_coverage, VK_NV_scissor_exclusive,
      VK_NV_shader_atomic_float16_vector, VK_NV_shader_image_footprint, VK_NV_shader_sm_builtins,
      VK_NV_shader_subgroup_partitioned, VK_NV_shading_rate_image, VK_NV_viewport_array2,
      VK_NV_viewport_swizzle, alphaToOne, aspect-atomic64, aspect-fp16, aspect-fp64, aspect-gpu,
      bresenhamLines, bufferDeviceAddress, bufferDeviceAddressCaptureReplay,
      bufferDeviceAddressMultiDevice, computeDerivativeGroupLinear, computeDerivativeGroupQuads,
      computeFullSubgroups, cooperativeMatrix, cooperativeMatrixBlockLoads,
      cooperativeMatrixConversions, cooperativeMatrixFlexibleDimensions,
      cooperativeMatrixPerElementOperations, cooperativeMatrixReductions,
      cooperativeMatrixTensorAddressing, cooperativeMatrixWorkgroupScope, cooperativeVector,
      cooperativeVectorTraining, depthBiasClamp, depthBounds, depthClamp,
      descriptorBindingInlineUniformBlockUpdateAfterBind, descriptorBindingPartiallyBound,
      descriptorBindingSampledImageUpdateAfterBind, descriptorBindingStorageBufferUpdateAfterBind,
      descriptorBindingStorageImageUpdateAfterBind,
      descriptorBindingStorageTexelBufferUpdateAfterBind,
      descriptorBindingUniformBufferUpdateAfterBind,
      descriptorBindingUniformTexelBufferUpdateAfterBind, descriptorBindingUpdateUnusedWhilePending,
      descriptorBindingVariableDescriptorCount, descriptorIndexing, drawIndirectCount,
      drawIndirectFirstInstance, dualSrcBlend, dynamicRendering, dynamicRenderingLocalRead,
      fillModeNonSolid, fragmentStoresAndAtomics, fullDrawIndexUint32, geometryShader,
      globalPriorityQuery, gpu, gpu-nvidia-h200, hostImageCopy, hostQueryReset, imageCubeArray,
      imageFootprint, imagelessFramebuffer, images, independentBlend, indexTypeUint8,
      inheritedQueries, inlineUniformBlock, largePoints, logicOp, maintenance4, maintenance5,
      maintenance6, maintenance8, multiDrawIndirect, multiViewport, multiview,
      multiviewGeometryShader, multiviewTessellationShader, nvidia, occlusionQueryPrecise,
      pipelineCreationCacheControl, pipelineProtectedAccess, pipelineRobustness,
      pipelineStatisticsQuery, privateData, pushDescriptor, rectangularLines, robustBufferAccess,
      robustImageAccess, runtimeDescriptorArray, sampleRateShading, samplerAnisotropy,
      samplerFilterMinmax, samplerMirrorClampToEdge, samplerYcbcrConversion, scalarBlockLayout,
      separateDepthStencilLayouts, sg-32, shaderBFloat16CooperativeMatrix, shaderBFloat16Type,
      shaderBufferFloat32AtomicAdd, shaderBufferFloat32Atomics, shaderBufferFloat64AtomicAdd,
      shaderBufferFloat64Atomics, shaderBufferInt64Atomics, shaderClipDistance, shaderCullDistance,
      shaderDemoteToHelperInvocation, shaderDenormPreserveFloat16, shaderDeviceClock,
      shaderDrawParameters, shaderExpectAssume, shaderFloat16, shaderFloat16VectorAtomics,
      shaderFloat64, shaderFloatControls2, shaderImageFloat32AtomicAdd, shaderImageFloat32Atomics,
      shaderImageGatherExtended, shaderImageInt64Atomics, shaderInputAttachmentArrayDynamicIndexing,
      shaderInputAttachmentArrayNonUniformIndexing, shaderInt16, shaderInt64, shaderInt8,
      shaderIntegerDotProduct, shaderMaximalReconvergence, shaderOutputLayer,
      shaderOutputViewportIndex, shaderQuadControl, shaderRawAccessChains,
      shaderRelaxedExtendedInstruction, shaderReplicatedComposites, shaderResourceMinLod,
      shaderResourceResidency, shaderRoundingModeRTEFloat16, shaderRoundingModeRTEFloat32,
      shaderRoundingModeRTEFloat64, shaderRoundingModeRTZFloat32, shaderRoundingModeRTZFloat64,
      shaderSMBuiltins, shaderSampledImageArrayDynamicIndexing,
      shaderSampledImageArrayNonUniformIndexing, shaderSharedFloat32AtomicAdd,
      shaderSharedFloat32Atomics, shaderSharedFloat64AtomicAdd, shaderSharedFloat64Atomics,
      shaderSharedInt64Atomics, shaderSignedZeroInfNanPreserveFloat16,
      shaderSignedZeroInfNanPreserveFloat32, shaderSignedZeroInfNanPreserveFloat64,
      shaderStorageBufferArrayDynamicIndexing, shaderStorageBufferArrayNonUniformIndexing,
      shaderStorageImageArrayDynamicIndexing, shaderStorageImageArrayNonUniformIndexing,
      shaderStorageImageExtendedFormats, shaderStorageImageMultisample,
      shaderStorageImageReadWithoutFormat, shaderStorageImageWriteWithoutFormat,
      shaderStorageTexelBufferArrayDynamicIndexing, shaderStorageTexelBufferArrayNonUniformIndexing,
      shaderSubgroupClock, shaderSubgroupExtendedTypes, shaderSubgroupRotate,
      shaderSubgroupRotateClustered, shaderSubgroupUniformControlFlow, shaderTerminateInvocation,
      shaderTessellationAndGeometryPointSize, shaderUniformBufferArrayDynamicIndexing,
      shaderUniformBufferArrayNonUniformIndexing, shaderUniformTexelBufferArrayDynamicIndexing,
      shaderUniformTexelBufferArrayNonUniformIndexing, shaderZeroInitializeWorkgroupMemory,
      smoothLines, sparseBinding, sparseImageFloat32AtomicAdd, sparseImageFloat32Atomics,
      sparseImageInt64Atomics, sparseResidency16Samples, sparseResidency2Samples,
      sparseResidency4Samples, sparseResidency8Samples, sparseResidencyAliased,
      sparseResidencyBuffer, sparseResidencyImage2D, sparseResidencyImage3D, stippledBresenhamLines,
      stippledRectangularLines, stippledSmoothLines, storageBuffer16BitAccess,
      storageBuffer8BitAccess, storagePushConstant16, storagePushConstant8, sub-groups,
      subgroupArithmetic, subgroupBallot, subgroupBasic, subgroupBroadcastDynamicId,
      subgroupClustered, subgroupPartitioned, subgroupQuad, subgroupRotate, subgroupRotateClustered,
      subgroupShuffle, subgroupShuffleRelative, subgroupSizeControl, subgroupVote, synchronization2,
      tessellationShader, textureCompressionBC, timelineSemaphore,
      uniformAndStorageBuffer16BitAccess, uniformAndStorageBuffer8BitAccess,
      uniformBufferStandardLayout, variableMultisampleRate, variablePointers,
      variablePointersStorageBuffer, vertexAttributeInstanceRateDivisor,
      vertexAttributeInstanceRateZeroDivisor, vertexPipelineStoresAndAtomics, vulkan,
      vulkanMemoryModel, vulkanMemoryModelAvailabilityVisibilityChains,
      vulkanMemoryModelDeviceScope, wideLines, workgroupMemoryExplicitLayout,
      workgroupMemoryExplicitLayout16BitAccess, workgroupMemoryExplicitLayout8BitAccess,
      workgroupMemoryExplicitLayoutScalarBlockLayout]
    values:
      driver: 580.178.04
      global-mem: 150754820096
      local-mem: 49152
      max-work-group-size: 1024
      vulkan-version: 1.4
    properties:
      constant_mem_size: 65536
      global_mem_size: 150754820096
      grf_sizes: ""
      local_mem_size: 49152
      max_alloc_size: 4294967295
      max_sub_group_size: 32
      max_work_group_size: 1024
      min_sub_group_size: 32
      push_constants_size: 256
      sub_group_sizes: 32
      target_env: vulkan1.3
      vulkan_version: 1.4
