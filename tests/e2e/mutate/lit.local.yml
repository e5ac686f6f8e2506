substitutions:
  "%{mutate}": env OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd %{gpulit} mutate
  "%{outcomes}": "%{python} %S/Inputs/outcomes.py"
