# Compute shaders through %{launch}: GLSL, HLSL, Slang, and SPIR-V as text or as a binary.
use: [host]
backends: [vulkan]
suffixes: [.comp, .hlsl, .slang, .spvasm]
excludes: [Inputs]
params:
  glslc: glslc
  slangc: slangc
  spirv_as: spirv-as
  spirv_val: spirv-val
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
    suffixes: [.comp, .hlsl, .slang, .spvasm]
compilers:
  glslc:
    suffixes: [.comp, .glsl]
    language: glsl
    gives: spv
    command: >-
      ${glslc} -fshader-stage=compute -I%{folder} -D%{macros} %{options} %{source} -o %{output}
    defaults: &glslc_defaults
      - {add: "--target-env=%{device.target_env}", unless: [--target-env]}
    advice: &glslc_advice >-
      install glslc (apt install glslc, or the Vulkan SDK), or name it with -D glslc=PATH
  glslc-hlsl:
    suffixes: [.hlsl]
    language: hlsl
    gives: spv
    command: >-
      ${glslc} -x hlsl -fshader-stage=compute -fentry-point=%{kernel} -fauto-bind-uniforms
      -fpreserve-bindings -I%{folder} -D%{macros} %{options} %{source} -o %{output}
    defaults: *glslc_defaults
    advice: *glslc_advice
  slangc:
    suffixes: [.slang]
    language: slang
    gives: spv
    command: >-
      ${slangc} %{source} -target spirv -entry %{kernel} -stage compute -fvk-use-entrypoint-name
      -preserve-params -I%{folder} -D%{macros} %{options} -o %{output}
    advice: install slangc (it comes with the Vulkan SDK), or name it with -D slangc=PATH
  spirv-as:
    suffixes: [.spvasm]
    language: spvasm
    gives: spv
    command: ${spirv_as} %{options} %{source} -o %{output}
    defaults:
      - {add: --target-env spv1.3, unless: [--target-env]}
    check: &check >-
      ${spirv_val} --target-env vulkan1.3 --scalar-block-layout --workgroup-scalar-block-layout
      %{source}
    advice: &spirv_advice >-
      install SPIRV-Tools (apt install spirv-tools, or the Vulkan SDK), or name its programs with
      -D spirv_as=PATH and -D spirv_val=PATH
  spirv-val:
    suffixes: [.spv]
    language: spv
    gives: spv
    check: *check
    advice: *spirv_advice
