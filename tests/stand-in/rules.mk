# Stand-in vendor libraries. $(call stand_in,FOLDER,FILE) builds FOLDER/*.c into
# $(BUILD)/tests/stand-in/FOLDER/FILE, a folder that a test puts in LD_LIBRARY_PATH.
# They are never sanitized, like the libraries that they stand for.
define stand_in
test-programs: $(BUILD)/tests/stand-in/$1/$2
$(BUILD)/tests/stand-in/$1/$2: $(wildcard tests/stand-in/$1/*.[ch] tests/stand-in/*.h driver/backend/*/*_api.h)
	@mkdir -p $$(@D)
	$$(call say,compile,$$@)$$(CC) -std=c11 -D_GNU_SOURCE -Idriver -Itests $$(WARNINGS) -O1 -g \
	    -shared -fPIC -Wl,-soname,$2 -o $$@ $$(filter %.c,$$^)
endef

$(eval $(call stand_in,cuda,libcuda.so.1))
$(eval $(call stand_in,opencl-as-gpu,libas-gpu.so))
$(eval $(call stand_in,vulkan-as-gpu,libas-gpu.so))
$(eval $(call stand_in,hip,libamdhip64.so.7))
$(eval $(call stand_in,hip,libamdocl64.so))
$(eval $(call stand_in,hip,libhsa-runtime64.so.1))
$(eval $(call stand_in,intel,libze_loader.so.1))
$(eval $(call stand_in,intel,libintel_opencl.so))
