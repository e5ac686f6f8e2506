# What only a real NVIDIA GPU can show. `make test` leaves these out: run `gpulit tests/hardware` there.
name: hardware
suffixes: [.test]
excludes: [Inputs]
strict: true
timeout: 300
params:
  gpulit: ${here}/../../build/gpulit
pass_environment: [OCL_ICD_*, CUDA_VISIBLE_DEVICES, GPULIT_CACHE_DIR, VK_*, __EGL_*]
tools:
  glslc: {feature: true, substitute: false}
substitutions:
  "%{gpulit}": {path: "${gpulit}"}
