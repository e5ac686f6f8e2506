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
cached_programs: [hipcc]
skip_markers: [HIP_SKIP_THIS_TEST]
# On a device with no clusters, hip-tests' cluster cases return early and would seem to pass.
cases:
  - {name: "^Unit_.*[Cc]luster", requires: cluster-group}
disabled_lists: {variable: HIP_CATCH_EXCLUDE_FILE, folder: hipTestMain/config}
run:
  - "%{build} -o %t"
  - "%{run} %t %{case}"
variables:
  # A regex for one word of a command. An option that may take a file counts with its value.
  hip_word: >-
    (?:(?:-Xlinker|--linker-options|-Xcompiler|--compiler-options|-include|-x\s*[\w+-]+)\s+)?(?:[^\s"'\\]|\\.|"(?:[^"\\]|\\.)*"|'[^']*')+
  hip_flags_left: ${hip_flags}
  hip_flags_amd: ""
  hip_flags_nvidia: ""
when:
  # The probe loads the runtime from $ROCM_PATH first, so that it is the compiler's. A runtime on
  # the user's LD_LIBRARY_PATH wins, unless a ROCm folder is named.
  - equals: ["${rocm_path}", /opt/rocm]
    then:
      tools:
        hipcc: {else_in: /opt/rocm/bin, feature: true, substitute: false}
      when:
        - not_empty: ${hipcc}
          equals: ["${env.ROCM_PATH}${env.LD_LIBRARY_PATH}", ""]
          exists: ${hipcc:real:folder:folder}/lib/libamdhip64.so
          then:
            environment: {ROCM_PATH: "${hipcc:real:folder:folder}"}
    else:
      tools:
        hipcc: {in: "${rocm_path}/bin", feature: true, substitute: false}
      environment: {ROCM_PATH: "${rocm_path:real}"}
  # hipcc's -x applies to every file after it, and nvcc's to all files. So for hipcc each source in
  # hip_flags gets its own -x, and for nvcc archives and objects go straight to the linker.
  - for: hip_turn
    in: ${hip_flags}
    then:
      variables:
        hip_flag: {value: "${hip_flags_left}", match: '^\s*(${hip_word})'}
        hip_flags_left: {value: "${hip_flags_left}", match: '(?s)^\s*(?:${hip_word})?(.*)'}
      when:
        - matches: ["${hip_flag}", '^[^-].*\.(cc|cpp|cxx|cu)["'']?$']
          then: {variables: {hip_flags_amd: "${hip_flags_amd} -x hip ${hip_flag} -x none"}}
          else: {variables: {hip_flags_amd: "${hip_flags_amd} ${hip_flag}"}}
        - matches: ["${hip_flag}", '^[^-].*\.(a|o|so[.\d]*)["'']?$']
          then:
            variables:
              # The extra quotes are for the shell command that nvcc puts the path into.
              hip_flags_nvidia: ${hip_flags_nvidia} -Xlinker '"'${hip_flag}'"'
          else: {variables: {hip_flags_nvidia: "${hip_flags_nvidia} ${hip_flag}"}}
toolchains:
  - backend: hip
    suffixes: [.cc, .cpp, .hip]
    substitutions:
      "%{build}": >-
        ${hipcc:-hipcc} --offload-arch=%{device.arch} -x hip %s -x none
        ${hip_flags_amd} ${hip_flags_left}
  # On NVIDIA's GPUs HIP is a set of headers over CUDA.
  - backend: cuda
    suffixes: [.cc, .cpp, .hip]
    substitutions:
      "%{build}": >-
        ${nvcc:-nvcc} -arch=%{device.arch} -D__HIP_PLATFORM_NVIDIA__ ${nvcc_flags} -x cu %s
        ${hip_flags_nvidia} ${hip_flags_left} -isystem ${rocm_path:quote}/include
