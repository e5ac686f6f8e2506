// Kernels of every kind of name. The stand-in driver runs its own kernel of the same name.
#pragma once

typedef unsigned Count;
enum class Mode : short { Low, High };
struct Params {
    float *out;
    int count;
};

static __global__ void fill(int *data, int first) { data[threadIdx.x] = first + threadIdx.x; }

namespace {
__global__ void scale(int *__restrict__ data, const volatile Count by) { data[threadIdx.x] *= by; }
}

namespace outer {
namespace inner {
template <class Element, unsigned Width> __global__ void echo(Element *out, Element value) {
    static_assert(Width % 2 == 0, "the width is odd");
    *out = value;
}
}
}

__global__ void echo(int *out, int value) { *out = value; }
__global__ void echo(const float *out, float value) { *const_cast<float *>(out) = value; }

extern "C" __global__ void shape(Mode mode, const __grid_constant__ Params params, const Params *all) {
    *params.out = all[int(mode)].count;
}

__device__ int helper(int n) { return n; }
