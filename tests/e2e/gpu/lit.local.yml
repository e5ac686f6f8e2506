substitutions:
  "%{try}": sh %S/Inputs/try.sh %s
features:
  cuda-headers: {exists: /usr/local/cuda/include/nvrtc.h}
