# make            the three tools and libftex, in $(BUILD)
# make test       unit and command-line tests
# make bench      speed beside Pillow, as ratios
# make sanitize   the tests under ASan and UBSan
BUILD      ?= build
CFLAGS     ?= -O2 -g
PKG_CONFIG ?= pkg-config
PYTHON     ?= /usr/bin/python3

VERSION    := $(shell sed -n 's/.*FTEX_VERSION "\(.*\)"/\1/p' support/base/base.h)

include libraries.mk

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
            -Wwrite-strings -Wvla -Wformat=2 -Wundef $(if $(WERROR),-Werror)
# The tools and the shared library are made of the same objects.
SHAREABLE := -fPIC -fvisibility=hidden -ffunction-sections -fdata-sections
# Fused multiply-add would make results depend on the instruction set. The other two maths flags
# change no result, and let loops with a square root be vectorised.
PROJECT_CFLAGS = -std=c11 -I. -D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE -D_DARWIN_C_SOURCE \
                 -D_FILE_OFFSET_BITS=64 -pthread $(SHAREABLE) \
                 -ffp-contract=off -fno-math-errno -fno-trapping-math $(DEFINES) $(WARNINGS) $(LIBRARY_CFLAGS)
COMPILE = $(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP
link    = $(CC) $(CFLAGS) $(LDFLAGS) $(PROGRAM_LDFLAGS) -o $@ $^ $(1) $(LDLIBS)
LINK    = $(call link,$(LIBRARIES))

# Each NAME.simd.c is compiled once per instruction set; see support/base/simd.h.
MACHINE := $(shell $(CC) -dumpmachine 2>/dev/null)
ISAS    := scalar $(if $(filter x86_64% amd64%,$(MACHINE)),sse4 avx2 avx512) \
           $(if $(filter aarch64% arm64%,$(MACHINE)),neon)
# SIMDe's plain C does wrapping arithmetic in signed types.
ISA_FLAGS_scalar := -DSIMDE_NO_NATIVE -fwrapv
ISA_FLAGS_sse4   := -msse4.1
ISA_FLAGS_avx2   := -mavx2
ISA_FLAGS_avx512 := -mavx512f -mavx512bw -mavx512vl -mavx512dq
KERNEL_CFLAGS    ?= -O3

FOLDERS := support inspect validate project lint dump golden library
SOURCES := $(sort $(filter-out library/examples/%,$(wildcard $(FOLDERS:=/*.c) $(FOLDERS:=/*/*.c))))
KERNELS := $(filter %.simd.c,$(SOURCES))
OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out %.simd.c %/main.c,$(SOURCES))) \
           $(foreach isa,$(ISAS),$(KERNELS:%.simd.c=$(BUILD)/%.$(isa).o))
# The reference decoder stands in for the scalar build of the vector one.
OBJECTS := $(filter-out $(BUILD)/inspect/codec/%.scalar.o,$(OBJECTS))
# All of our code, for the tools and the tests. scripts/library.mk makes the public library.
ARCHIVE := $(BUILD)/everything.a

UNIT_TESTS   := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*/*_test.c))
TEST_HELPERS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/helpers/*.c))

.PHONY: all tools test unit-test cli-test sanitize bench clean libraries print-cflags
.DELETE_ON_ERROR:
.SECONDARY:
all:

TOOL_FOLDER := $(BUILD)$(if $(SHARED_LINK),/shared-link)
define tool
TOOLS += $(TOOL_FOLDER)/$(1)$(EXE)
$(TOOL_FOLDER)/$(1)$(EXE): $(BUILD)/$(2)/main.o $(ARCHIVE)
	@mkdir -p $$(@D)
	$$(call link,$$(TOOL_LIBRARIES))
endef
$(eval $(call tool,ftex-lint,lint))
$(eval $(call tool,ftex-dump,dump))
$(eval $(call tool,ftex-diff,golden))

-include $(wildcard scripts/*.mk)

# A checksum of all other objects, so that no build believes what another has cached.
$(BUILD)/build_id.o: $(OBJECTS)
	@echo "const char ftex_build_id[] = \"$(VERSION) $$(cat $^ | cksum)\";" >$(@:.o=.c)
	$(CC) $(CPPFLAGS) $(CFLAGS) -c -o $@ $(@:.o=.c)

tools: $(TOOLS)
all: tools library

libraries:
	@CC='$(CC) $(CPPFLAGS)' PKG_CONFIG='$(PKG_CONFIG)' scripts/check-libraries $(PACKAGES)

$(ARCHIVE): $(OBJECTS) $(BUILD)/build_id.o
	@rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/%.o: %.c Makefile | libraries
	@mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

define kernel
$(BUILD)/%.$(1).o: %.simd.c Makefile | libraries
	@mkdir -p $$(@D)
	$$(COMPILE) $$(KERNEL_CFLAGS) $$(ISA_FLAGS_$(1)) -DFTEX_KERNEL_ISA=$(1) -c -o $$@ $$<
endef
$(foreach isa,$(ISAS),$(eval $(call kernel,$(isa))))

$(BUILD)/tests/%_test: $(BUILD)/tests/%_test.o $(TEST_HELPERS) $(ARCHIVE)
	@$(PKG_CONFIG) --exists cmocka || { echo "missing package: libcmocka-dev" >&2; exit 1; }
	$(LINK) $$($(PKG_CONFIG) --libs cmocka)

test: unit-test cli-test

unit-test: $(UNIT_TESTS)
	@status=0; for test in $^; do $(RUNNER) $$test || status=1; done; exit $$status

cli-test: all
	FTEX_BUILD=$(BUILD) $(PYTHON) -m pytest $(PYTEST_FLAGS)

SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all
sanitize:
	ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99 FTEX_SANITIZED=1 \
	$(MAKE) BUILD=$(BUILD)/sanitize CFLAGS='-O1 -g $(SANITIZERS)' KERNEL_CFLAGS= test

$(BUILD)/bench-%: $(BUILD)/scripts/bench/%.o $(ARCHIVE)
	$(LINK)

bench: all $(patsubst scripts/bench/%.c,$(BUILD)/bench-%,$(wildcard scripts/bench/*.c))
	$(PYTHON) scripts/bench/run.py --build $(BUILD) $(BENCH_FLAGS)

print-cflags:
	@echo $(PROJECT_CFLAGS)

clean:
	rm -rf $(BUILD)

-include $(wildcard $(foreach folder,$(FOLDERS) tests scripts,$(BUILD)/$(folder)/*.d $(BUILD)/$(folder)/*/*.d))
