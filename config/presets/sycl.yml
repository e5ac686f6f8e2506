# The dialect of intel/llvm's end-to-end tests. docs/sycl.md describes it.
use: [host]
backends: [opencl, level_zero, cuda, hip, native_cpu, offload]
suffixes: [.cpp]
excludes: [Inputs]
recursion_limit: 10
extra_directives: true
shared_build: true
unmarked_lines_build: true
expand_run_twice: true
# Upstream's %{run} shows every card of a back end, which the tests of several GPUs rely on.
all_twins_features: [two-or-more-gpu-devices]

params:
  dpcpp_compiler: ""
  sycl_devices: all
  test-mode: full
  sycl_build_targets: ""
  cxx_flags: ""
  c_flags: ""
  amd_arch: ""
  run_launcher: ""
  gpu_aot_target_opts: '"-device *"'
  extra_environment: ""
  extra_system_environment: ""
  cuda_path: ${env.CUDA_PATH}
  cuda_include: ""
  cuda_libs_dir: ""
  hip_include: ${env.ROCM_PATH:-/opt/rocm}/include
  hip_libs_dir: ${env.ROCM_PATH:-/opt/rocm}/lib
  level_zero_include: ""
  level_zero_libs_dir: ""
  opencl_libs_dir: ""

pass_environment:
  - OCL_ICD_*
  - CL_CONFIG_DEVICES
  - SYCL_DEVICE_ALLOWLIST
  - SYCL_CONFIG_FILE_NAME
  - VK_ADD_LAYER_PATH
  - CUDA_PATH
  - ROCM_PATH
  - ICPXCFG
  - ICXCFG
environment:
  CPATH: null
  UR_LOG_CALLBACK: disabled

# Look for clang++ beside sycl-ls, since the first on PATH may be the system's, which lacks SYCL.
tools:
  sycl-ls: {required: false, substitute: false}
  dpcpp:
    names: ["${dpcpp_compiler:-icpx}"]
    required: false
    substitute: false

when:
  - equals: ["${dpcpp}${dpcpp_compiler}", ""]
    not_empty: ${sycl-ls}
    then:
      tools:
        dpcpp: {names: ["${sycl-ls:real:folder}/clang++"], required: false, substitute: false}
  - equals: ["${dpcpp}", ""]
    matches: ["${mode}", "^(full|build-only)$"]
    then:
      error: >-
        cannot find a SYCL compiler (${dpcpp_compiler:-icpx, or clang++ beside sycl-ls});
        put it on PATH, or give -Ddpcpp_compiler=PATH
  # oneAPI keeps its clang++ one folder below sycl-ls.
  - not_empty: ${dpcpp}
    then:
      tools:
        sycl-ls:
          in: ["${dpcpp:real:folder}", "${dpcpp:real:folder:folder}"]
          required: false
          substitute: false
  # The compiler may be a wrapper from anywhere, so sycl-ls tells better where the runtime is.
  - not_empty: ${sycl-ls}
    then: {variables: {sycl_root: {path: "${sycl-ls:real:folder:folder}"}}}
    else: {variables: {sycl_root: {path: "${dpcpp:real:folder:folder:-/usr}"}}}

  - then:
      path: ["${sycl_root}/bin/compiler", "${sycl_root}/bin"]
      environment:
        LD_LIBRARY_PATH: {prepend: "${sycl_root}/lib"}
      cached_programs: [icpx, icx, clang++, clang, "${dpcpp:base}"]
      variables:
        compiler: {path: "${dpcpp:-/icpx}"}
        cuda_root: {path: "${cuda_path:-/usr/local/cuda}"}
        targets: ""
        flags: -Werror
  - for: assignment
    in: ${extra_environment}
    separator: ","
    then: {environment: ["${assignment}"]}
  - for: name
    in: ${extra_system_environment}
    then: {pass_environment: ["${name}"]}

  # Modes
  - matches: ["${mode} ${test-mode}", run-only]
    then: {timeout: 300}
    else: {timeout: 600, features: [build-mode]}
  - matches: ["${mode} ${test-mode}", build-only]
    then:
      variables:
        targets: ${sycl_build_targets}
    else:
      features:
        run-mode: true
        sycl-jit: {exists: "${sycl_root}/lib/libsycl-jit.so"}
        hugepages: {command: "grep -Eq '^HugePages_Free: *[1-9]' /proc/meminfo"}
  - equals: ["${test-mode}", build-only]
    then:
      variables:
        targets: ${sycl_build_targets:-all}

  # Switches
  - for: name
    in: [spirv-backend, enable-perf-tests, ze_debug, dump_ir, igc-dev,
         gpu-intel-gen11, gpu-intel-gen12, gpu-intel-dg2, gpu-intel-pvc-vg]
    param: ${name}
    then: {features: ["${name}"]}
  - param: test-preview-mode
    then:
      features: [preview-mode]
      variables:
        flags: ${flags} -fpreview-breaking-changes
    else:
      features:
        preview-breaking-changes-supported:
          cache: true
          command: ${compiler} -fsycl -fpreview-breaking-changes probe.cpp -o probe
          files:
            probe.cpp: |
              namespace sycl { inline namespace _V1 { namespace detail {
              void PreviewMajorReleaseMarker();
              } } }
              int main() { sycl::detail::PreviewMajorReleaseMarker(); }
  - param: enable_new_offload_model
    then:
      features: [new-offload-model]
      variables:
        flags: ${flags} --offload-new-driver
  - has_word: ["${cxx_flags}", -O0]
    then: {features: [O0]}
  - param: verbose-print
    then: {substitutions: {"%verbose_print": -DVERBOSE_PRINT}}
    else: {substitutions: {"%verbose_print": ""}}
  - not_empty: ${run_launcher}
    then:
      substitutions:
        "%{launcher}": ${run_launcher}
        "%e2e_tests_root": {path: "${source_root}"}
  - not_empty: ${cuda_path}
    matches: ["${cxx_flags}", "^(?!.*--cuda-path)"]
    then: {substitutions: {"%{cuda_path_opts}": "--cuda-path=${cuda_root}"}}
    else: {substitutions: {"%{cuda_path_opts}": ""}}

  # The vendors' development kits
  - exists: ${sycl_root}/include/level_zero/ze_api.h
    then: {variables: {ze_include: {path: "${sycl_root}/include"}}}
    else: {variables: {ze_include: {path: /usr/include}}}
  - then:
      variables:
        ze_libs: {path: "${sycl_root}/lib"}
        cl_libs: {path: "${sycl_root}/lib"}
        cuda_headers: {path: "${cuda_root}/include"}
        cuda_libs: {path: "${cuda_root}/lib64/stubs"}
  - {not_empty: "${level_zero_include}", then: {variables: {ze_include: {path: "${level_zero_include}"}}}}
  - {not_empty: "${level_zero_libs_dir}", then: {variables: {ze_libs: {path: "${level_zero_libs_dir}"}}}}
  - {not_empty: "${opencl_libs_dir}", then: {variables: {cl_libs: {path: "${opencl_libs_dir}"}}}}
  - {not_empty: "${cuda_include}", then: {variables: {cuda_headers: {path: "${cuda_include}"}}}}
  - {not_empty: "${cuda_libs_dir}", then: {variables: {cuda_libs: {path: "${cuda_libs_dir}"}}}}
  - for: header
    in: [level_zero/ze_api.h, ze_api.h]
    exists: ${ze_include}/${header}
    then:
      variables:
        ze_minor:
          file: ${ze_include}/${header}
          match: 'ZE_API_VERSION_CURRENT\w*\s*=?\s*ZE_MAKE_VERSION\(\s*1,\s*(\d+)'
      features:
        level-zero-headers-ge-1.: {from: 0, to: "${ze_minor:-0}"}
  - exists: ${sycl_root}/include/xpti/xpti_trace_framework.h
    then:
      features: [xptifw]
      substitutions:
        "%xptifw_dispatcher": {path: "${sycl_root}/lib/libxptifw.so"}
        "%xptifw_lib": -L${sycl_root}/lib -lxptifw -I${sycl_root}/include

  # The dialect before 2023. In a toolchain's substitution %if sees the device.
  - for: backend
    in: [opencl, level_zero, cuda, hip, native_cpu, offload]
    then:
      toolchains:
        - backend: ${backend}
          substitutions:
            "%sycl_be": ${backend}
            "%BE_RUN_PLACEHOLDER": "%{run}"
            "%CPU_RUN_PLACEHOLDER": &cpu_run "%if cpu %{%{run}%} %else %{true%}"
            "%CPU_RUN_ON_LINUX_PLACEHOLDER": *cpu_run
            "%GPU_RUN_PLACEHOLDER": &gpu_run "%if gpu %{%{run}%} %else %{true%}"
            "%GPU_RUN_ON_LINUX_PLACEHOLDER": *gpu_run
            "%ACC_RUN_PLACEHOLDER": &acc_run "%if accelerator %{%{run}%} %else %{true%}"
            "%ACC_RUN_ON_LINUX_PLACEHOLDER": *acc_run
            "%HOST_RUN_PLACEHOLDER": "true"
            "%HOST_RUN_ON_LINUX_PLACEHOLDER": "true"
            "%CPU_CHECK_PLACEHOLDER": &cpu_check "%if cpu %{| FileCheck %s%}"
            "%CPU_CHECK_ON_LINUX_PLACEHOLDER": *cpu_check
            "%GPU_CHECK_PLACEHOLDER": &gpu_check "%if gpu %{| FileCheck %s%}"
            "%GPU_CHECK_ON_LINUX_PLACEHOLDER": *gpu_check
            "%ACC_CHECK_PLACEHOLDER": &acc_check "%if accelerator %{| FileCheck %s%}"
            "%ACC_CHECK_ON_LINUX_PLACEHOLDER": *acc_check
            "%GPU_L0_CHECK_PLACEHOLDER": "%if level_zero && gpu %{| FileCheck %s%}"
            "%HOST_CHECK_PLACEHOLDER": ""
            "%HOST_CHECK_ON_LINUX_PLACEHOLDER": ""
  - matches: ["${ze_debug:-}", '^-?\d+$']
    then:
      features: ["ze_debug${ze_debug}"]
      toolchains: [{backend: level_zero, environment: {ZE_DEBUG: "${ze_debug}"}}]
  - param: ur_l0_debug
    then: {toolchains: [{backend: level_zero, environment: {UR_L0_DEBUG: "${ur_l0_debug}"}}]}
  - param: ur_l0_leaks_debug
    then:
      toolchains: [{backend: level_zero, environment: {UR_L0_LEAKS_DEBUG: "${ur_l0_leaks_debug}"}}]

  - param: compatibility_testing
    then:
      substitutions: {"%clangxx": "true", "%clang": "true"}
    else:
      substitutions:
        "%clangxx": ${dpcpp:-icpx} ${flags} ${cxx_flags}
        "%clang": ${dpcpp:-icpx} ${c_flags}

  - for: tool
    in: [sycl-ls, syclbin-dump, llvm-ar, llvm-cov, llvm-profdata, llvm-foreach, sycl-post-link,
         clang-offload-bundler, clang-offload-wrapper, file-table-tform]
    then: {tools: {"${tool}": {required: false}}}
  - for: tool
    in: [llvm-link, llvm-spirv, opencl-aot, ocloc]
    then: {tools: {"${tool}": {feature: true}}}

toolchains:
  - backend: cuda
    environment:
      SYCL_UR_CUDA_ENABLE_IMAGE_SUPPORT: 1
      UR_CUDA_ENABLE_IMAGE_SUPPORT: 1
      SYCL_PI_CUDA_ENABLE_IMAGE_SUPPORT: 1

substitutions:
  "%{build}": "%clangxx -fsycl %{sycl_target_opts} %verbose_print %s"
  "%{build_pthread_inc}": "%{build} -pthread"
  "%{sycl_target_opts}": >-
    -fsycl-targets=%{sycl_triple}%if target-amd %{ %{hip_arch_opts}%}%if target-nvidia
    %{ %{cuda_path_opts}%}%if spirv-backend && target-spir
    %{ -fsycl-use-spirv-backend-for-spirv-gen -Wno-unused-command-line-argument%}
  "%{sycl_triple}": "%{devices.sycl_triple}"
  "%sycl_triple": "%{devices.sycl_triple}"
  "%amd_arch_options": "%if target-amd %{%{hip_arch_opts}%}"
  "%{hip_arch_opts}": -Xsycl-target-backend=amdgcn-amd-amdhsa --offload-arch=%{amd_arch}
  "%{amd_arch}": "%{devices.amd_arch}"
  "%{l0_leak_check}": env UR_L0_LEAKS_DEBUG=1
  "%gpu_aot_target_opts": ${gpu_aot_target_opts}
  "%sycl_libs_dir": {path: "${sycl_root}/lib"}
  "%sycl_static_libs_dir": {path: "${sycl_root}/lib"}
  "%sycl_include": -isystem ${sycl_root}/include
  "%sycl_options": >-
    -lsycl -isystem ${sycl_root}/include -isystem ${sycl_root}/include/sycl -L${sycl_root}/lib
  "%opencl_include_dir": {path: "${sycl_root}/include/sycl"}
  "%opencl_lib": -L${cl_libs} -lOpenCL
  "%level_zero_options": -L${ze_libs} -lze_loader -I${ze_include}
  "%cuda_options": -L${cuda_libs} -lcuda -I${cuda_headers}
  "%hip_options": "%if hip_dev_kit %{-L${hip_libs_dir:quote} -lamdhip64 -I${hip_include:quote}%}"
  "%link-vulkan": -lvulkan
  "%device_config_file_include_flag": ""
  "%obj_ext": .o
  "%include_option": -include
  "%debug_option": -g
  "%cxx_std_option": -std=
  "%fPIC": -fPIC
  "%shared_lib": -shared
  "%O0": -O0
  "%fp-model-": -ffp-model=
  "%threads_lib": -pthread
  # The dialect before 2023 had these from lit, or from its own configuration.
  "%T": "%{t:folder}"
  "%/T": "%{t:folder}"
  "%llvm_spirv": llvm-spirv
  "%llvm_link": llvm-link

# A command runs when a test first names its feature.
features:
  host=None: true
  target=None: true
  non-root-user: {command: 'test "$(id -u)" != 0'}
  cm-compiler: {command: command -v cmc}
  device-config-file: {exists: "${sycl_root}/include/llvm/SYCLLowerIR/DeviceConfigFile.hpp"}
  has_ndebug:
    cache: true
    command: ${compiler} -x c -mllvm -debug -c probe.c -o probe.o
    files: {probe.c: "int main(void) { return 0; }"}
  zstd:
    cache: true
    command: ${compiler} -fsycl --offload-compress -shared -fPIC probe.cpp -o probe.so
    files: {probe.cpp: ""}
  opencl_icd:
    cache: true
    command: ${compiler} probe.cpp -L${cl_libs} -lOpenCL -o probe
    files: &empty_program {probe.cpp: "int main() {}"}
  vulkan:
    cache: true
    command: ${compiler} -include vulkan/vulkan.h probe.cpp -lvulkan -o probe
    files: *empty_program
  level_zero_dev_kit:
    cache: true
    command: ${compiler} -fsycl probe.cpp -L${ze_libs} -lze_loader -I${ze_include} -o probe
    files:
      probe.cpp: |
        #include <level_zero/ze_api.h>
        int main() { uint32_t count = 0; return zeDriverGet(&count, nullptr); }
  cuda_dev_kit:
    cache: true
    command: ${compiler} -fsycl probe.cpp -L${cuda_libs} -lcuda -I${cuda_headers} -o probe
    files:
      probe.cpp: |
        #include <cuda.h>
        int main() { return cuInit(0); }
  hip_dev_kit:
    cache: true
    command: >-
      ${compiler} -fsycl probe.cpp -L${hip_libs_dir:quote} -lamdhip64 -I${hip_include:quote} -o probe
    files:
      probe.cpp: |
        #define __HIP_PLATFORM_AMD__
        #include <hip/hip_runtime.h>
        int main() { return hipInit(0); }

sycl_ls:
  program: ${sycl-ls}
  devices: ${sycl_devices}
  build_targets: ${targets}
  compiler: ${dpcpp}
  amd_arch: ${amd_arch}
  # In a build for a target with no device, only these names are known. A final * is a wildcard.
  known_when_building: [
    build-mode, run-mode, preview-mode, target-*, any-target-is-*, jit, spir-family, spirv-backend,
    opencl-cpu-rt, linux, system-linux, windows, system-windows, O0, cl_options, enable-perf-tests,
    preview-breaking-changes-supported, has_ndebug, ocloc, opencl-aot, opencl_icd, cm-compiler,
    xptifw, level_zero_dev_kit, cuda_dev_kit, hip_dev_kit, zstd, vulkan, hip_options, cuda_options,
    host=None, target=None, shell, symlinks, non-root-user, llvm-spirv, llvm-link, pdtracker,
    ze_debug, device-config-file, new-offload-model, cuda-ge-*, level-zero-headers-ge-*]

known_features: [
  build-mode, run-mode, preview-mode, preview-breaking-changes-supported, jit, sycl-jit, hugepages,
  spirv-backend, enable-perf-tests, ze_debug, dump_ir, igc-dev, new-offload-model, O0, cl_options,
  xptifw, pdtracker, opencl-cpu-rt, two-or-more-gpu-devices, gpu-intel-pvc-1T, gpu-intel-pvc-2T,
  any-device-is-cpu, any-device-is-gpu, any-device-is-accelerator, any-device-is-opencl,
  any-device-is-level_zero, any-device-is-cuda, any-device-is-hip, any-device-is-native_cpu,
  any-device-is-offload, any-target-is-spir, any-target-is-nvidia, any-target-is-amd,
  any-target-is-native_cpu, any-target-is-spir_gen, any-target-is-spir_x86_64,
  matrix, hip_nvidia, build-and-run-mode, host, ze_debug4, ze_debug-1]

with_devices:
  when:
    - if: any-target-is-nvidia
      then:
        variables:
          cuda_major:
            file: ${cuda_root}/version.json
            match: '"cuda"\s*:\s*\{[^}]*"version"\s*:\s*"(\d+)'
        features:
          cuda-ge-: {from: 11, to: "${cuda_major:-0}"}
