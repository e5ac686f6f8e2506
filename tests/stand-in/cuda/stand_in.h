// What the parts of the stand-in CUDA driver share. ../README.md says how tests steer it.
#pragma once

#include "backend/cuda/cuda_api.h"

#define X(member, symbol, optional, parameters) CudaResult symbol parameters;
CUDA_FUNCTIONS(X)
#undef X

enum { MAX_PARAMS = 3 };

// A launch that waits in its stream.
typedef struct Work {
    const struct CUfunc_st *kernel;
    CudaLaunchConfig config;
    unsigned cluster[3];
    uint64_t arguments[MAX_PARAMS];
} Work;

// A kernel that the stand-in carries out itself.
struct CUfunc_st {
    const char *name;
    size_t sizes[MAX_PARAMS]; // of its parameters, then zeros
    CudaResult (*run)(const Work *work);
};

extern const struct CUfunc_st stand_in_kernels[]; // ends with a NULL name

// The number, among all cards, of the one that has the context.
int stand_in_card(void);
int stand_in_sm(void); // of that card
// Whether the file `state-N` is there for that card, and making it so.
bool stand_in_has_state(const char *state);
void stand_in_set_state(const char *state);
// Appends "event card pid detail" to the log, if there is one.
void stand_in_log(const char *event, const char *detail);
_Noreturn void stand_in_hang(void);
