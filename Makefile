# `make` builds build/gpulit. `make run` and `make test` install what they need first.
# docs/developing.md lists the other targets.

BUILD ?= build
OPT ?= -O2 -g
WARNINGS = -Wall -Wextra -Wshadow -Wno-missing-field-initializers $(WERROR)
# Without contraction, expressions have the same values on every processor.
ALL_CFLAGS = -std=c11 -ffp-contract=off -D_GNU_SOURCE -Idriver $(WARNINGS) $(OPT) $(CPPFLAGS) $(CFLAGS)
# Static by default, so that the binary can be copied to a GPU machine.
LIBS ?= -Wl,-Bstatic -lpcre2-8 -lyaml -ljansson -lxxhash -lexpat -lsupc++ -Wl,-Bdynamic
ALL_LIBS = $(LIBS) -lm -ldl -lpthread

SOURCES := $(filter-out driver/cli/main.c,$(wildcard driver/*/*.c driver/*/*/*.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/embedded_files.o
CONFIG := $(sort $(shell find config -type f ! -name '*.pyc'))
LIBRARY := $(BUILD)/libgpulit.a

# Starts a make that runs on every core, unless the user has chosen a number.
IN_PARALLEL = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
# Starts a recipe line, and prints two words in its place. V=1 prints the command, and -s nothing.
say = $(if $(V)$(findstring s,$(firstword -$(MAKEFLAGS))),,@printf '%-8s %s\n' $1 $2;)
# Where tools that Debian lacks are installed. It outlives `make clean`.
export GPULIT_TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/gpulit-tools
SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer \
    -DGPULIT_SANITIZE

.PHONY: all clean deps run test test-programs test-sanitized bench always
.DELETE_ON_ERROR:
all: $(BUILD)/gpulit

deps:
	@tests/install-deps.sh build

run:
	@tests/install-deps.sh build run
	@$(MAKE) $(IN_PARALLEL) all
	$(BUILD)/gpulit kernels

test:
	@tests/install-deps.sh build run test
	@$(MAKE) $(IN_PARALLEL) test-programs
	@tests/run --build $(BUILD) $(TESTS)

test-sanitized:
	@tests/install-deps.sh build run test clang
	@$(MAKE) $(IN_PARALLEL) BUILD=$(BUILD)/sanitized CC=clang OPT='-O1 -g $(SANITIZERS)' test-programs
	@tests/run --build $(BUILD)/sanitized --sanitized $(TESTS)

BENCH ?= $(filter-out rows timing workloads,$(basename $(notdir $(wildcard tests/bench/*.py))))
bench:
	@tests/install-deps.sh build run test peers vulkan bench
	@$(MAKE) $(IN_PARALLEL) test-programs
	@status=0; for name in $(BENCH); do echo "== $$name"; \
	    GPULIT=$(abspath $(BUILD))/gpulit python3 tests/bench/$$name.py || status=1; \
	done; exit $$status

# Rewritten only when the flags change, which then rebuilds every object.
FLAGS_TEXT = $(subst ','\'',$(CC) $(ALL_CFLAGS) $(LDFLAGS) $(LIBS))
$(BUILD)/flags: always
	@mkdir -p $(@D)
	@echo '$(FLAGS_TEXT)' | cmp -s - $@ || echo '$(FLAGS_TEXT)' > $@

$(BUILD)/gpulit: $(BUILD)/driver/cli/main.o $(LIBRARY)
	$(call say,link,$@)$(CC) $(OPT) $(LDFLAGS) -o $@ $^ $(ALL_LIBS)

$(LIBRARY): $(OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/driver/%.o: driver/%.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(call say,compile,$<)$(CC) $(ALL_CFLAGS) -include base/banned.h -MMD -MP -c -o $@ $<

# The folders are prerequisites too, so that a removed file is noticed.
$(BUILD)/embedded_files.c: driver/base/embed.sh $(CONFIG) $(shell find config -type d)
	@mkdir -p $(@D)
	@sh $< $(CONFIG) > $@

$(BUILD)/embedded_files.o: $(BUILD)/embedded_files.c
	$(call say,embed,config/)$(CC) $(ALL_CFLAGS) -c -o $@ $<

# tests/unit/X/Y_test.c is a cmocka program.
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*/*_test.c))
test-programs: $(BUILD)/gpulit $(UNIT_TESTS)

$(UNIT_TESTS): EXTRA_LIBS = -lcmocka
$(UNIT_TESTS): $(BUILD)/%: %.c $(LIBRARY)
	@mkdir -p $(@D)
	$(call say,compile,$<)$(CC) $(ALL_CFLAGS) -Itests -MMD -MP $(LDFLAGS) -o $@ $< $(LIBRARY) \
	    $(ALL_LIBS) $(EXTRA_LIBS)

clean:
	rm -rf $(BUILD)

include driver/packaging/rules.mk $(wildcard tests/*/rules.mk)
-include $(OBJECTS:.o=.d) $(BUILD)/driver/cli/main.d $(UNIT_TESTS:=.d)
