#include "launch/amber/amber_features.h"

// Vulkan's feature bits, by what Amber writes before them.
static const struct {
    const char *prefix, *bits;
} features[] = {
    {"",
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
    {"AccelerationStructureFeaturesKHR.", "accelerationStructure"},
    {"BufferDeviceAddressFeatures.", "bufferDeviceAddress"},
    {"CooperativeMatrixFeaturesKHR.", "cooperativeMatrix"},
    {"DepthClampZeroOneFeatures.", "depthClampZeroOne"},
    {"Float16Int8Features.", "shaderFloat16 shaderInt8"},
    {"IndexTypeUint8Features.", "indexTypeUint8"},
    {"RayTracingPipelineFeaturesKHR.", "rayTracingPipeline"},
    {"ShaderLongVectorFeaturesEXT.", "longVector"},
    {"ShaderSubgroupExtendedTypesFeatures.", "shaderSubgroupExtendedTypes"},
    {"Storage8BitFeatures.",
     "storageBuffer8BitAccess uniformAndStorageBuffer8BitAccess storagePushConstant8"},
    {"Storage16BitFeatures.", "storageBuffer16BitAccess uniformAndStorageBuffer16BitAccess "
                              "storagePushConstant16 storageInputOutput16"},
    {"SubgroupSizeControl.", "subgroupSizeControl computeFullSubgroups"},
    {"SubgroupSupportedOperations.",
     "basic vote arithmetic ballot shuffle shuffleRelative clustered quad"},
    {"SubgroupSupportedStages.",
     "vertex tessellationControl tessellationEvaluation geometry fragment compute"},
    {"VariablePointerFeatures.", "variablePointers variablePointersStorageBuffer"},
    {"VulkanMemoryModelFeatures.", "vulkanMemoryModel vulkanMemoryModelDeviceScope"},
    {"ZeroInitializeWorkgroupMemoryFeatures.", "shaderZeroInitializeWorkgroupMemory"},
};

static bool check_name(AmberReader *reader, const char *name, Words known, const char *what) {
    if (words_has(known, name))
        return true;
    const char *nearest = words_nearest(known, str_of(name));
    VEC_EACH (each, &known) {
        Str prefix, bit;
        if (str_cut(str_of(*each), '.', &prefix, &bit) && str_is(bit, name))
            nearest = *each;
    }
    (void)amber_error(reader, "AmberScript has no %s '%s'", what, name);
    if (nearest)
        diag_hint(reader->diag, "did you mean '%s'?", nearest);
    return false;
}

bool amber_check_feature(AmberReader *reader, const char *name) {
    Arena *arena = reader->arena;
    Words known = {0};
    for (size_t i = 0; i < COUNT_OF(features); i++) {
        Words bits = words_split(arena, str_of(features[i].bits), " ");
        VEC_EACH (bit, &bits)
            VEC_PUSH(arena, &known, str_printf(arena, "%s%s", features[i].prefix, *bit));
    }
    return check_name(reader, name, known, "feature");
}

bool amber_check_property(AmberReader *reader, const char *name) {
    Arena *arena = reader->arena;
    Words known = {0};
    Words controls = WORDS("SignedZeroInfNanPreserve", "DenormPreserve", "DenormFlushToZero",
                           "RoundingModeRTE", "RoundingModeRTZ");
    VEC_EACH (control, &controls)
        for (int bits = 16; bits <= 64; bits *= 2)
            VEC_PUSH(arena, &known,
                     str_printf(arena, "FloatControlsProperties.shader%sFloat%d", *control, bits));
    return check_name(reader, name, known, "property");
}
