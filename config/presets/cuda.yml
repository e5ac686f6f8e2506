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
compilers:
  nvcc:
    suffixes: [.cu, .cuh]
    language: cuda
    gives: cubin
    command: >-
      ${nvcc:-nvcc} -cubin -maxrregcount=%{grf} ${nvcc_flags} %{options} %{source} -o %{output}
    defaults:
      - {add: "-arch=%{device.arch}", unless: [-arch, --gpu-architecture, -gencode, --generate-code]}
    advice: >-
      install the CUDA toolkit and a host compiler that it supports, or name the toolkit's folder
      with -D cuda_path=FOLDER
when:
  # Workers load NVRTC from $CUDA_PATH first, and take its headers from beside it. An NVRTC on the
  # user's LD_LIBRARY_PATH wins, unless a toolkit is named.
  - not_empty: ${cuda_path}
    then:
      environment: {CUDA_PATH: "${cuda_path:real}"}
  - equals: ["${cuda_path}${env.LD_LIBRARY_PATH}", ""]
    then:
      environment: {CUDA_PATH: "${cuda_root}"}
