// Modules, memory and streams. Launches are put off until the host waits, and then the newest
// stream goes first, so that an event that is left out changes the result.
#include "stand-in/cuda/stand_in.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FATBIN_MAGIC "\x50\xed\x55\xba"

enum { MAX_STREAMS = 64, MAX_STEPS = 256, REGISTERS = 64, SHARED = 49152, MEMORY = 1 << 30 };

struct CUmod_st {
    char *text; // NULL for a cubin or a fatbin
};

struct CUevent_st {
    CudaStream stream;
    int position;
};

// A launch, or else a wait for an event.
typedef struct Step {
    Work work;
    struct CUevent_st awaited;
} Step;

struct CUstream_st {
    Step steps[MAX_STEPS];
    int count, done;
};

static struct CUstream_st default_stream;
static CudaStream streams[MAX_STREAMS] = {&default_stream};
static int stream_count = 1, shared_allowed = SHARED, cluster_allowed = 8;
static struct CUevent_st events[MAX_STEPS]; // one that is free has no stream
static CudaResult sticky;

static CudaResult status(void) {
    if (!sticky && stand_in_has_state("lost"))
        sticky = CUDA_FAILURE_ECC_UNCORRECTABLE;
    return sticky;
}

static void advance(CudaStream stream, int position) {
    while (stream->done < position && !status()) {
        const Step *step = &stream->steps[stream->done++];
        if (!step->work.kernel) {
            advance(step->awaited.stream, step->awaited.position);
            continue;
        }
        stand_in_log("start", step->work.kernel->name);
        if (stand_in_has_state("wedged"))
            stand_in_hang();
        sticky = step->work.kernel->run(&step->work);
        stand_in_log("end", step->work.kernel->name);
    }
}

CudaResult cuCtxSynchronize(void) {
    for (int i = stream_count; i-- > 0;)
        advance(streams[i], streams[i]->count);
    for (int i = 0; i < stream_count; i++)
        streams[i]->count = streams[i]->done = 0;
    return status();
}

// Of PTX's rules, it knows the one on ASCII, and that there is no instruction `nonsense`.
static int first_bad_line(const char *text) {
    int line = 1;
    for (; *text; line += *text++ == '\n')
        if ((unsigned char)*text > 127 || strncmp(text, "nonsense;", strlen("nonsense;")) == 0)
            return line;
    return 0;
}

static bool is_too_new(const char *text) {
    const char *target = strstr(text, ".target sm_");
    return target && strtol(target + strlen(".target sm_"), NULL, 10) > stand_in_sm();
}

// The architecture is the lowest byte of the flags, and from ABI version 8 on the next one.
static bool is_for_another_card(const Elf64_Ehdr *cubin) {
    int sm = (int)(cubin->e_flags >> (cubin->e_ident[EI_ABIVERSION] >= 8 ? 8 : 0) & 0xff);
    return sm / 10 != stand_in_sm() / 10 || sm > stand_in_sm();
}

CudaResult cuModuleLoadDataEx(CudaModule *module, const void *image, unsigned count, int *options,
                              void **values) {
    bool is_binary = strncmp(image, ELFMAG, SELFMAG) == 0 ||
                     strncmp(image, FATBIN_MAGIC, strlen(FATBIN_MAGIC)) == 0;
    if (strncmp(image, ELFMAG, SELFMAG) == 0 && is_for_another_card(image))
        return CUDA_FAILURE_NO_BINARY_FOR_GPU;
    int line = is_binary ? 0 : first_bad_line(image);
    bool too_new = !is_binary && is_too_new(image);
    for (unsigned i = 0; i < count; i++) {
        if (options[i] == CUDA_JIT_ERROR_LOG_BUFFER && too_new)
            snprintf(values[i], 256,
                     "ptxas fatal   : SM version specified by .target is higher than default SM "
                     "version assumed");
        else if (options[i] == CUDA_JIT_ERROR_LOG_BUFFER && line)
            snprintf(values[i], 256,
                     "ptxas application ptx input, line %d; error   : Not an instruction", line);
    }
    if (status() || line || too_new)
        return line || too_new ? CUDA_FAILURE_INVALID_PTX : sticky;
    *module = malloc(sizeof(**module));
    (*module)->text = is_binary ? NULL : strdup(image);
    return 0;
}

CudaResult cuModuleUnload(CudaModule module) {
    free(module->text);
    free(module);
    return status();
}

CudaResult cuModuleGetFunction(CudaFunction *function, CudaModule module, const char *symbol) {
    for (const struct CUfunc_st *kernel = stand_in_kernels; kernel->name; kernel++) {
        char mangled[32], entry[4096];
        snprintf(mangled, sizeof(mangled), "%zu%s", strlen(kernel->name), kernel->name);
        snprintf(entry, sizeof(entry), ".entry %s", symbol);
        if ((strcmp(symbol, kernel->name) == 0 || strstr(symbol, mangled)) &&
            (!module->text || strstr(module->text, entry))) {
            *function = (CudaFunction)kernel;
            return status();
        }
    }
    return CUDA_FAILURE_NOT_FOUND;
}

CudaResult cuFuncGetAttribute(int *value, int attribute, CudaFunction function) {
    (void)function;
    *value = attribute == CUDA_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 1024
             : attribute == CUDA_FUNC_ATTRIBUTE_NUM_REGS            ? REGISTERS
                                                                    : 0;
    return 0;
}

CudaResult cuFuncSetAttribute(CudaFunction function, int attribute, int value) {
    (void)function;
    if (attribute == CUDA_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES && value <= 232448)
        shared_allowed = value;
    else if (attribute == CUDA_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED)
        cluster_allowed = value ? 16 : 8;
    else
        return CUDA_FAILURE_INVALID_VALUE;
    return 0;
}

CudaResult cuFuncGetParamInfo(CudaFunction function, size_t index, size_t *offset, size_t *size) {
    *offset = index * sizeof(uint64_t);
    *size = index < MAX_PARAMS ? function->sizes[index] : 0;
    return *size ? 0 : CUDA_FAILURE_INVALID_VALUE;
}

CudaResult cuMemAlloc_v2(CudaPointer *pointer, size_t size) {
    if (status() || size > MEMORY)
        return sticky ? sticky : CUDA_FAILURE_OUT_OF_MEMORY;
    *pointer = (uintptr_t)calloc(1, size);
    return 0;
}

CudaResult cuMemFree_v2(CudaPointer pointer) {
    cuCtxSynchronize();
    free((void *)(uintptr_t)pointer);
    return sticky;
}

CudaResult cuMemcpyHtoD_v2(CudaPointer to, const void *from, size_t size) {
    memcpy((void *)(uintptr_t)to, from, size);
    return status();
}

CudaResult cuMemcpyDtoH_v2(void *to, CudaPointer from, size_t size) {
    memcpy(to, (const void *)(uintptr_t)from, size);
    return status();
}

CudaResult cuStreamCreate(CudaStream *stream, unsigned flags) {
    (void)flags;
    if (stream_count == MAX_STREAMS)
        return CUDA_FAILURE_OUT_OF_MEMORY;
    *stream = streams[stream_count++] = calloc(1, sizeof(**stream));
    return status();
}

static CudaResult add_step(CudaStream stream, Step step) {
    stream = stream ? stream : &default_stream;
    if (stream->count == MAX_STEPS)
        return CUDA_FAILURE_OUT_OF_MEMORY;
    stream->steps[stream->count++] = step;
    return status();
}

// An event from before the last wait lies past its stream's end, and has happened.
CudaResult cuStreamWaitEvent(CudaStream stream, CudaEvent event, unsigned flags) {
    (void)flags;
    return event->position > event->stream->count ? status()
                                                  : add_step(stream, (Step){.awaited = *event});
}

CudaResult cuEventCreate(CudaEvent *event, unsigned flags) {
    (void)flags;
    for (*event = events; (*event)->stream;)
        if (++*event == events + MAX_STEPS)
            return CUDA_FAILURE_OUT_OF_MEMORY;
    **event = (struct CUevent_st){&default_stream};
    return 0;
}

CudaResult cuEventRecord(CudaEvent event, CudaStream stream) {
    stream = stream ? stream : &default_stream;
    *event = (struct CUevent_st){stream, stream->count};
    return status();
}

CudaResult cuEventDestroy_v2(CudaEvent event) {
    event->stream = NULL;
    return status();
}

CudaResult cuLaunchKernelEx(const CudaLaunchConfig *config, CudaFunction function,
                            void **parameters, void **extra) {
    Work work = {function, *config, {1, 1, 1}};
    for (unsigned i = 0; i < config->attribute_count; i++)
        if (config->attributes[i].id == CUDA_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION)
            memcpy(work.cluster, config->attributes[i].value.cluster, sizeof(work.cluster));
    if (extra || config->block[0] * config->block[1] * config->block[2] > 1024 ||
        config->shared > (unsigned)shared_allowed)
        return CUDA_FAILURE_INVALID_VALUE;
    for (int i = 0; i < 3; i++)
        if (config->grid[i] % work.cluster[i] ||
            work.cluster[0] * work.cluster[1] * work.cluster[2] > (unsigned)cluster_allowed)
            return CUDA_FAILURE_INVALID_CLUSTER_SIZE;
    for (int i = 0; i < MAX_PARAMS && function->sizes[i]; i++)
        memcpy(&work.arguments[i], parameters[i], function->sizes[i]);
    return add_step(config->stream, (Step){work});
}
