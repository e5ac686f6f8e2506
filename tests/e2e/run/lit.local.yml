substitutions:
  # Makes %t a suite of the files that follow END., on the stand-in's cards.
  "%{suite}": rm -rf %t && split-file %s %t && cp %S/Inputs/* %t && cd %t && mkdir state
  "%{one-card}": "%{stand-in} CUDA_STAND_IN_CARDS=H200"
  "%{twins}": "%{stand-in} CUDA_STAND_IN_CARDS=H200,H200"
  "%{two-kinds}": "%{stand-in} CUDA_STAND_IN_CARDS=H200,A100:80"
