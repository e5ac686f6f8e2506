# HIP programs with Catch2 cases, as in ROCm's hip-tests: through hipcc on AMD GPUs, and through
# nvcc on NVIDIA's. A file with no RUN line is built, and each of its cases is a test.
use: [host, cuda-toolkit, catch2]
backends: [hip, cuda]
suffixes: [.cc, .hip]
excludes: [Inputs]
params:
  rocm_path: ${env.ROCM_PATH:-/opt/rocm}
  hip_flags: ""
pass_environment: [HIP_*, HSA_*, ROCM_*, ROCR_*, AMD_*, HIPCC_*]
tools:
  hipcc: {else_in: "${rocm_path}/bin", feature: true, substitute: false}
cached_programs: [hipcc]
skip_markers: [HIP_SKIP_THIS_TEST]
# On a device with no clusters, hip-tests' cases of them return early and say nothing.
cases:
  - {name: "^Unit_.*[Cc]luster", requires: cluster-group}
disabled_lists: {variable: HIP_CATCH_EXCLUDE_FILE, folder: hipTestMain/config}
run:
  - "%{build} -o %t"
  - "%{run} %t %{case}"
toolchains:
  - backend: hip
    suffixes: [.cc, .cpp, .hip]
    substitutions:
      "%{build}": ${hipcc:-hipcc} --offload-arch=%{device.arch} -x hip %s -x none ${hip_flags}
  # On NVIDIA's GPUs HIP is a set of headers over CUDA.
  - backend: cuda
    suffixes: [.cc, .cpp, .hip]
    substitutions:
      "%{build}": >-
        ${nvcc:-nvcc} -arch=%{device.arch} -D__HIP_PLATFORM_NVIDIA__ ${nvcc_flags} -x cu %s
        ${hip_flags} -isystem ${rocm_path:quote}/include
