// Written by tests/vulkan/make_table.py.
#include "backend/vulkan/vulkan_table.h"

const char vulkan_extensions[] =
    "VK_AMD_gcn_shader VK_AMD_gpu_shader_half_float VK_AMD_gpu_shader_int16 VK_AMD_shader_ballot "
    "VK_AMD_shader_image_load_store_lod VK_AMD_shader_trinary_minmax "
    "VK_AMD_texture_gather_bias_lod VK_ARM_shader_core_builtins VK_EXT_descriptor_indexing "
    "VK_EXT_scalar_block_layout VK_EXT_shader_atomic_float VK_EXT_shader_atomic_float2 "
    "VK_EXT_shader_demote_to_helper_invocation VK_EXT_shader_float8 "
    "VK_EXT_shader_image_atomic_int64 VK_EXT_shader_long_vector "
    "VK_EXT_shader_replicated_composites VK_EXT_shader_subgroup_ballot "
    "VK_EXT_shader_subgroup_partitioned VK_EXT_shader_subgroup_vote VK_EXT_subgroup_size_control "
    "VK_GOOGLE_decorate_string VK_GOOGLE_hlsl_functionality1 VK_GOOGLE_user_type "
    "VK_INTEL_shader_integer_functions2 VK_KHR_16bit_storage VK_KHR_8bit_storage "
    "VK_KHR_buffer_device_address VK_KHR_compute_shader_derivatives VK_KHR_cooperative_matrix "
    "VK_KHR_format_feature_flags2 VK_KHR_maintenance4 VK_KHR_maintenance8 VK_KHR_maintenance9 "
    "VK_KHR_portability_subset VK_KHR_shader_atomic_int64 VK_KHR_shader_bfloat16 "
    "VK_KHR_shader_clock VK_KHR_shader_expect_assume VK_KHR_shader_float16_int8 "
    "VK_KHR_shader_float_controls VK_KHR_shader_float_controls2 VK_KHR_shader_fma "
    "VK_KHR_shader_integer_dot_product VK_KHR_shader_maximal_reconvergence "
    "VK_KHR_shader_non_semantic_info VK_KHR_shader_quad_control "
    "VK_KHR_shader_relaxed_extended_instruction VK_KHR_shader_subgroup_extended_types "
    "VK_KHR_shader_subgroup_rotate VK_KHR_shader_subgroup_uniform_control_flow "
    "VK_KHR_shader_terminate_invocation VK_KHR_shader_untyped_pointers VK_KHR_spirv_1_4 "
    "VK_KHR_storage_buffer_storage_class VK_KHR_timeline_semaphore "
    "VK_KHR_uniform_buffer_standard_layout VK_KHR_variable_pointers VK_KHR_vulkan_memory_model "
    "VK_KHR_workgroup_memory_explicit_layout VK_KHR_zero_initialize_workgroup_memory "
    "VK_NV_compute_shader_derivatives VK_NV_cooperative_matrix2 VK_NV_cooperative_vector "
    "VK_NV_raw_access_chains VK_NV_shader_atomic_float16_vector VK_NV_shader_image_footprint "
    "VK_NV_shader_sm_builtins VK_NV_shader_subgroup_partitioned";

const FeatureStruct vulkan_feature_structs[] = {
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, 11, 0, "",
     "robustBufferAccess fullDrawIndexUint32 imageCubeArray independentBlend geometryShader "
     "tessellationShader sampleRateShading dualSrcBlend logicOp multiDrawIndirect "
     "drawIndirectFirstInstance depthClamp depthBiasClamp fillModeNonSolid depthBounds wideLines "
     "largePoints alphaToOne multiViewport samplerAnisotropy textureCompressionETC2 "
     "textureCompressionASTC_LDR textureCompressionBC occlusionQueryPrecise "
     "pipelineStatisticsQuery vertexPipelineStoresAndAtomics fragmentStoresAndAtomics "
     "shaderTessellationAndGeometryPointSize shaderImageGatherExtended "
     "shaderStorageImageExtendedFormats shaderStorageImageMultisample "
     "shaderStorageImageReadWithoutFormat shaderStorageImageWriteWithoutFormat "
     "shaderUniformBufferArrayDynamicIndexing shaderSampledImageArrayDynamicIndexing "
     "shaderStorageBufferArrayDynamicIndexing shaderStorageImageArrayDynamicIndexing "
     "shaderClipDistance shaderCullDistance shaderFloat64 shaderInt64 shaderInt16 "
     "shaderResourceResidency shaderResourceMinLod sparseBinding sparseResidencyBuffer "
     "sparseResidencyImage2D sparseResidencyImage3D sparseResidency2Samples "
     "sparseResidency4Samples sparseResidency8Samples sparseResidency16Samples "
     "sparseResidencyAliased variableMultisampleRate inheritedQueries"},
    {1000120000, 11, 12, "VK_KHR_variable_pointers",
     "variablePointersStorageBuffer variablePointers"},
    {1000083000, 11, 12, "VK_KHR_16bit_storage",
     "storageBuffer16BitAccess uniformAndStorageBuffer16BitAccess storagePushConstant16 "
     "storageInputOutput16"},
    {1000175000, 0, 12, "VK_KHR_shader_subgroup_extended_types", "shaderSubgroupExtendedTypes"},
    {1000413000, 0, 13, "VK_KHR_maintenance4", "maintenance4"},
    {1000574000, 0, 0, "VK_KHR_maintenance8", "maintenance8"},
    {1000584000, 0, 0, "VK_KHR_maintenance9", "maintenance9"},
    {1000082000, 0, 12, "VK_KHR_shader_float16_int8", "shaderFloat16 shaderInt8"},
    {1000161001, 0, 12, "VK_EXT_descriptor_indexing",
     "shaderInputAttachmentArrayDynamicIndexing shaderUniformTexelBufferArrayDynamicIndexing "
     "shaderStorageTexelBufferArrayDynamicIndexing shaderUniformBufferArrayNonUniformIndexing "
     "shaderSampledImageArrayNonUniformIndexing shaderStorageBufferArrayNonUniformIndexing "
     "shaderStorageImageArrayNonUniformIndexing shaderInputAttachmentArrayNonUniformIndexing "
     "shaderUniformTexelBufferArrayNonUniformIndexing "
     "shaderStorageTexelBufferArrayNonUniformIndexing "
     "descriptorBindingUniformBufferUpdateAfterBind descriptorBindingSampledImageUpdateAfterBind "
     "descriptorBindingStorageImageUpdateAfterBind descriptorBindingStorageBufferUpdateAfterBind "
     "descriptorBindingUniformTexelBufferUpdateAfterBind "
     "descriptorBindingStorageTexelBufferUpdateAfterBind descriptorBindingUpdateUnusedWhilePending "
     "descriptorBindingPartiallyBound descriptorBindingVariableDescriptorCount "
     "runtimeDescriptorArray"},
    {1000207000, 0, 12, "VK_KHR_timeline_semaphore", "timelineSemaphore"},
    {1000177000, 0, 12, "VK_KHR_8bit_storage",
     "storageBuffer8BitAccess uniformAndStorageBuffer8BitAccess storagePushConstant8"},
    {1000211000, 0, 12, "VK_KHR_vulkan_memory_model",
     "vulkanMemoryModel vulkanMemoryModelDeviceScope "
     "vulkanMemoryModelAvailabilityVisibilityChains"},
    {1000180000, 0, 12, "VK_KHR_shader_atomic_int64",
     "shaderBufferInt64Atomics shaderSharedInt64Atomics"},
    {1000260000, 0, 0, "VK_EXT_shader_atomic_float",
     "shaderBufferFloat32Atomics shaderBufferFloat32AtomicAdd shaderBufferFloat64Atomics "
     "shaderBufferFloat64AtomicAdd shaderSharedFloat32Atomics shaderSharedFloat32AtomicAdd "
     "shaderSharedFloat64Atomics shaderSharedFloat64AtomicAdd shaderImageFloat32Atomics "
     "shaderImageFloat32AtomicAdd sparseImageFloat32Atomics sparseImageFloat32AtomicAdd"},
    {1000273000, 0, 0, "VK_EXT_shader_atomic_float2",
     "shaderBufferFloat16Atomics shaderBufferFloat16AtomicAdd shaderBufferFloat16AtomicMinMax "
     "shaderBufferFloat32AtomicMinMax shaderBufferFloat64AtomicMinMax shaderSharedFloat16Atomics "
     "shaderSharedFloat16AtomicAdd shaderSharedFloat16AtomicMinMax shaderSharedFloat32AtomicMinMax "
     "shaderSharedFloat64AtomicMinMax shaderImageFloat32AtomicMinMax "
     "sparseImageFloat32AtomicMinMax"},
    {1000201000, 0, 0, "VK_KHR_compute_shader_derivatives VK_NV_compute_shader_derivatives",
     "computeDerivativeGroupQuads computeDerivativeGroupLinear"},
    {1000204000, 0, 0, "VK_NV_shader_image_footprint", "imageFootprint"},
    {1000221000, 0, 12, "VK_EXT_scalar_block_layout", "scalarBlockLayout"},
    {1000253000, 0, 12, "VK_KHR_uniform_buffer_standard_layout", "uniformBufferStandardLayout"},
    {1000257000, 0, 12, "VK_KHR_buffer_device_address",
     "bufferDeviceAddress bufferDeviceAddressCaptureReplay bufferDeviceAddressMultiDevice"},
    {1000209000, 0, 0, "VK_INTEL_shader_integer_functions2", "shaderIntegerFunctions2"},
    {1000181000, 0, 0, "VK_KHR_shader_clock", "shaderSubgroupClock shaderDeviceClock"},
    {1000154000, 0, 0, "VK_NV_shader_sm_builtins", "shaderSMBuiltins"},
    {1000276000, 0, 13, "VK_EXT_shader_demote_to_helper_invocation",
     "shaderDemoteToHelperInvocation"},
    {1000225002, 0, 13, "VK_EXT_subgroup_size_control", "subgroupSizeControl computeFullSubgroups"},
    {49, 12, 0, "",
     "storageBuffer16BitAccess uniformAndStorageBuffer16BitAccess storagePushConstant16 "
     "storageInputOutput16 multiview multiviewGeometryShader multiviewTessellationShader "
     "variablePointersStorageBuffer variablePointers protectedMemory samplerYcbcrConversion "
     "shaderDrawParameters"},
    {51, 12, 0, "",
     "samplerMirrorClampToEdge drawIndirectCount storageBuffer8BitAccess "
     "uniformAndStorageBuffer8BitAccess storagePushConstant8 shaderBufferInt64Atomics "
     "shaderSharedInt64Atomics shaderFloat16 shaderInt8 descriptorIndexing "
     "shaderInputAttachmentArrayDynamicIndexing shaderUniformTexelBufferArrayDynamicIndexing "
     "shaderStorageTexelBufferArrayDynamicIndexing shaderUniformBufferArrayNonUniformIndexing "
     "shaderSampledImageArrayNonUniformIndexing shaderStorageBufferArrayNonUniformIndexing "
     "shaderStorageImageArrayNonUniformIndexing shaderInputAttachmentArrayNonUniformIndexing "
     "shaderUniformTexelBufferArrayNonUniformIndexing "
     "shaderStorageTexelBufferArrayNonUniformIndexing "
     "descriptorBindingUniformBufferUpdateAfterBind descriptorBindingSampledImageUpdateAfterBind "
     "descriptorBindingStorageImageUpdateAfterBind descriptorBindingStorageBufferUpdateAfterBind "
     "descriptorBindingUniformTexelBufferUpdateAfterBind "
     "descriptorBindingStorageTexelBufferUpdateAfterBind descriptorBindingUpdateUnusedWhilePending "
     "descriptorBindingPartiallyBound descriptorBindingVariableDescriptorCount "
     "runtimeDescriptorArray samplerFilterMinmax scalarBlockLayout imagelessFramebuffer "
     "uniformBufferStandardLayout shaderSubgroupExtendedTypes separateDepthStencilLayouts "
     "hostQueryReset timelineSemaphore bufferDeviceAddress bufferDeviceAddressCaptureReplay "
     "bufferDeviceAddressMultiDevice vulkanMemoryModel vulkanMemoryModelDeviceScope "
     "vulkanMemoryModelAvailabilityVisibilityChains shaderOutputViewportIndex shaderOutputLayer "
     "subgroupBroadcastDynamicId"},
    {53, 13, 0, "",
     "robustImageAccess inlineUniformBlock descriptorBindingInlineUniformBlockUpdateAfterBind "
     "pipelineCreationCacheControl privateData shaderDemoteToHelperInvocation "
     "shaderTerminateInvocation subgroupSizeControl computeFullSubgroups synchronization2 "
     "textureCompressionASTC_HDR shaderZeroInitializeWorkgroupMemory dynamicRendering "
     "shaderIntegerDotProduct maintenance4"},
    {55, 14, 0, "",
     "globalPriorityQuery shaderSubgroupRotate shaderSubgroupRotateClustered shaderFloatControls2 "
     "shaderExpectAssume rectangularLines bresenhamLines smoothLines stippledRectangularLines "
     "stippledBresenhamLines stippledSmoothLines vertexAttributeInstanceRateDivisor "
     "vertexAttributeInstanceRateZeroDivisor indexTypeUint8 dynamicRenderingLocalRead maintenance5 "
     "maintenance6 pipelineProtectedAccess pipelineRobustness hostImageCopy pushDescriptor"},
    {1000325000, 0, 13, "VK_KHR_zero_initialize_workgroup_memory",
     "shaderZeroInitializeWorkgroupMemory"},
    {1000323000, 0, 0, "VK_KHR_shader_subgroup_uniform_control_flow",
     "shaderSubgroupUniformControlFlow"},
    {1000336000, 0, 0, "VK_KHR_workgroup_memory_explicit_layout",
     "workgroupMemoryExplicitLayout workgroupMemoryExplicitLayoutScalarBlockLayout "
     "workgroupMemoryExplicitLayout8BitAccess workgroupMemoryExplicitLayout16BitAccess"},
    {1000163000, 0, 0, "VK_KHR_portability_subset",
     "constantAlphaColorBlendFactors events imageViewFormatReinterpretation imageViewFormatSwizzle "
     "imageView2DOn3DImage multisampleArrayImage mutableComparisonSamplers pointPolygons "
     "samplerMipLodBias separateStencilMaskRef shaderSampleRateInterpolationFunctions "
     "tessellationIsolines tessellationPointMode triangleFans vertexAttributeAccessBeyondStride"},
    {1000234000, 0, 0, "VK_EXT_shader_image_atomic_int64",
     "shaderImageInt64Atomics sparseImageInt64Atomics"},
    {1000215000, 0, 13, "VK_KHR_shader_terminate_invocation", "shaderTerminateInvocation"},
    {1000558000, 0, 0, "VK_KHR_shader_relaxed_extended_instruction",
     "shaderRelaxedExtendedInstruction"},
    {1000280000, 0, 13, "VK_KHR_shader_integer_dot_product", "shaderIntegerDotProduct"},
    {1000579000, 0, 0, "VK_KHR_shader_fma", "shaderFmaFloat16 shaderFmaFloat32 shaderFmaFloat64"},
    {1000497000, 0, 0, "VK_ARM_shader_core_builtins", "shaderCoreBuiltins"},
    {1000506000, 0, 0, "VK_KHR_cooperative_matrix",
     "cooperativeMatrix cooperativeMatrixRobustBufferAccess"},
    {1000434000, 0, 0, "VK_KHR_shader_maximal_reconvergence", "shaderMaximalReconvergence"},
    {1000416000, 0, 14, "VK_KHR_shader_subgroup_rotate",
     "shaderSubgroupRotate shaderSubgroupRotateClustered"},
    {1000544000, 0, 14, "VK_KHR_shader_expect_assume", "shaderExpectAssume"},
    {1000528000, 0, 14, "VK_KHR_shader_float_controls2", "shaderFloatControls2"},
    {1000235000, 0, 0, "VK_KHR_shader_quad_control", "shaderQuadControl"},
    {1000563000, 0, 0, "VK_NV_shader_atomic_float16_vector", "shaderFloat16VectorAtomics"},
    {1000141000, 0, 0, "VK_KHR_shader_bfloat16",
     "shaderBFloat16Type shaderBFloat16DotProduct shaderBFloat16CooperativeMatrix"},
    {1000555000, 0, 0, "VK_NV_raw_access_chains", "shaderRawAccessChains"},
    {1000564000, 0, 0, "VK_EXT_shader_replicated_composites", "shaderReplicatedComposites"},
    {1000593000, 0, 0, "VK_NV_cooperative_matrix2",
     "cooperativeMatrixWorkgroupScope cooperativeMatrixFlexibleDimensions "
     "cooperativeMatrixReductions cooperativeMatrixConversions "
     "cooperativeMatrixPerElementOperations cooperativeMatrixTensorAddressing "
     "cooperativeMatrixBlockLoads"},
    {1000491000, 0, 0, "VK_NV_cooperative_vector", "cooperativeVector cooperativeVectorTraining"},
    {1000567000, 0, 0, "VK_EXT_shader_float8", "shaderFloat8 shaderFloat8CooperativeMatrix"},
    {1000387000, 0, 0, "VK_KHR_shader_untyped_pointers", "shaderUntypedPointers"},
    {1000635000, 0, 0, "VK_EXT_shader_long_vector", "longVector"},
    {1000662000, 0, 0, "VK_EXT_shader_subgroup_partitioned", "shaderSubgroupPartitioned"},
    {0}};

const SpirvNeed vulkan_capability_needs[] = {
    {"Matrix", "VK_VERSION_1_0", 0},
    {"Shader", "VK_VERSION_1_0", 1},
    {"Geometry", "geometryShader", 2},
    {"Tessellation", "tessellationShader", 3},
    {"Float16", "shaderFloat16 VK_AMD_gpu_shader_half_float", 9},
    {"Float64", "shaderFloat64", 10},
    {"Int64", "shaderInt64", 11},
    {"Int64Atomics", "shaderBufferInt64Atomics shaderSharedInt64Atomics shaderImageInt64Atomics",
     12},
    {"Int16", "shaderInt16", 22},
    {"TessellationPointSize", "shaderTessellationAndGeometryPointSize", 23},
    {"GeometryPointSize", "shaderTessellationAndGeometryPointSize", 24},
    {"ImageGatherExtended", "shaderImageGatherExtended", 25},
    {"StorageImageMultisample", "shaderStorageImageMultisample", 27},
    {"UniformBufferArrayDynamicIndexing", "shaderUniformBufferArrayDynamicIndexing", 28},
    {"SampledImageArrayDynamicIndexing", "shaderSampledImageArrayDynamicIndexing", 29},
    {"StorageBufferArrayDynamicIndexing", "shaderStorageBufferArrayDynamicIndexing", 30},
    {"StorageImageArrayDynamicIndexing", "shaderStorageImageArrayDynamicIndexing", 31},
    {"ClipDistance", "shaderClipDistance", 32},
    {"CullDistance", "shaderCullDistance", 33},
    {"ImageCubeArray", "imageCubeArray", 34},
    {"SampleRateShading", "sampleRateShading", 35},
    {"Int8", "shaderInt8", 39},
    {"InputAttachment", "VK_VERSION_1_0", 40},
    {"SparseResidency", "shaderResourceResidency", 41},
    {"MinLod", "shaderResourceMinLod", 42},
    {"Sampled1D", "VK_VERSION_1_0", 43},
    {"Image1D", "VK_VERSION_1_0", 44},
    {"SampledCubeArray", "imageCubeArray", 45},
    {"SampledBuffer", "VK_VERSION_1_0", 46},
    {"ImageBuffer", "VK_VERSION_1_0", 47},
    {"ImageMSArray", "shaderStorageImageMultisample", 48},
    {"StorageImageExtendedFormats", "VK_VERSION_1_0", 49},
    {"ImageQuery", "VK_VERSION_1_0", 50},
    {"DerivativeControl", "VK_VERSION_1_0", 51},
    {"InterpolationFunction", "sampleRateShading", 52},
    {"TransformFeedback", "transformFeedback", 53},
    {"GeometryStreams", "geometryStreams", 54},
    {"StorageImageReadWithoutFormat",
     "shaderStorageImageReadWithoutFormat VK_VERSION_1_3 VK_KHR_format_feature_flags2", 55},
    {"StorageImageWriteWithoutFormat",
     "shaderStorageImageWriteWithoutFormat VK_VERSION_1_3 VK_KHR_format_feature_flags2", 56},
    {"MultiViewport", "multiViewport", 57},
    {"GroupNonUniform", "subgroupBasic", 61},
    {"GroupNonUniformVote", "subgroupVote", 62},
    {"GroupNonUniformArithmetic", "subgroupArithmetic", 63},
    {"GroupNonUniformBallot", "subgroupBallot", 64},
    {"GroupNonUniformShuffle", "subgroupShuffle", 65},
    {"GroupNonUniformShuffleRelative", "subgroupShuffleRelative", 66},
    {"GroupNonUniformClustered", "subgroupClustered", 67},
    {"GroupNonUniformQuad", "subgroupQuad", 68},
    {"ShaderLayer", "shaderOutputLayer", 69},
    {"ShaderViewportIndex", "shaderOutputViewportIndex", 70},
    {"CoreBuiltinsARM", "shaderCoreBuiltins", 4165},
    {"TileImageColorReadAccessEXT", "shaderTileImageColorReadAccess", 4166},
    {"TileImageDepthReadAccessEXT", "shaderTileImageDepthReadAccess", 4167},
    {"TileImageStencilReadAccessEXT", "shaderTileImageStencilReadAccess", 4168},
    {"TensorsARM", "shaderTensorAccess", 4174},
    {"StorageTensorArrayDynamicIndexingARM", "shaderStorageTensorArrayDynamicIndexing", 4175},
    {"StorageTensorArrayNonUniformIndexingARM", "shaderStorageTensorArrayNonUniformIndexing", 4176},
    {"GraphARM", "dataGraph", 4191},
    {"Float8EXT", "shaderFloat8", 4212},
    {"Float8CooperativeMatrixEXT", "shaderFloat8CooperativeMatrix", 4213},
    {"FragmentShadingRateKHR",
     "pipelineFragmentShadingRate primitiveFragmentShadingRate attachmentFragmentShadingRate",
     4422},
    {"SubgroupBallotKHR", "VK_EXT_shader_subgroup_ballot", 4423},
    {"DrawParameters", "shaderDrawParameters VK_KHR_shader_draw_parameters", 4427},
    {"WorkgroupMemoryExplicitLayoutKHR", "workgroupMemoryExplicitLayout", 4428},
    {"WorkgroupMemoryExplicitLayout8BitAccessKHR", "workgroupMemoryExplicitLayout8BitAccess", 4429},
    {"WorkgroupMemoryExplicitLayout16BitAccessKHR", "workgroupMemoryExplicitLayout16BitAccess",
     4430},
    {"SubgroupVoteKHR", "VK_EXT_shader_subgroup_vote", 4431},
    {"StorageBuffer16BitAccess", "storageBuffer16BitAccess", 4433},
    {"UniformAndStorageBuffer16BitAccess", "uniformAndStorageBuffer16BitAccess", 4434},
    {"StoragePushConstant16", "storagePushConstant16", 4435},
    {"StorageInputOutput16", "storageInputOutput16", 4436},
    {"DeviceGroup", "VK_VERSION_1_1 VK_KHR_device_group", 4437},
    {"MultiView", "multiview", 4439},
    {"VariablePointersStorageBuffer", "variablePointersStorageBuffer", 4441},
    {"VariablePointers", "variablePointers", 4442},
    {"SampleMaskPostDepthCoverage", "VK_EXT_post_depth_coverage", 4447},
    {"StorageBuffer8BitAccess", "storageBuffer8BitAccess", 4448},
    {"UniformAndStorageBuffer8BitAccess", "uniformAndStorageBuffer8BitAccess", 4449},
    {"StoragePushConstant8", "storagePushConstant8", 4450},
    {"DenormPreserve",
     "shaderDenormPreserveFloat16 shaderDenormPreserveFloat32 shaderDenormPreserveFloat64", 4464},
    {"DenormFlushToZero",
     "shaderDenormFlushToZeroFloat16 shaderDenormFlushToZeroFloat32 shaderDenormFlushToZeroFloat64",
     4465},
    {"SignedZeroInfNanPreserve",
     "shaderSignedZeroInfNanPreserveFloat16 shaderSignedZeroInfNanPreserveFloat32 "
     "shaderSignedZeroInfNanPreserveFloat64",
     4466},
    {"RoundingModeRTE",
     "shaderRoundingModeRTEFloat16 shaderRoundingModeRTEFloat32 shaderRoundingModeRTEFloat64",
     4467},
    {"RoundingModeRTZ",
     "shaderRoundingModeRTZFloat16 shaderRoundingModeRTZFloat32 shaderRoundingModeRTZFloat64",
     4468},
    {"RayQueryKHR", "rayQuery", 4472},
    {"UntypedPointersKHR", "shaderUntypedPointers", 4473},
    {"RayTraversalPrimitiveCullingKHR", "rayTraversalPrimitiveCulling rayQuery", 4478},
    {"RayTracingKHR", "rayTracingPipeline", 4479},
    {"TextureSampleWeightedQCOM", "textureSampleWeighted", 4484},
    {"TextureBoxFilterQCOM", "textureBoxFilter", 4485},
    {"TextureBlockMatchQCOM", "textureBlockMatch", 4486},
    {"TileShadingQCOM", "tileShading", 4495},
    {"TextureBlockMatch2QCOM", "textureBlockMatch2", 4498},
    {"ImageGatherBiasLodAMD", "VK_AMD_texture_gather_bias_lod", 5009},
    {"FragmentMaskAMD", "VK_AMD_shader_fragment_mask", 5010},
    {"StencilExportEXT", "VK_EXT_shader_stencil_export", 5013},
    {"ImageReadWriteLodAMD", "VK_AMD_shader_image_load_store_lod", 5015},
    {"Int64ImageEXT", "shaderImageInt64Atomics", 5016},
    {"ShaderClockKHR", "VK_KHR_shader_clock", 5055},
    {"ShaderEnqueueAMDX", "shaderEnqueue", 5067},
    {"QuadControlKHR", "shaderQuadControl", 5087},
    {"BFloat16TypeKHR", "shaderBFloat16Type", 5116},
    {"BFloat16DotProductKHR", "shaderBFloat16DotProduct", 5117},
    {"BFloat16CooperativeMatrixKHR", "shaderBFloat16CooperativeMatrix", 5118},
    {"DescriptorHeapEXT", "descriptorHeap", 5128},
    {"SampleMaskOverrideCoverageNV", "VK_NV_sample_mask_override_coverage", 5249},
    {"GeometryShaderPassthroughNV", "VK_NV_geometry_shader_passthrough", 5251},
    {"ShaderViewportIndexLayerEXT", "VK_EXT_shader_viewport_index_layer VK_NV_viewport_array2",
     5254},
    {"ShaderViewportMaskNV", "VK_NV_viewport_array2", 5255},
    {"PerViewAttributesNV", "VK_NVX_multiview_per_view_attributes", 5260},
    {"FragmentFullyCoveredEXT", "VK_EXT_conservative_rasterization", 5265},
    {"MeshShadingNV", "VK_NV_mesh_shader", 5266},
    {"ImageFootprintNV", "imageFootprint", 5282},
    {"MeshShadingEXT", "VK_EXT_mesh_shader", 5283},
    {"FragmentBarycentricKHR", "fragmentShaderBarycentric", 5284},
    {"ComputeDerivativeGroupQuadsKHR", "computeDerivativeGroupQuads", 5288},
    {"FragmentDensityEXT", "fragmentDensityMap shadingRateImage", 5291},
    {"GroupNonUniformPartitionedEXT", "shaderSubgroupPartitioned subgroupPartitioned", 5297},
    {"ShaderNonUniform", "VK_VERSION_1_2 VK_EXT_descriptor_indexing", 5301},
    {"RuntimeDescriptorArray", "runtimeDescriptorArray", 5302},
    {"InputAttachmentArrayDynamicIndexing", "shaderInputAttachmentArrayDynamicIndexing", 5303},
    {"UniformTexelBufferArrayDynamicIndexing", "shaderUniformTexelBufferArrayDynamicIndexing",
     5304},
    {"StorageTexelBufferArrayDynamicIndexing", "shaderStorageTexelBufferArrayDynamicIndexing",
     5305},
    {"UniformBufferArrayNonUniformIndexing", "shaderUniformBufferArrayNonUniformIndexing", 5306},
    {"SampledImageArrayNonUniformIndexing", "shaderSampledImageArrayNonUniformIndexing", 5307},
    {"StorageBufferArrayNonUniformIndexing", "shaderStorageBufferArrayNonUniformIndexing", 5308},
    {"StorageImageArrayNonUniformIndexing", "shaderStorageImageArrayNonUniformIndexing", 5309},
    {"InputAttachmentArrayNonUniformIndexing", "shaderInputAttachmentArrayNonUniformIndexing",
     5310},
    {"UniformTexelBufferArrayNonUniformIndexing", "shaderUniformTexelBufferArrayNonUniformIndexing",
     5311},
    {"StorageTexelBufferArrayNonUniformIndexing", "shaderStorageTexelBufferArrayNonUniformIndexing",
     5312},
    {"RayTracingPositionFetchKHR", "rayTracingPositionFetch", 5336},
    {"RayTracingNV", "VK_NV_ray_tracing", 5340},
    {"RayTracingMotionBlurNV", "rayTracingMotionBlur", 5341},
    {"VulkanMemoryModel", "vulkanMemoryModel", 5345},
    {"VulkanMemoryModelDeviceScope", "vulkanMemoryModelDeviceScope", 5346},
    {"PhysicalStorageBufferAddresses", "bufferDeviceAddress", 5347},
    {"ComputeDerivativeGroupLinearKHR", "computeDerivativeGroupLinear", 5350},
    {"CooperativeMatrixNV", "cooperativeMatrix", 5357},
    {"FragmentShaderSampleInterlockEXT", "fragmentShaderSampleInterlock", 5363},
    {"FragmentShaderShadingRateInterlockEXT", "fragmentShaderShadingRateInterlock shadingRateImage",
     5372},
    {"ShaderSMBuiltinsNV", "shaderSMBuiltins", 5373},
    {"FragmentShaderPixelInterlockEXT", "fragmentShaderPixelInterlock", 5378},
    {"DemoteToHelperInvocation", "shaderDemoteToHelperInvocation", 5379},
    {"RayTracingOpacityMicromapEXT", "VK_EXT_opacity_micromap", 5381},
    {"ShaderInvocationReorderNV", "VK_NV_ray_tracing_invocation_reorder", 5383},
    {"ShaderInvocationReorderEXT", "VK_EXT_ray_tracing_invocation_reorder", 5388},
    {"RayQueryPositionFetchKHR", "rayTracingPositionFetch", 5391},
    {"CooperativeVectorNV", "cooperativeVector", 5394},
    {"AtomicFloat16VectorNV", "shaderFloat16VectorAtomics", 5404},
    {"RawAccessChainsNV", "shaderRawAccessChains", 5414},
    {"RayTracingSpheresGeometryNV", "spheres", 5418},
    {"RayTracingLinearSweptSpheresGeometryNV", "linearSweptSpheres", 5419},
    {"PushConstantBanksNV", "pushConstantBank", 5423},
    {"LongVectorEXT", "longVector", 5425},
    {"Shader64BitIndexingEXT", "shader64BitIndexing", 5426},
    {"CooperativeMatrixReductionsNV", "cooperativeMatrixReductions", 5430},
    {"CooperativeMatrixConversionsNV", "cooperativeMatrixConversions", 5431},
    {"CooperativeMatrixPerElementOperationsNV", "cooperativeMatrixPerElementOperations", 5432},
    {"CooperativeMatrixTensorAddressingNV", "cooperativeMatrixTensorAddressing", 5433},
    {"CooperativeMatrixBlockLoadsNV", "cooperativeMatrixBlockLoads", 5434},
    {"CooperativeVectorTrainingNV", "cooperativeVectorTraining", 5435},
    {"RayTracingClusterAccelerationStructureNV", "clusterAccelerationStructure", 5437},
    {"TensorAddressingNV", "cooperativeMatrixTensorAddressing", 5439},
    {"IntegerFunctions2INTEL", "shaderIntegerFunctions2", 5584},
    {"AtomicFloat32MinMaxEXT",
     "shaderBufferFloat32AtomicMinMax shaderSharedFloat32AtomicMinMax "
     "shaderImageFloat32AtomicMinMax",
     5612},
    {"AtomicFloat64MinMaxEXT", "shaderBufferFloat64AtomicMinMax shaderSharedFloat64AtomicMinMax",
     5613},
    {"AtomicFloat16MinMaxEXT", "shaderBufferFloat16AtomicMinMax shaderSharedFloat16AtomicMinMax",
     5616},
    {"ExpectAssumeKHR", "shaderExpectAssume", 5629},
    {"DotProductInputAll", "shaderIntegerDotProduct", 6016},
    {"DotProductInput4x8Bit", "shaderIntegerDotProduct", 6017},
    {"DotProductInput4x8BitPacked", "shaderIntegerDotProduct", 6018},
    {"DotProduct", "shaderIntegerDotProduct", 6019},
    {"RayCullMaskKHR", "rayTracingMaintenance1", 6020},
    {"CooperativeMatrixKHR", "cooperativeMatrix", 6022},
    {"ReplicatedCompositesEXT", "shaderReplicatedComposites", 6024},
    {"GroupNonUniformRotateKHR", "shaderSubgroupRotate", 6026},
    {"FloatControls2", "shaderFloatControls2", 6029},
    {"FMAKHR", "shaderFmaFloat16 shaderFmaFloat32 shaderFmaFloat64", 6030},
    {"AtomicFloat32AddEXT",
     "shaderBufferFloat32AtomicAdd shaderSharedFloat32AtomicAdd shaderImageFloat32AtomicAdd", 6033},
    {"AtomicFloat64AddEXT", "shaderBufferFloat64AtomicAdd shaderSharedFloat64AtomicAdd", 6034},
    {"AtomicFloat16AddEXT", "shaderBufferFloat16AtomicAdd shaderSharedFloat16AtomicAdd", 6095},
    {0}};

const SpirvNeed vulkan_extension_needs[] = {
    {"SPV_KHR_variable_pointers", "VK_VERSION_1_1 VK_KHR_variable_pointers"},
    {"SPV_AMD_shader_explicit_vertex_parameter", "VK_AMD_shader_explicit_vertex_parameter"},
    {"SPV_AMD_gcn_shader", "VK_AMD_gcn_shader"},
    {"SPV_AMD_gpu_shader_half_float", "VK_AMD_gpu_shader_half_float"},
    {"SPV_AMD_gpu_shader_int16", "VK_AMD_gpu_shader_int16"},
    {"SPV_AMD_shader_ballot", "VK_AMD_shader_ballot"},
    {"SPV_AMD_shader_fragment_mask", "VK_AMD_shader_fragment_mask"},
    {"SPV_AMD_shader_image_load_store_lod", "VK_AMD_shader_image_load_store_lod"},
    {"SPV_AMD_shader_trinary_minmax", "VK_AMD_shader_trinary_minmax"},
    {"SPV_AMD_texture_gather_bias_lod", "VK_AMD_texture_gather_bias_lod"},
    {"SPV_AMD_shader_early_and_late_fragment_tests", "VK_AMD_shader_early_and_late_fragment_tests"},
    {"SPV_KHR_shader_draw_parameters", "VK_VERSION_1_1 VK_KHR_shader_draw_parameters"},
    {"SPV_KHR_8bit_storage", "VK_VERSION_1_2 VK_KHR_8bit_storage"},
    {"SPV_KHR_16bit_storage", "VK_VERSION_1_1 VK_KHR_16bit_storage"},
    {"SPV_KHR_shader_clock", "VK_KHR_shader_clock"},
    {"SPV_KHR_float_controls", "VK_VERSION_1_2 VK_KHR_shader_float_controls"},
    {"SPV_KHR_storage_buffer_storage_class", "VK_VERSION_1_1 VK_KHR_storage_buffer_storage_class"},
    {"SPV_KHR_post_depth_coverage", "VK_EXT_post_depth_coverage"},
    {"SPV_EXT_shader_stencil_export", "VK_EXT_shader_stencil_export"},
    {"SPV_KHR_shader_ballot", "VK_EXT_shader_subgroup_ballot"},
    {"SPV_KHR_subgroup_vote", "VK_EXT_shader_subgroup_vote"},
    {"SPV_NV_sample_mask_override_coverage", "VK_NV_sample_mask_override_coverage"},
    {"SPV_NV_geometry_shader_passthrough", "VK_NV_geometry_shader_passthrough"},
    {"SPV_NV_mesh_shader", "VK_NV_mesh_shader"},
    {"SPV_NV_viewport_array2", "VK_NV_viewport_array2"},
    {"SPV_NV_shader_subgroup_partitioned",
     "VK_NV_shader_subgroup_partitioned VK_EXT_shader_subgroup_partitioned"},
    {"SPV_EXT_shader_subgroup_partitioned", "VK_EXT_shader_subgroup_partitioned"},
    {"SPV_NV_shader_invocation_reorder", "VK_NV_ray_tracing_invocation_reorder"},
    {"SPV_EXT_shader_viewport_index_layer", "VK_VERSION_1_2 VK_EXT_shader_viewport_index_layer"},
    {"SPV_NVX_multiview_per_view_attributes", "VK_NVX_multiview_per_view_attributes"},
    {"SPV_EXT_descriptor_indexing", "VK_VERSION_1_2 VK_EXT_descriptor_indexing"},
    {"SPV_KHR_vulkan_memory_model", "VK_VERSION_1_2 VK_KHR_vulkan_memory_model"},
    {"SPV_NV_compute_shader_derivatives", "VK_NV_compute_shader_derivatives"},
    {"SPV_NV_fragment_shader_barycentric", "VK_NV_fragment_shader_barycentric"},
    {"SPV_NV_shader_image_footprint", "VK_NV_shader_image_footprint"},
    {"SPV_NV_shading_rate", "VK_NV_shading_rate_image"},
    {"SPV_NV_ray_tracing", "VK_NV_ray_tracing"},
    {"SPV_KHR_ray_tracing", "VK_KHR_ray_tracing_pipeline"},
    {"SPV_KHR_ray_query", "VK_KHR_ray_query"},
    {"SPV_KHR_ray_cull_mask", "VK_KHR_ray_tracing_maintenance1"},
    {"SPV_GOOGLE_hlsl_functionality1", "VK_GOOGLE_hlsl_functionality1"},
    {"SPV_GOOGLE_user_type", "VK_GOOGLE_user_type"},
    {"SPV_GOOGLE_decorate_string", "VK_GOOGLE_decorate_string"},
    {"SPV_EXT_fragment_invocation_density", "VK_EXT_fragment_density_map"},
    {"SPV_KHR_physical_storage_buffer", "VK_VERSION_1_2 VK_KHR_buffer_device_address"},
    {"SPV_EXT_physical_storage_buffer", "VK_EXT_buffer_device_address"},
    {"SPV_NV_cooperative_matrix", "VK_NV_cooperative_matrix"},
    {"SPV_NV_shader_sm_builtins", "VK_NV_shader_sm_builtins"},
    {"SPV_EXT_fragment_shader_interlock", "VK_EXT_fragment_shader_interlock"},
    {"SPV_EXT_demote_to_helper_invocation",
     "VK_VERSION_1_3 VK_EXT_shader_demote_to_helper_invocation"},
    {"SPV_KHR_fragment_shading_rate", "VK_KHR_fragment_shading_rate"},
    {"SPV_KHR_non_semantic_info", "VK_VERSION_1_3 VK_KHR_shader_non_semantic_info"},
    {"SPV_EXT_shader_image_int64", "VK_EXT_shader_image_atomic_int64"},
    {"SPV_KHR_terminate_invocation", "VK_VERSION_1_3 VK_KHR_shader_terminate_invocation"},
    {"SPV_KHR_multiview", "VK_VERSION_1_1 VK_KHR_multiview"},
    {"SPV_KHR_workgroup_memory_explicit_layout", "VK_KHR_workgroup_memory_explicit_layout"},
    {"SPV_EXT_shader_atomic_float_add", "VK_EXT_shader_atomic_float"},
    {"SPV_KHR_fragment_shader_barycentric", "VK_KHR_fragment_shader_barycentric"},
    {"SPV_KHR_subgroup_uniform_control_flow", "VK_KHR_shader_subgroup_uniform_control_flow"},
    {"SPV_EXT_shader_atomic_float_min_max", "VK_EXT_shader_atomic_float2"},
    {"SPV_EXT_shader_atomic_float16_add", "VK_EXT_shader_atomic_float2"},
    {"SPV_NV_shader_atomic_fp16_vector", "VK_NV_shader_atomic_float16_vector"},
    {"SPV_EXT_fragment_fully_covered", "VK_EXT_conservative_rasterization"},
    {"SPV_KHR_integer_dot_product", "VK_VERSION_1_3 VK_KHR_shader_integer_dot_product"},
    {"SPV_INTEL_shader_integer_functions2", "VK_INTEL_shader_integer_functions2"},
    {"SPV_KHR_device_group", "VK_VERSION_1_1 VK_KHR_device_group"},
    {"SPV_QCOM_image_processing", "VK_QCOM_image_processing"},
    {"SPV_QCOM_image_processing2", "VK_QCOM_image_processing2"},
    {"SPV_EXT_mesh_shader", "VK_EXT_mesh_shader"},
    {"SPV_KHR_ray_tracing_position_fetch", "VK_KHR_ray_tracing_position_fetch"},
    {"SPV_EXT_shader_tile_image", "VK_EXT_shader_tile_image"},
    {"SPV_EXT_opacity_micromap", "VK_EXT_opacity_micromap"},
    {"SPV_KHR_cooperative_matrix", "VK_KHR_cooperative_matrix"},
    {"SPV_ARM_core_builtins", "VK_ARM_shader_core_builtins"},
    {"SPV_HUAWEI_cluster_culling_shader", "VK_HUAWEI_cluster_culling_shader"},
    {"SPV_HUAWEI_subpass_shading", "VK_HUAWEI_subpass_shading"},
    {"SPV_NV_ray_tracing_motion_blur", "VK_NV_ray_tracing_motion_blur"},
    {"SPV_KHR_maximal_reconvergence", "VK_KHR_shader_maximal_reconvergence"},
    {"SPV_KHR_subgroup_rotate", "VK_VERSION_1_4 VK_KHR_shader_subgroup_rotate"},
    {"SPV_KHR_expect_assume", "VK_VERSION_1_4 VK_KHR_shader_expect_assume"},
    {"SPV_KHR_float_controls2", "VK_VERSION_1_4 VK_KHR_shader_float_controls2"},
    {"SPV_KHR_fma", "VK_KHR_shader_fma"},
    {"SPV_KHR_quad_control", "VK_KHR_shader_quad_control"},
    {"SPV_KHR_bfloat16", "VK_KHR_shader_bfloat16"},
    {"SPV_NV_raw_access_chains", "VK_NV_raw_access_chains"},
    {"SPV_KHR_compute_shader_derivatives", "VK_KHR_compute_shader_derivatives"},
    {"SPV_EXT_replicated_composites", "VK_EXT_shader_replicated_composites"},
    {"SPV_KHR_relaxed_extended_instruction", "VK_KHR_shader_relaxed_extended_instruction"},
    {"SPV_NV_cooperative_matrix2", "VK_NV_cooperative_matrix2"},
    {"SPV_NV_tensor_addressing", "VK_NV_cooperative_matrix2"},
    {"SPV_NV_linear_swept_spheres", "VK_NV_ray_tracing_linear_swept_spheres"},
    {"SPV_NV_cluster_acceleration_structure", "VK_NV_cluster_acceleration_structure"},
    {"SPV_NV_cooperative_vector", "VK_NV_cooperative_vector"},
    {"SPV_NV_push_constant_bank", "VK_NV_push_constant_bank"},
    {"SPV_EXT_shader_invocation_reorder", "VK_EXT_ray_tracing_invocation_reorder"},
    {"SPV_QCOM_tile_shading", "VK_QCOM_tile_shading"},
    {"SPV_ARM_tensors", "VK_ARM_tensors"},
    {"SPV_EXT_float8", "VK_EXT_shader_float8"},
    {"SPV_ARM_graph", "VK_ARM_data_graph"},
    {"SPV_KHR_untyped_pointers", "VK_KHR_shader_untyped_pointers"},
    {"SPV_EXT_shader_64bit_indexing", "VK_EXT_shader_64bit_indexing"},
    {"SPV_EXT_long_vector", "VK_EXT_shader_long_vector"},
    {"SPV_EXT_descriptor_heap", "VK_EXT_descriptor_heap"},
    {0}};
