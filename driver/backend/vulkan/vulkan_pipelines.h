// Shaders and their pipelines. A shader has one for each way in which it has been launched.
#pragma once

#include "backend/vulkan/vulkan_descriptors.h"
#include "base/hash.h"

typedef struct Pipeline {
    Hash key;
    VkPipeline handle;
    VkPipelineLayout layout;
    VEC(VkDescriptorSetLayout) set_layouts;
} Pipeline;

struct RuntimeKernel {
    const SpirvModule *module;
    const EntryPoint *entry;
    const Shader *shader;  // with its constants' default values
    VkShaderModule handle; // made for the first pipeline
    VEC(Pipeline) pipelines;
};

// A dispatch, as Vulkan takes it.
typedef struct ShaderStage {
    RuntimeKernel *kernel;
    const Shader *shader; // with the values of `constants`
    Dispatch constants;   // its arguments are all that the pipeline is specialised with
    VkPipelineShaderStageCreateFlags flags;
    uint32_t required_sub_group; // or 0
    bool has_base;               // the first work-group is not 0,0,0
} ShaderStage;

// Checks that the device can run the shader with the dispatch's constants, work-group and
// sub-groups.
Ending vulkan_plan_stage(Session *session, Arena *arena, const Dispatch *dispatch,
                         ShaderStage *stage);
// The size of the sub-groups with which it would run.
Ending vulkan_sub_group_size(Runtime *runtime, const Dispatch *dispatch, size_t *size);
// The bytes of push constants that the shader takes.
uint32_t vulkan_push_size(const Shader *shader);
// It is valid until the next such call.
Ending vulkan_find_pipeline(Session *session, Arena *arena, const ShaderStage *stage,
                            const Descriptors *descriptors, const Pipeline **pipeline);
void vulkan_close_kernel(const VulkanState *vulkan, RuntimeKernel *kernel);
