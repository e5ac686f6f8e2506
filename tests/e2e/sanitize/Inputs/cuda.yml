name: s
backends: [cuda]
suffixes: [.ptx, .test]
pass_environment: [CUDA_*]
run: ["%{launch}"]
