tools:
  chromium: {feature: true, substitute: false}
features:
  pyyaml: {exists: "${env.GPULIT_TOOLS}/yaml/versions"}
  # The cluster gets a network of its own, which takes root.
  slurm: {command: "PATH=$PATH:/usr/sbin && which sbatch slurmctld slurmd munged && unshare --net --uts true"}
substitutions:
  "%{python-with-yaml}": {path: "${env.GPULIT_TOOLS}/yaml/bin/python"}
  "%{on-pocl}": env OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd POCL_DEVICES='basic pthread pthread' %{gpulit}
  "%{mixed}": rm -rf %t && mkdir -p %t && cp -r %S/Inputs/mixed %t && cd %t
  "%{pocl}": rm -rf %t && mkdir -p %t && cp -r %S/Inputs/pocl %t && cd %t
