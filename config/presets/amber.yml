# The compute pipelines of AmberScript. A shader's file beside a script is no test of its own.
use: [vulkan-toolkit]
suffixes: [.amber]
no_directives: [.amber]
launch_format: amber
run: ["%{launch}"]
