variables:
  llvm: /usr/lib/llvm-19
requires: [lit-23, llvm-19-tools]
substitutions:
  "%{compare}": "%{python} %S/compare.py --gpulit %{gpulit} --lit %{lit-23} --llvm ${llvm}"
