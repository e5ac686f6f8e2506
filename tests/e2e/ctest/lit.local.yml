requires: [cmake]
substitutions:
  # Makes %t a project of the files that follow END., and configures it in %t/build.
  "%{project}": >-
    rm -rf %t && split-file %s %t && cp %S/../run/Inputs/*.sh %t && cd %t && mkdir state &&
    cmake -S . -B build -DCMAKE_PROJECT_INCLUDE=%S/Inputs/steps.cmake > /dev/null
  "%{cards}": "%{stand-in} CUDA_STAND_IN_STATE=%t/state CUDA_STAND_IN_CARDS="
