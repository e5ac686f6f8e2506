# %{cached} runs a command through a cache of the test's own, and says what the cache did.
substitutions:
  "%{cached}": "env GPULIT_CACHE_DIR=%t.cache GPULIT_CACHE_EXPLAIN=1 %{gpulit} cache run"
  "%{cache}": "env GPULIT_CACHE_DIR=%t.cache %{gpulit} cache"
features:
  own-mounts: {command: "unshare --map-root-user --mount mount --bind /etc/ld.so.cache /etc/ld.so.cache"}
