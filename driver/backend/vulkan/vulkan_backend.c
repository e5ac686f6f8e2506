#include "backend/vulkan/validation_layer.h"
#include "backend/vulkan/vulkan_memory.h"
#include "backend/vulkan/vulkan_pipelines.h"
#include "backend/vulkan/vulkan_probe.h"
#include "backend/vulkan/vulkan_queues.h"
#include "backend/vulkan/vulkan_runtime.h"
#include "compile/spirv/reflect.h"

typedef struct VulkanProgram {
    SpirvModules modules;
    VEC(RuntimeKernel *) kernels;
} VulkanProgram;

static VkResult create_device(VulkanState *vulkan) {
    const VulkanCard *card = &vulkan->card;
    vulkan->queue_count = card->queue_count < VULKAN_QUEUES ? card->queue_count : VULKAN_QUEUES;
    if (!vulkan_card_enables(card, "timelineSemaphore"))
        vulkan->queue_count = 1;
    const float priorities[VULKAN_QUEUES] = {0};
    VkDeviceQueueCreateInfo queues = {
        VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueFamilyIndex = card->family,
        .queueCount = vulkan->queue_count, .pQueuePriorities = priorities};
    VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               card->feature_chain,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queues,
                               .enabledExtensionCount = (uint32_t)card->extensions.count,
                               .ppEnabledExtensionNames = card->extensions.items};
    VkResult result = vulkan->vk.CreateDevice(card->handle, &info, NULL, &vulkan->device);
    if (!result && vulkan_card_enables(card, "bufferDeviceAddress"))
        vulkan->get_address = (PFN_vkGetBufferDeviceAddress)vulkan->vk.GetDeviceProcAddr(
            vulkan->device,
            card->version >= 12 ? "vkGetBufferDeviceAddress" : "vkGetBufferDeviceAddressKHR");
    return result;
}

// The layer says on standard output where its log is.
static VkResult create_instance(Session *session) {
    VulkanState *vulkan = vulkan_of(session);
    if (!session->task->sanitize)
        return vulkan_api_start(&vulkan->vk, NULL, &vulkan->instance);
    session_mute(session, true);
    VkResult result = vulkan_api_start(&vulkan->vk, VALIDATION_LAYER, &vulkan->instance);
    session_mute(session, false);
    if (result == VK_ERROR_LAYER_NOT_PRESENT)
        validation_layer_refuse("the loader cannot load it");
    return result;
}

static Ending open_device(Session *session) {
    VulkanState *vulkan = vulkan_of(session);
    if (vulkan->staged)
        return ENDED_PASSED;
    if (vulkan_api_load(&vulkan->vk, session->diag) != LOADED)
        return session_fault(session, true, VULKAN_LIBRARY " cannot be loaded");
    VkResult result = create_instance(session);
    if (!result && !vulkan_find_card(session->libraries.arena, &vulkan->vk, vulkan->instance,
                                     session->task->device, &vulkan->card))
        return session_fault(session, true, "Vulkan no longer lists it");
    result = result ? result : create_device(vulkan);
    result = result ? result : vulkan_open_queues(vulkan);
    result = result ? result : vulkan_open_memory(session);
    return result ? session_fault(session, true, vulkan_api_error(session->arena, result))
                  : ENDED_PASSED;
}

// What a shader needs of the device is checked at its launch, so that in a sweep only the
// combinations with that build are unsupported.
static Ending load(Session *session, const KernelBuild *build, Program *program, Str *log) {
    VulkanProgram *loaded = ARENA_NEW(session->arena, VulkanProgram);
    const char *flaw = spirv_read(session->arena, program->binary, &loaded->modules);
    if (flaw) {
        *log = str_of(
            str_printf(session->arena, "%s: error: not valid SPIR-V: %s\n", build->path, flaw));
        return ENDED_FAILED;
    }
    VEC_EACH (module, &loaded->modules) {
        const char *lack =
            module->has_kernels || !build->kernels.count
                ? vulkan_card_find_lack(session->arena, &vulkan_of(session)->card, module, false)
                : NULL;
        if (lack)
            return session_lacks(session, "%s", lack);
    }
    program->loaded = loaded;
    return ENDED_PASSED;
}

static Ending open_kernel(Session *session, const Program *program, ProgramKernel *kernel,
                          KernelInfo *info) {
    VulkanProgram *loaded = program->loaded;
    RuntimeKernel *opened = ARENA_NEW(session->arena, RuntimeKernel);
    opened->entry = spirv_find_entry(loaded->modules, kernel->symbol, &opened->module);
    if (!opened->entry) {
        kernel->symbol = NULL;
        return ENDED_PASSED;
    }
    opened->shader = spirv_reflect_shader(session->arena, opened->module, opened->entry, NULL);
    VEC_PUSH(session->arena, &loaded->kernels, opened);
    const VkPhysicalDeviceLimits *limits = &vulkan_of(session)->card.properties.limits;
    *info = (KernelInfo){opened, .max_local = limits->maxComputeWorkGroupInvocations};
    memcpy(info->required_local, opened->shader->local, sizeof(info->required_local));
    return ENDED_PASSED;
}

static void unload(Session *session, Program *program) {
    const VulkanProgram *loaded = program->loaded;
    VEC_EACH (kernel, &loaded->kernels)
        vulkan_close_kernel(vulkan_of(session), *kernel);
}

static bool may_have_variables(Session *session, const KernelBuild *build, const Program *program) {
    (void)session, (void)build, (void)program;
    return false;
}

// As SPIR-V, so that a machine with no compiler can check its cards. In GLSL it would be:
//
//     layout(local_size_x = 64) in;
//     layout(binding = 0) buffer Data { int data[]; };
//     layout(push_constant) uniform Push { int first; };
//     void fill() { data[gl_GlobalInvocationID.x] = first + int(gl_GlobalInvocationID.x); }
enum {
    FILL = 1,
    ID,
    DATA,
    PUSH,
    VOID,
    SIGNATURE,
    INT,
    INT3,
    INTS,
    DATA_BLOCK,
    PUSH_BLOCK,
    TO_ID,
    TO_DATA,
    TO_PUSH,
    TO_INT,
    ZERO,
    START,
    XYZ,
    X,
    PUSHED,
    FIRST,
    SUM,
    ELEMENT,
    ID_COUNT
};
#define OP(name, ...)                                                                              \
    (sizeof((uint32_t[]){0, __VA_ARGS__}) / 4) << SpvWordCountShift | SpvOp##name, __VA_ARGS__
#define BARE_OP(name) (1 << SpvWordCountShift | SpvOp##name)
static const uint32_t health_program[] = {
    // clang-format off
    SpvMagicNumber, 0x10300, 0, ID_COUNT, 0,
    OP(Capability, SpvCapabilityShader),
    OP(MemoryModel, SpvAddressingModelLogical, SpvMemoryModelGLSL450),
    OP(EntryPoint, SpvExecutionModelGLCompute, FILL, 'f' | 'i' << 8 | 'l' << 16 | 'l' << 24, 0, ID),
    OP(ExecutionMode, FILL, SpvExecutionModeLocalSize, 64, 1, 1),
    OP(Decorate, ID, SpvDecorationBuiltIn, SpvBuiltInGlobalInvocationId),
    OP(Decorate, INTS, SpvDecorationArrayStride, 4),
    OP(Decorate, DATA_BLOCK, SpvDecorationBlock),
    OP(MemberDecorate, DATA_BLOCK, 0, SpvDecorationOffset, 0),
    OP(Decorate, DATA, SpvDecorationDescriptorSet, 0),
    OP(Decorate, DATA, SpvDecorationBinding, 0),
    OP(Decorate, PUSH_BLOCK, SpvDecorationBlock),
    OP(MemberDecorate, PUSH_BLOCK, 0, SpvDecorationOffset, 0),
    OP(TypeVoid, VOID),
    OP(TypeFunction, SIGNATURE, VOID),
    OP(TypeInt, INT, 32, 1),
    OP(TypeVector, INT3, INT, 3),
    OP(TypeRuntimeArray, INTS, INT),
    OP(TypeStruct, DATA_BLOCK, INTS),
    OP(TypeStruct, PUSH_BLOCK, INT),
    OP(TypePointer, TO_ID, SpvStorageClassInput, INT3),
    OP(TypePointer, TO_DATA, SpvStorageClassStorageBuffer, DATA_BLOCK),
    OP(TypePointer, TO_PUSH, SpvStorageClassPushConstant, PUSH_BLOCK),
    OP(TypePointer, TO_INT, SpvStorageClassStorageBuffer, INT),
    OP(Constant, INT, ZERO, 0),
    OP(Variable, TO_ID, ID, SpvStorageClassInput),
    OP(Variable, TO_DATA, DATA, SpvStorageClassStorageBuffer),
    OP(Variable, TO_PUSH, PUSH, SpvStorageClassPushConstant),
    OP(Function, VOID, FILL, SpvFunctionControlMaskNone, SIGNATURE),
    OP(Label, START),
    OP(Load, INT3, XYZ, ID),
    OP(CompositeExtract, INT, X, XYZ, 0),
    OP(Load, PUSH_BLOCK, PUSHED, PUSH),
    OP(CompositeExtract, INT, FIRST, PUSHED, 0),
    OP(IAdd, INT, SUM, FIRST, X),
    OP(AccessChain, TO_INT, ELEMENT, DATA, ZERO, X),
    OP(Store, ELEMENT, SUM),
    BARE_OP(Return),
    BARE_OP(FunctionEnd),
    // clang-format on
};

const Backend vulkan_backend = {
    .name = "vulkan",
    .library = VULKAN_LIBRARY,
    .advice = "install your GPU vendor's Vulkan driver, or Mesa's lavapipe to run on the CPU "
              "(apt install libvulkan1 mesa-vulkan-drivers); `vulkaninfo --summary` should list a "
              "device",
    .probe = vulkan_probe,
    .lists = CONSTANT_LIST(PinList, {MESA_CHOICE, ","}),
    .pin_together = vulkan_pin_together,
    .list_features = vulkan_card_list_features,
    .sanitizer = &validation_layer,
    .runtime = &vulkan_runtime,
    // That of std430. A buffer that a shader's block describes has the block's layout instead.
    .layout = {.pads_triples = true, .largest_alignment = 32, .pointer_size = 8},
    .formats = 1U << FORMAT_SPIRV,
    // It has no compiler of its own. A .spv file that no recipe takes is loaded as it is.
    .suffixes = CONSTANT_LIST(const char *, ".comp", ".glsl", ".hlsl", ".slang", ".spvasm", ".spv"),
    .health_file = "card-check.spv",
    .health_program = {(const char *)health_program, sizeof(health_program)},
    .state_size = sizeof(VulkanState),
    .open = open_device,
    .load = load,
    .open_kernel = open_kernel,
    .unload = unload,
    .may_have_variables = may_have_variables,
};
