# Kernels that give the right answers, and each have one fault. A name starts with the check that finds it.
# On a GPU, run them only under --sanitize.
name: seeded
use: [opencl, cuda]
run: ["%{launch}"]
strict: true
