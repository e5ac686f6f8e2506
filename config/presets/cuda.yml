# CUDA kernels through %{launch} and NVRTC, and programs with their own main through nvcc.
use: [host, cuda-toolkit]
backends: [cuda]
suffixes: [.cu, .ptx]
excludes: [Inputs]
toolchains:
  - backend: cuda
    suffixes: [.cu, .cuh, .ptx, .cubin, .fatbin]
    substitutions:
      "%{build}": ${nvcc:-nvcc} -arch=%{device.arch} ${nvcc_flags} %s
when:
  # Workers load NVRTC from $CUDA_PATH first, and take its headers from beside it. One that the user
  # has put on LD_LIBRARY_PATH gives way only to a toolkit that is named.
  - not_empty: ${cuda_path}
    then:
      environment: {CUDA_PATH: "${cuda_path:real}"}
  - equals: ["${cuda_path}${env.LD_LIBRARY_PATH}", ""]
    then:
      environment: {CUDA_PATH: "${cuda_root}"}
