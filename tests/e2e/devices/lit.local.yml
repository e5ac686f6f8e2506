substitutions:
  # Every vendor's library is a stand-in, and has no card until a test names some.
  "%{stand-ins}": >-
    env OCL_ICD_VENDORS=%{libs}/intel/libintel_opencl.so CUDA_VISIBLE_DEVICES=
    LD_LIBRARY_PATH=%{libs}/intel:%{libs}/hip:%{libs}/cuda
  "%{libs}": "%{built}/tests/stand-in"
  # Turns `gpulit devices --json` into a line for each device.
  "%{lines}": "%{python} %S/Inputs/lines.py"
environment:
  OCL_ICD_FILENAMES: null
features:
  level-zero-headers: {exists: /usr/include/level_zero/ze_api.h}
