features:
  numpy: {exists: "${env.GPULIT_TOOLS}/numpy/versions"}
substitutions:
  # The folder of a python3 that has NumPy.
  "%{numpy_bin}": {path: "${env.GPULIT_TOOLS}/numpy/bin"}
  "%{lit_bin}": {path: "${env.GPULIT_TOOLS}/lit23/bin"}
