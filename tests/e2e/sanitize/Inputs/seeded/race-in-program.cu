// RUN: %{build} -o %t.exe
// RUN: %{run} %t.exe
__global__ void reverse(int *y) {
    volatile __shared__ int tile[32];
    tile[threadIdx.x] = threadIdx.x;
    y[threadIdx.x] = tile[31 - threadIdx.x]; // the fault
}

int main() {
    int *y, first = 0;
    cudaMalloc(&y, 32 * sizeof(int));
    reverse<<<1, 32>>>(y);
    cudaMemcpy(&first, y, sizeof(first), cudaMemcpyDeviceToHost);
    return first != 31;
}
