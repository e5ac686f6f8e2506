# gpulit's own end-to-end tests. `make test` runs them, after a check that a failure is seen.
name: driver
suffixes: [.test]
excludes: [Inputs, bench, fuzz, hardware, samples, stand-in, unit]
strict: true
timeout: 300
params:
  built: ${here:folder}/build
  sanitized: false
variables:
  root: {path: ..}
  build_folder: {path: "${built}"}
  shared: {path: ../../shared}
  lit_23: ${env.GPULIT_TOOLS}/lit23/bin/lit
# Outputs stay out of the checkout's sources, and each build has its own.
exec_root: ${built}/e2e
pass_environment: [GPULIT_TOOLS, GPULIT_CACHE_DIR, OCL_ICD_*, POCL_CACHE_DIR]
environment:
  LC_ALL: C.UTF-8
  PYTHONDONTWRITEBYTECODE: "1"
  # Tests see no Vulkan device of the machine's, and lavapipe only through %{lavapipe}.
  VK_DRIVER_FILES: /nonexistent
# A test's runs of gpulit see each other's EXCLUSIVE tests, and not those of other tests.
preamble: export GPULIT_CARD_LOCKS=%{t:folder}/%basename_t.cards
tools:
  python3: {substitute: false}
  nvcc: {else_in: /usr/local/cuda/bin, feature: true, substitute: false}
  cmake: {feature: true, substitute: false}
  clang-format: {feature: true, substitute: false}
substitutions:
  "%{gpulit}": {path: "${build_folder}/gpulit"}
  "%{built}": {path: "${build_folder}"}
  "%{root}": {path: "${root}"}
  "%{python}": {path: "${python3}"}
  "%{shared}": {path: "${shared}"}
  "%{lit-23}": {path: "${lit_23}"}
features:
  shared: {exists: "${shared}/reference-tests"}
  sanitized: ${sanitized}
  lit-23: {exists: "${lit_23}"}
  gtest: {exists: /usr/include/gtest/gtest.h}
when:
  - not_empty: ${env.GPULIT_CACHE_DIR}
    else:
      environment: {GPULIT_CACHE_DIR: "${build_folder}/e2e/.gpulit/cache"}
