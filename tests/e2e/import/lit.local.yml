variables:
  debian_lit: {command: ls -d /usr/lib/llvm-*/build/utils/lit/lit.py | tail -n 1}
tools:
  lit:
    names: ["${lit_23}", lit, "${debian_lit}"]
    feature: true
    substitute: false
substitutions:
  "%{lit}": ${lit}
  # The run stops, and the command that it names succeeds.
  "%{mend}": sh %S/Inputs/mend.sh %{gpulit}
  "%{import}": "%{gpulit} import --lit ${lit}"
