# `make test-sycl` installs the toolchain and names it in SYCL_ROOT.
timeout: 900
variables:
  sycl_root: {path: "${env.SYCL_ROOT:-/nonexistent}"}
when:
  - exists: ${sycl_root}/bin/icpx
    else: {disabled: "run `make test-sycl`, or name a toolchain in SYCL_ROOT"}
environment:
  # The toolchain's own ICD loader then finds its CPU runtime.
  OCL_ICD_VENDORS: null
  GPULIT_CACHE_EXPLAIN: 1
substitutions:
  "%{real-sycl}": "%{gpulit} --path %{sycl-root}/bin"
  "%{sycl-root}": {path: "${sycl_root}"}
  "%{reference}": "rm -rf %t && mkdir %t && cp %S/Inputs/reference.yml %t/lit.yml"
  "%{reference-files}": -Dfiles=%{shared}/reference-tests/sycl
tools:
  spirv-as: {else_in: "${env.GPULIT_TOOLS}/vulkan/bin", feature: true}
