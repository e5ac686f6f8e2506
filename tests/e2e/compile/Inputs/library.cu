// As a library has it: kernels beside host code, the C++ library and a main.
#include "kernels.cuh"

#include <cstdio>
#include <vector>

static std::vector<int> results(64);

static void fill_on_device(int *data) { fill<<<1, 64>>>(data, 0); }

int main() {
    int *data;
    cudaMalloc(&data, results.size() * sizeof(int));
    fill_on_device(data);
    std::printf("%d\n", cudaMemcpy(results.data(), data, sizeof(int), cudaMemcpyDeviceToHost));
}
