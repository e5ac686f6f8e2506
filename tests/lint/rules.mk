# `make lint`. Each C file has a stamp, so a second run checks only what changed.

OURS = ! -path '*/Inputs/*' ! -path '*/Output/*' ! -path '*/seeds/*' ! -path '*/.gpulit/*'
LINT_C ?= $(sort $(shell find driver tests -name '*.c' $(OURS)))
LINT_HEADERS = $(shell find driver tests -name '*.h' $(OURS))
LINT_SHELL = .ci/run $(shell find driver tests \( -name '*.sh' -o -name '*.bash' \) $(OURS))
LINT_PYTHON = tests/run $(shell find config driver kernels tests -name '*.py' $(OURS) 2>/dev/null)
# Tests need no annotations.
TYPED_PYTHON = $(filter-out tests/e2e/% tests/sycl/%,$(LINT_PYTHON))
LINT_FLAGS = -std=c11 -D_GNU_SOURCE -Idriver -Itests $(WARNINGS) -Werror
LINTERS = $(GPULIT_TOOLS)/linters/bin

.PHONY: lint lint-c lint-format lint-layers lint-shell lint-python format
lint:
	@tests/install-deps.sh build run lint
	@$(MAKE) $(IN_PARALLEL) --keep-going --output-sync \
	    lint-format lint-layers lint-shell lint-python lint-c

lint-c: $(LINT_C:%=$(BUILD)/lint/%.checked)

$(BUILD)/lint/driver/%: LINT_FLAGS += -include base/banned.h

# gcc gives some warnings only as it optimises.
$(BUILD)/lint/%.checked: % .clang-tidy
	@mkdir -p $(@D)
	$(call say,lint,$<)gcc $(LINT_FLAGS) -O2 -S -o /dev/null -MMD -MP -MT $@ -MF $@.d $<
	@clang $(LINT_FLAGS) -fsyntax-only $<
	@clang-tidy --quiet $< -- $(LINT_FLAGS) -fno-caret-diagnostics
	@touch $@

lint-format:
	$(call say,lint,format)clang-format --dry-run --Werror $(LINT_C) $(LINT_HEADERS)

lint-layers:
	$(call say,lint,layers)python3 tests/lint/layers.py

lint-shell:
	$(call say,lint,shell)shellcheck $(LINT_SHELL)

lint-python:
	$(call say,lint,python)$(LINTERS)/ruff check --quiet --no-cache $(LINT_PYTHON)
	@$(LINTERS)/ruff format --quiet --no-cache --diff $(LINT_PYTHON)
	@$(LINTERS)/mypy --cache-dir $(BUILD)/lint/mypy --no-error-summary $(TYPED_PYTHON)

format:
	@tests/install-deps.sh lint
	$(call say,format,C)clang-format -i $(LINT_C) $(LINT_HEADERS)
	$(call say,format,Python)$(LINTERS)/ruff format --quiet --no-cache $(LINT_PYTHON)

-include $(LINT_C:%=$(BUILD)/lint/%.checked.d)
