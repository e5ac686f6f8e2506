# The preset against scripts that play icpx and sycl-ls. tests/sycl has the real toolchain.
substitutions:
  "%{sycl-suite}": "rm -rf %t && split-file %s %t && cp %S/Inputs/suite.yml %t/lit.yml"
  "%{sycl}": "%{gpulit} --path %S/Inputs/toolchain/bin --order lexical -j1"
