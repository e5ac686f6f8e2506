# What the tests of several folders need. What only one folder needs is in its own lit.local.yml.
# A name is defined in one of these files only, which project/names.test checks.
tools:
  c++: {feature: true, substitute: false}
  oclgrind: {feature: true, substitute: false}
features:
  llvm-19-tools: {exists: /usr/lib/llvm-19/build/utils/lit/tests/Inputs}
  lavapipe-26: {exists: "${env.GPULIT_TOOLS}/vulkan/versions"}
  nvrtc: {exists: /usr/local/cuda/lib64/libnvrtc.so}
  pocl: {exists: /etc/OpenCL/vendors/pocl.icd}
substitutions:
  # Unpacks the files that follow END. into %t, goes there, and empties the test's own cache.
  "%{fresh}": rm -rf %t %t.cache && split-file %s %t && cd %t
  "%{run-lexical}": "%{gpulit} -j1 --order=lexical"
  # `%{stand-in} COMMAND` runs the command with the stand-in for CUDA's driver.
  "%{stand-in}": env LD_LIBRARY_PATH=%{built}/tests/stand-in/cuda
  # `%{lavapipe} COMMAND` runs the command with that Vulkan device, and with the tools for shaders.
  "%{lavapipe}": >-
    env PATH=${env.GPULIT_TOOLS}/vulkan/bin:${env.PATH}
    VK_DRIVER_FILES=${env.GPULIT_TOOLS}/vulkan/share/vulkan/icd.d
    VK_LAYER_PATH=${env.GPULIT_TOOLS}/vulkan/share/vulkan/explicit_layer.d
  # `%{exits} 2 COMMAND` passes if the command exits with that status.
  "%{exits}": sh -c 'wanted=$1; shift; "$@" 2>&1; test $? = $wanted' sh
  # `%{status} COMMAND` prints the command's output, both streams in order, and then its exit status.
  "%{status}": sh -c '"$@" 2>&1; echo "status $?"' sh
