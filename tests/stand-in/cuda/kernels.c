// The kernels. A module's code is never run: a kernel is known by its name alone.
#include "stand-in/cuda/stand_in.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool poisoned, damaged;

static int *buffer(const Work *work, int index) {
    return (int *)(uintptr_t)work->arguments[index][0];
}

static int number(const Work *work, int index) {
    return (int)work->arguments[index][0];
}

static int items(const Work *work) {
    unsigned count = 1;
    for (int i = 0; i < 3; i++)
        count *= work->config.grid[i] * work->config.block[i];
    return (int)count;
}

static CudaResult fill(const Work *work) {
    if (damaged)
        raise(SIGSEGV);
    for (int i = 0; i < items(work); i++)
        buffer(work, 0)[i] = number(work, 1) + i + poisoned;
    return 0;
}

static CudaResult scale(const Work *work) {
    for (int i = 0; i < items(work); i++)
        buffer(work, 0)[i] *= number(work, 1);
    return 0;
}

static CudaResult echo(const Work *work) {
    memcpy(buffer(work, 0), work->arguments[1], sizeof(int));
    return 0;
}

static CudaResult shape(const Work *work) {
    int *out = buffer(work, 0);
    memcpy(out, work->config.grid, sizeof(work->config.grid));
    memcpy(out + 3, work->config.block, sizeof(work->config.block));
    memcpy(out + 6, work->cluster, sizeof(work->cluster));
    out[9] = (int)work->config.shared;
    return 0;
}

static CudaResult meet(const Work *work) {
    return work->is_cooperative ? shape(work) : CUDA_FAILURE_LAUNCH_FAILED;
}

static CudaResult count(const Work *work) {
    CudaPointer counter = 0;
    size_t size = 0;
    if (cuModuleGetGlobal_v2(&counter, &size, work->function->module, "counter"))
        return CUDA_FAILURE_ILLEGAL_ADDRESS;
    buffer(work, 0)[0] = ++*(int *)(uintptr_t)counter;
    return 0;
}

static CudaResult follow(const Work *work) {
    for (int i = 0; i < items(work); i++)
        buffer(work, 0)[i] = (int)work->arguments[0][1] + i;
    return 0;
}

static const ImageObject *image(const Work *work, int index) {
    return (const ImageObject *)buffer(work, index);
}

static CudaResult inspect(const Work *work) {
    const ImageObject *object = image(work, 1);
    const Pixels *pixels = &object->pixels;
    const int facts[] = {object->is_surface ? -1 : object->resource_type,
                         pixels->format,
                         (int)pixels->channels,
                         (int)pixels->extents[0],
                         (int)pixels->extents[1],
                         (int)pixels->extents[2],
                         object->sampling.addressing[2],
                         object->sampling.filter,
                         (int)object->sampling.flags};
    memcpy(buffer(work, 0), facts, sizeof(facts));
    return 0;
}

static CudaResult blit(const Work *work) {
    const ImageObject *to = image(work, 0), *from = image(work, 1);
    size_t size = stand_in_image_bytes(&to->pixels);
    if (!to->is_surface || from->is_surface || size != stand_in_image_bytes(&from->pixels))
        return CUDA_FAILURE_ILLEGAL_ADDRESS;
    memcpy(to->pixels.bytes, from->pixels.bytes, size);
    return 0;
}

// What lies outside the array reads as zeros.
static char *copy_box(const TensorMap *map, int dimension, const char *from, char *to) {
    if (dimension < 0)
        return (char *)(from ? memcpy(to, from, map->strides[0]) : memset(to, 0, map->strides[0])) +
               map->strides[0];
    for (uint32_t i = 0; i < map->box[dimension]; i++) {
        bool is_inside = from && i < map->extents[dimension];
        to =
            copy_box(map, dimension - 1, is_inside ? from + i * map->strides[dimension] : NULL, to);
    }
    return to;
}

static CudaResult load_tile(const Work *work, const void *descriptor) {
    TensorMap map;
    memcpy(&map, descriptor, sizeof(map));
    copy_box(&map, map.rank - 1, map.start, (char *)buffer(work, 0));
    buffer(work, 2)[0] = map.type;
    buffer(work, 2)[1] = map.swizzle;
    return 0;
}

static CudaResult tile(const Work *work) {
    return load_tile(work, work->arguments[1]);
}

static CudaResult far_tile(const Work *work) {
    return work->arguments[1][0] % 64 ? CUDA_FAILURE_ILLEGAL_ADDRESS
                                      : load_tile(work, buffer(work, 1));
}

static CudaResult say(const Work *work) {
    char text[32];
    snprintf(text, sizeof(text), "said %d on card %d\n", number(work, 0), stand_in_card());
    stand_in_print(text);
    return 0;
}

static CudaResult chatter(const Work *work) {
    stand_in_print("first\n");
    for (int i = 1; i < items(work); i++)
        stand_in_print(i % 64 ? "." : "\n");
    return 0;
}

static CudaResult fail_with(const Work *work) {
    return number(work, 0);
}

static CudaResult nap(const Work *work) {
    usleep(1000 * (useconds_t)number(work, 0));
    return 0;
}

// The stand-in for compute-sanitizer names its log, and the report that its tool would give.
static CudaResult suspect(const Work *work) {
    const char *report = getenv("CUDA_STAND_IN_REPORT"), *log = getenv("CUDA_STAND_IN_TOOL_LOG");
    FILE *from = report ? fopen(report, "r") : NULL, *to = log ? fopen(log, "a") : NULL;
    for (int byte; from && to && (byte = fgetc(from)) != EOF;)
        fputc(byte, to);
    if (from)
        fclose(from);
    if (to)
        fclose(to);
    return fill(work);
}

static CudaResult unseen_copy(const Work *work) {
    memcpy(buffer(work, 0), buffer(work, 1), (size_t)work->arguments[2][0]);
    return 0;
}

static CudaResult poison(const Work *work) {
    (void)work;
    poisoned = true;
    return 0;
}

static CudaResult damage(const Work *work) {
    (void)work;
    damaged = true;
    return 0;
}

static CudaResult trap(const Work *work) {
    (void)work;
    return CUDA_FAILURE_LAUNCH_FAILED;
}

static CudaResult crash(const Work *work) {
    (void)work;
    return raise(SIGSEGV);
}

static CudaResult hang(const Work *work) {
    (void)work;
    stand_in_hang();
}

static CudaResult wedge(const Work *work) {
    stand_in_set_state("wedged");
    return hang(work);
}

static CudaResult lose(const Work *work) {
    (void)work;
    stand_in_set_state("lost");
    return CUDA_FAILURE_ECC_UNCORRECTABLE;
}

const Kernel stand_in_kernels[] = {
    {"fill", {8, 4}, fill},
    {"scale", {8, 4}, scale},
    {"echo", {8, 4}, echo},
    {"shape", {8}, shape},
    {"say", {4}, say},
    {"chatter", {0}, chatter},
    {"fail_with", {4}, fail_with},
    {"nap", {4}, nap},
    {"suspect", {8, 4}, suspect},
    {"gpulit_unseen_copy", {8, 8, 8}, unseen_copy},
    {"poison", {0}, poison},
    {"damage", {0}, damage},
    {"trap", {0}, trap},
    {"crash", {0}, crash},
    {"hang", {0}, hang},
    {"wedge", {0}, wedge},
    {"lose", {0}, lose},
    {"meet", {8}, meet, .static_shared = 4096, .most_threads = 512},
    {"count", {8}, count},
    {"follow", {16}, follow},
    {"inspect", {8, 8}, inspect},
    {"blit", {8, 8}, blit},
    {"tile", {8, 128, 8}, tile},
    {"far_tile", {8, 8, 8}, far_tile},
    {0},
};
