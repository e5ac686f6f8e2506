// RUN: %{launch} && not env A=1 %{launch} -DBAD
// RUN: true || %{launch} -DBAD
// RUN: %{launch} -DA | count 0
// RUN: not %{launch} -DBAD
// BUFFER: d int[4]
// LAUNCH: fill(d, 3) global=4
// EXPECT: d == i + 3
#ifdef BAD
#error bad
#endif
extern "C" __global__ void fill(int *d, int first) { d[threadIdx.x] = first + threadIdx.x; }
