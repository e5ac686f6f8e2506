# Vulkan's devices and the compilers of shaders, for the presets that run them.
use: [host]
backends: [vulkan]
excludes: [Inputs]
params:
  vulkan_sdk: ${env.VULKAN_SDK:-/usr/local}
tools:
  glslc: &tool {else_in: "${vulkan_sdk}/bin", feature: true, substitute: false}
  slangc: *tool
  spirv-as: *tool
  spirv-val: *tool
pass_environment:
  - VK_*
  - VULKAN_*
  - XDG_DATA_DIRS
  - XDG_RUNTIME_DIR
  - MESA_*
  - LP_*
  - LVP_*
  - GALLIVM_*
  - RADV_*
  - ANV_*
  - NVK_*
  - __GL_*
  - __EGL_*
toolchains:
  - backend: vulkan
    suffixes: [.comp, .glsl, .hlsl, .slang, .spvasm]
compilers:
  glslc:
    suffixes: [.comp, .glsl]
    language: glsl
    gives: spv
    command: >-
      ${glslc:-glslc} -fshader-stage=compute -I%{folder} -D%{macros} %{options} %{source}
      -o %{output}
    line_info: -g
    defaults:
      - {add: "--target-env=%{device.target_env}", unless: [--target-env]}
    advice: &glslc_advice >-
      install glslc (apt install glslc), or name the Vulkan SDK's folder with -D vulkan_sdk=FOLDER
  glslc-hlsl:
    suffixes: [.hlsl]
    language: hlsl
    gives: spv
    command: >-
      ${glslc:-glslc} -x hlsl -fshader-stage=compute -fentry-point=%{kernel}
      -fauto-bind-uniforms -I%{folder} -D%{macros} %{options} %{source} -o %{output}
    line_info: -g
    # From HLSL, older versions make invalid modules for later targets.
    defaults:
      - {add: --target-env=vulkan1.1, unless: [--target-env]}
      # Otherwise b0, t0, s0 and u0 are all binding 0.
      - add: >-
          -fhlsl-iomap -ftexture-binding-base 200 -fsampler-binding-base 400 -fuav-binding-base 600
        for_registers: true
        unless: [-fhlsl-iomap, -fcbuffer-binding-base, -fubo-binding-base, -ftexture-binding-base,
                 -fsampler-binding-base, -fuav-binding-base, -fresource-set-binding]
    advice: *glslc_advice
  slangc:
    suffixes: [.slang]
    language: slang
    gives: spv
    command: >-
      ${slangc:-slangc} %{source} -target spirv -entry %{kernel} -stage compute
      -fvk-use-entrypoint-name -preserve-params -I%{folder} -D%{macros} %{options} -o %{output}
    line_info: -g1
    defaults:
      - {add: -O0, unless: [-O, -O0, -O1, -O2, -O3]}
      - add: -fvk-b-shift 0 all -fvk-t-shift 200 all -fvk-s-shift 400 all -fvk-u-shift 600 all
        for_registers: true
        unless: [-fvk-b-shift, -fvk-t-shift, -fvk-s-shift, -fvk-u-shift]
    advice: put slangc on the PATH, or name the Vulkan SDK's folder with -D vulkan_sdk=FOLDER
  spirv-as:
    suffixes: [.spvasm]
    language: spvasm
    gives: spv
    command: ${spirv-as:-spirv-as} %{options} %{source} -o %{output}
    defaults:
      - {add: --target-env spv1.3, unless: [--target-env]}
    check: &check >-
      ${spirv-val:-spirv-val} --target-env vulkan1.3 --scalar-block-layout
      --workgroup-scalar-block-layout %{source}
    advice: &spirv_advice >-
      install SPIRV-Tools (apt install spirv-tools), or name the Vulkan SDK's folder with
      -D vulkan_sdk=FOLDER
  spirv-val:
    suffixes: [.spv]
    language: spv
    gives: spv
    check: *check
    advice: *spirv_advice
