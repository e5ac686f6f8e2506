# %{check} is the FileCheck under test, on a part of the file; plain FileCheck reads what it said.
substitutions:
  "%{check}": "%{gpulit} filecheck"
  "%{llvm-filecheck}": /usr/lib/llvm-19/bin/FileCheck
