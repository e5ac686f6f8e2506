substitutions:
  # Makes %t a suite of the files that follow END.
  "%{suite}": rm -rf %t && split-file %s %t && cd %t
  "%{card}": env LD_LIBRARY_PATH=%{built}/tests/stand-in/cuda
tools:
  oclgrind: {feature: true, substitute: false}
features:
  nvrtc: {exists: /usr/local/cuda/lib64/libnvrtc.so}
