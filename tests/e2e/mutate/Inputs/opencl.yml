name: inner
use: [opencl]
suffixes: [.cl, .test]
excludes: [src]
