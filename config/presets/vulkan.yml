# Compute shaders through %{launch}: GLSL, HLSL, Slang, and SPIR-V as text or as a binary.
use: [vulkan-toolkit]
suffixes: [.comp, .hlsl, .slang, .spvasm]
