name: sample
use: [cuda]
suffixes: [.t, .cu]
cached_programs: [printf]
