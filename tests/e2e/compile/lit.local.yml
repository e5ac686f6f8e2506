tools:
  clang++: {feature: true, substitute: false}
features:
  nvrtc-13: {exists: /usr/local/cuda/lib64/libnvrtc.so.13}
  nvrtc-precompiles: {command: grep -q nvrtcSetPCHHeapSize /usr/local/cuda/include/nvrtc.h}
  fixed-addresses: {command: setarch -R true}
