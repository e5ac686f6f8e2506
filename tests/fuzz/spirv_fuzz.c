#include "backend/vulkan/validation_layer.h"
#include "compile/spirv/reflect.h"

static void check_shader(const Shader *shader) {
    VEC_EACH (resource, &shader->resources) {
        const Resource *last = resource > shader->resources.items ? resource - 1 : NULL;
        BUG_UNLESS(resource->type && (!last || last->set <= resource->set));
        BUG_UNLESS(resource->is_alias ==
                   (last && last->set == resource->set && last->binding == resource->binding));
        type_size(resource->type, &(Layout){true, 32, 8});
    }
    VEC_EACH (constant, &shader->constants)
        BUG_UNLESS(constant->type->size && constant->type->size <= sizeof(constant->bits));
    BUG_UNLESS(!shader->push_constants || shader->push_constants->is_placed);
}

// The bytes are read as SPIR-V, and as a log of the validation layer.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Str bytes = {(const char *)data, size};
    SpirvModules modules, again;
    Argument constant = {ARGUMENT_CONSTANT, &size, sizeof(uint32_t)};
    if (!spirv_read(&arena, bytes, &modules)) {
        Buf renamed = {0};
        VEC_EACH (module, &modules) {
            spirv_write_renamed(&renamed, module, "", "four");
            VEC_EACH (entry, &module->entry_points) {
                check_shader(spirv_reflect_shader(&arena, module, entry,
                                                  &(Dispatch){.arguments = {&constant, 1}}));
                spirv_reflect_params(&arena, module, entry);
            }
        }
        BUG_UNLESS(!spirv_read(&arena, buf_finish(&renamed, &arena), &again) &&
                   again.count == modules.count);
    }
    sanitizer_read(&arena, &validation_layer, bytes);
    arena_release(&arena);
    return 0;
}
