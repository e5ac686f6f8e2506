# The suite of kernels/. The driver's own tests have theirs in tests/.
name: gpulit
use: [opencl, cuda, vulkan]
suffixes: [.cl, .cu, .ptx, .c, .comp, .hlsl, .slang, .spvasm]
excludes: [Inputs, build, config, docs, driver, tests]
timeout: 120
strict: true
