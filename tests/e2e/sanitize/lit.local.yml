substitutions:
  # `%{tool} COMMAND` runs the command with the stand-ins for CUDA's driver and for compute-sanitizer.
  "%{tool}": >-
    env LD_LIBRARY_PATH=%{built}/tests/stand-in/cuda CUDA_PATH=%{root}/tests/stand-in
    CUDA_STAND_IN_STATE=%t/state CUDA_STAND_IN_LOG=%t/log
