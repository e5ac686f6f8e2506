// The kernels. A module's code is never run: a kernel is known by its name alone.
#include "stand-in/cuda/stand_in.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool poisoned, damaged;

static int *buffer(const Work *work, int index) {
    return (int *)(uintptr_t)work->arguments[index];
}

static int number(const Work *work, int index) {
    return (int)work->arguments[index];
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
    memcpy(buffer(work, 0), &work->arguments[1], sizeof(int));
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

static CudaResult say(const Work *work) {
    printf("said %d on card %d\n", number(work, 0), stand_in_card());
    return 0;
}

static CudaResult nap(const Work *work) {
    usleep(1000 * (useconds_t)number(work, 0));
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

const struct CUfunc_st stand_in_kernels[] = {
    {"fill", {8, 4}, fill},  {"scale", {8, 4}, scale},
    {"echo", {8, 4}, echo},  {"shape", {8}, shape},
    {"say", {4}, say},       {"nap", {4}, nap},
    {"poison", {0}, poison}, {"damage", {0}, damage},
    {"trap", {0}, trap},     {"crash", {0}, crash},
    {"hang", {0}, hang},     {"wedge", {0}, wedge},
    {"lose", {0}, lose},     {0},
};
