features:
  piglit: {command: "sh -c 'ls /usr/lib/*/piglit/bin/cl-program-tester'"}
requires: [pocl]
substitutions:
  "%{run-file}": env OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd %{gpulit} launch
  "%{run-suite}": env OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd %{gpulit}
