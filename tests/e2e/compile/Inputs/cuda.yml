name: inner
use: [cuda]
suffixes: [.test]
