#include "backend/cuda/cuda_images.h"

#include "backend/images.h"

// The attributes that give the limits of one kind of image.
typedef struct ImageKind {
    const char *name;
    int attributes[3];
} ImageKind;

// These three tables are indexed by the number of dimensions, less one.
static const ImageKind textures[] = {
    {"a 1D image", {CUDA_MAXIMUM_TEXTURE1D_WIDTH}},
    {"a 2D image", {CUDA_MAXIMUM_TEXTURE2D_WIDTH, CUDA_MAXIMUM_TEXTURE2D_HEIGHT}},
    {"a 3D image",
     {CUDA_MAXIMUM_TEXTURE3D_WIDTH, CUDA_MAXIMUM_TEXTURE3D_HEIGHT, CUDA_MAXIMUM_TEXTURE3D_DEPTH}},
};
static const ImageKind surfaces[] = {
    {"a 1D surface", {CUDA_MAXIMUM_SURFACE1D_WIDTH}},
    {"a 2D surface", {CUDA_MAXIMUM_SURFACE2D_WIDTH, CUDA_MAXIMUM_SURFACE2D_HEIGHT}},
    {"a 3D surface",
     {CUDA_MAXIMUM_SURFACE3D_WIDTH, CUDA_MAXIMUM_SURFACE3D_HEIGHT, CUDA_MAXIMUM_SURFACE3D_DEPTH}},
};
static const ImageKind over_buffers[] = {
    {"an image over a buffer", {CUDA_MAXIMUM_TEXTURE1D_LINEAR_WIDTH}},
    {"a 2D image over a buffer",
     {CUDA_MAXIMUM_TEXTURE2D_LINEAR_WIDTH, CUDA_MAXIMUM_TEXTURE2D_LINEAR_HEIGHT}},
};

static ImageLimits limits_of(const CudaState *cuda, const ImageKind *kinds,
                             const ImageShape *shape) {
    ImageLimits limits = {0};
    int dimensions = image_dimensions(shape);
    for (int axis = 0; axis < dimensions; axis++)
        limits.most[axis] = cuda_attribute(cuda, kinds[dimensions - 1].attributes[axis]);
    return limits;
}

static Ending check_size(Session *session, const ImageKind *kinds, const ImageShape *shape) {
    return image_check_size(session, shape, limits_of(session->state, kinds, shape),
                            kinds[image_dimensions(shape) - 1].name);
}

// Whether integers are read as they are or as fractions is the texture object's choice.
static int array_format(PixelFormat format) {
    static const int unsigned_formats[] = {[1] = CUDA_AD_FORMAT_UNSIGNED_INT8,
                                           [2] = CUDA_AD_FORMAT_UNSIGNED_INT16,
                                           [4] = CUDA_AD_FORMAT_UNSIGNED_INT32};
    static const int signed_formats[] = {[1] = CUDA_AD_FORMAT_SIGNED_INT8,
                                         [2] = CUDA_AD_FORMAT_SIGNED_INT16,
                                         [4] = CUDA_AD_FORMAT_SIGNED_INT32};
    if (format.kind == CHANNEL_KIND_REAL)
        return format.channel_size == 2 ? CUDA_AD_FORMAT_HALF : CUDA_AD_FORMAT_FLOAT;
    bool is_signed = format.kind == CHANNEL_KIND_SNORM || format.kind == CHANNEL_KIND_SIGNED;
    return (is_signed ? signed_formats : unsigned_formats)[format.channel_size];
}

Ending cuda_make_image(Runtime *runtime, const ImageShape *shape, RuntimeMemory **memory) {
    Session *session = session_of(runtime);
    CudaState *cuda = session->state;
    Ending ending = check_size(session, textures, shape);
    if (ending != ENDED_PASSED)
        return ending;
    PixelFormat format = image_format(shape);
    int dimensions = image_dimensions(shape);
    bool may_be_surface = image_fits(shape, limits_of(cuda, surfaces, shape));
    CudaArrayDescriptor descriptor = {
        .width = shape->width,
        .height = dimensions > 1 ? shape->height : 0,
        .depth = dimensions > 2 ? shape->depth : 0,
        .format = array_format(format),
        .channels = format.channels,
        .flags = may_be_surface ? CUDA_ARRAY_FOR_SURFACES : 0,
    };
    RuntimeMemory *image = *memory = ARENA_NEW(session->arena, RuntimeMemory);
    image->shape = *shape;
    CudaResult result = cuda->cu.Array3DCreate(&image->array, &descriptor);
    if (!result)
        VEC_PUSH(session->arena, &cuda->made.arrays, image->array);
    return cuda_check(session, result, "make the image");
}

static Ending check_rows(Session *session, const ImageShape *shape) {
    size_t row = image_row_bytes(shape);
    size_t alignment = cuda_attribute(session->state, CUDA_TEXTURE_PITCH_ALIGNMENT);
    size_t most = cuda_attribute(session->state, CUDA_MAXIMUM_TEXTURE2D_LINEAR_PITCH);
    if (row % alignment == 0 && row <= most)
        return ENDED_PASSED;
    return session_lacks(session,
                         "a row of the image has %zu bytes, and over a buffer the device needs a "
                         "multiple of %zu, up to %zu",
                         row, alignment, most);
}

Ending cuda_make_buffer_image(Runtime *runtime, const ImageShape *shape, RuntimeMemory *buffer,
                              RuntimeMemory **memory) {
    Session *session = session_of(runtime);
    int dimensions = image_dimensions(shape);
    if (dimensions == 3)
        return session_lacks(session, "CUDA has no 3D image over a buffer");
    size_t alignment = cuda_attribute(session->state, CUDA_TEXTURE_ALIGNMENT);
    if (buffer->data % alignment)
        return session_lacks(session, "the buffer under an image must be aligned to %zu bytes",
                             alignment);
    Ending ending = check_size(session, over_buffers, shape);
    if (ending == ENDED_PASSED && dimensions == 2)
        ending = check_rows(session, shape);
    *memory = ARENA_NEW(session->arena, RuntimeMemory);
    **memory = (RuntimeMemory){buffer->data, buffer->data, .shape = *shape};
    return ending;
}

static CudaResource resource_of(const RuntimeMemory *image) {
    const ImageShape *shape = &image->shape;
    PixelFormat format = image_format(shape);
    CudaResource resource = {CUDA_RESOURCE_TYPE_ARRAY, {.room = {0}}};
    if (image->array) {
        resource.of.array = image->array;
    } else if (image_dimensions(shape) == 1) {
        resource.type = CUDA_RESOURCE_TYPE_LINEAR;
        resource.of.linear = (CudaLinearResource){image->data, array_format(format),
                                                  format.channels, image_row_bytes(shape)};
    } else {
        resource.type = CUDA_RESOURCE_TYPE_PITCH2D;
        resource.of.rows =
            (CudaRowsResource){image->data,  array_format(format), format.channels,
                               shape->width, shape->height,        image_row_bytes(shape)};
    }
    return resource;
}

static Ending make_surface(Session *session, const RuntimeMemory *image, CudaImageHandle *handle) {
    CudaState *cuda = session->state;
    if (!image->array)
        return session_lacks(session, "CUDA has no surface over a buffer");
    Ending ending = check_size(session, surfaces, &image->shape);
    if (ending != ENDED_PASSED)
        return ending;
    CudaResource resource = resource_of(image);
    CudaResult result = cuda->cu.SurfObjectCreate(handle, &resource);
    if (!result)
        VEC_PUSH(session->arena, &cuda->made.surfaces, *handle);
    return cuda_check(session, result, "make the surface object");
}

static bool holds_integers(const ImageShape *shape) {
    ChannelKind kind = image_format(shape).kind;
    return kind == CHANNEL_KIND_UNSIGNED || kind == CHANNEL_KIND_SIGNED;
}

// Why the sampler does not suit the image, or NULL.
static const char *objection_to(const RuntimeMemory *image, const SamplerShape *sampler) {
    bool blends = sampler->filter == FILTER_LINEAR;
    if (blends && holds_integers(&image->shape))
        return "a linear filter needs an image that is read as floats, and this one has integers";
    if (!image->array && image_dimensions(&image->shape) == 1 && (blends || sampler->normalized))
        return "a 1D image over a buffer is read by index, with no linear filter and no normalized "
               "coordinates";
    return NULL;
}

static Ending make_texture(Session *session, const RuntimeMemory *image,
                           const SamplerShape *sampler, CudaImageHandle *handle) {
    CudaState *cuda = session->state;
    const char *objection = objection_to(image, sampler);
    if (objection)
        return session_malformed(session, "%s", objection);
    int mode = sampler->addressing == ADDRESS_REPEAT   ? CUDA_TR_ADDRESS_MODE_WRAP
               : sampler->addressing == ADDRESS_MIRROR ? CUDA_TR_ADDRESS_MODE_MIRROR
               : sampler->addressing == ADDRESS_BORDER ? CUDA_TR_ADDRESS_MODE_BORDER
                                                       : CUDA_TR_ADDRESS_MODE_CLAMP;
    CudaSampling sampling = {
        .addressing = {mode, mode, mode},
        .filter = sampler->filter == FILTER_LINEAR ? CUDA_TR_FILTER_MODE_LINEAR
                                                   : CUDA_TR_FILTER_MODE_POINT,
        .flags = (sampler->normalized ? CUDA_TRSF_NORMALIZED_COORDINATES : 0) |
                 (holds_integers(&image->shape) ? CUDA_TRSF_READ_AS_INTEGER : 0),
    };
    CudaResource resource = resource_of(image);
    CudaResult result = cuda->cu.TexObjectCreate(handle, &resource, &sampling, NULL);
    if (!result)
        VEC_PUSH(session->arena, &cuda->made.textures, *handle);
    return cuda_check(session, result, "make the texture object");
}

Ending cuda_image_handle(Runtime *runtime, RuntimeMemory *image, const SamplerShape *sampler,
                         uint64_t *handle) {
    Session *session = session_of(runtime);
    CudaImageHandle made = 0;
    Ending ending = sampler ? make_texture(session, image, sampler, &made)
                            : make_surface(session, image, &made);
    *handle = made;
    return ending;
}

static CudaResult copy(const CudaApi *cu, const RuntimeMemory *image, const void *pixels,
                       bool is_write) {
    const ImageShape *shape = &image->shape;
    size_t row = image_row_bytes(shape);
    CudaCopyEnd host = {
        .type = CUDA_MEMORYTYPE_HOST, .host = pixels, .pitch = row, .height = shape->height};
    CudaCopyEnd array = {.type = CUDA_MEMORYTYPE_ARRAY, .array = image->array};
    return cu->Memcpy3D(&(CudaCopy){is_write ? host : array, is_write ? array : host, row,
                                    shape->height, shape->depth});
}

CudaResult cuda_image_write(const CudaApi *cu, const RuntimeMemory *image, const void *from) {
    return copy(cu, image, from, true);
}

CudaResult cuda_image_read(const CudaApi *cu, const RuntimeMemory *image, void *to) {
    return copy(cu, image, to, false);
}
