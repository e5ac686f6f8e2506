// What a compute shader takes from a launch. A kernel has a list of parameters; a shader has
// bindings, one block of push constants, and constants that are set when its pipeline is made.
#pragma once

#include "launch/type.h"

typedef enum ResourceKind {
    RESOURCE_STORAGE_BUFFER,
    RESOURCE_UNIFORM_BUFFER,
    RESOURCE_STORAGE_TEXELS, // imageBuffer: an image over a buffer
    RESOURCE_UNIFORM_TEXELS, // samplerBuffer or textureBuffer: likewise
    RESOURCE_STORAGE_IMAGE,  // image2D
    RESOURCE_SAMPLED_IMAGE,  // texture2D
    RESOURCE_COMBINED_IMAGE, // sampler2D: an image with a sampler
    RESOURCE_SAMPLER,
    RESOURCE_OTHER, // such as an acceleration structure, which no launch can give
} ResourceKind;

// One variable of the shader that has a set and a binding.
typedef struct Resource {
    ResourceKind kind;
    unsigned set, binding;
    size_t count;     // of descriptors: 1 unless it is an array, and 0 if that has no length
    const char *name; // the variable's, or NULL
    // A buffer's block: a placed struct with the block's name. Its last member may be an array
    // whose count is 0, which takes the rest of the buffer. For an image, the scalar that it gives.
    const Type *type;
    unsigned image_type; // IMAGE_TYPE_2D and so on; 0 for a cube or for layers
    bool is_multisampled;
    unsigned image_format; // SPIR-V's number; 0 if the shader names none
    bool is_alias;         // the resource before it has the same set and binding
    bool is_used;          // by this entry point
    bool is_measured;      // the shader asks for the length of its last array
} Resource;

// A specialisation constant.
typedef struct ShaderConstant {
    unsigned id;
    const char *name; // or NULL
    const Type *type; // a scalar; a bool is a uint
    uint64_t bits;    // of its default value
} ShaderConstant;

enum { NO_CONSTANT = -1 };

typedef struct Shader {
    VEC(Resource) resources; // in order of set and binding
    // A placed struct, or NULL. A member that is a buffer's address has TYPE_POINTER, and
    // what it points to may hold the same pointer again.
    const Type *push_constants;
    VEC(ShaderConstant) constants; // in order of id
    size_t local[3];               // the work-group, while the constants have their default values
    int64_t local_ids[3];          // the constant that sets each of those sizes, or NO_CONSTANT
    size_t shared_size;            // the least that the work-group's variables take, in bytes
    bool has_registers; // it is from HLSL or Slang, where variables can share a binding by accident
} Shader;
