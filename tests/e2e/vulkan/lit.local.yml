requires: [lavapipe-26]
substitutions:
  "%{on-vulkan}": "%{lavapipe} %{run-lexical}"
