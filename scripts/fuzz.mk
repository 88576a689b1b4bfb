# make fuzz       a short, seeded pass of each fuzz target. For a long one of some:
#                 make fuzz FUZZ_TARGETS='dds lint' FUZZ_FLAGS=-max_total_time=600
# make tsan       the tools and libftex on several threads, under ThreadSanitizer
FUZZ_TARGETS ?= $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c))
FUZZ_FLAGS   ?= -seed=1 -runs=1000

.PHONY: fuzz fuzzers tsan

$(BUILD)/%_fuzz: $(BUILD)/tests/fuzz/%_fuzz.o $(BUILD)/tests/fuzz/fuzzing.o $(ARCHIVE)
	$(LINK) -fsanitize=fuzzer

# Coverage of the kernels guides nothing and slows every run, so they get the sanitizers alone.
fuzzers:
	$(MAKE) BUILD=$(BUILD)/fuzz CC=clang KERNEL_CFLAGS=-fno-sanitize=fuzzer-no-link \
	    CFLAGS='-O1 -gline-tables-only $(SANITIZERS) -fsanitize=fuzzer-no-link' \
	    $(FUZZ_TARGETS:%=$(BUILD)/fuzz/%_fuzz)

fuzz: fuzzers
	$(PYTHON) tests/fuzz/run.py $(BUILD)/fuzz $(FUZZ_TARGETS) $(FUZZ_FLAGS)

tsan:
	TSAN_OPTIONS='halt_on_error=1 exitcode=99 atexit_sleep_ms=0' FTEX_SANITIZED=1 \
	$(MAKE) BUILD=$(BUILD)/tsan CFLAGS='-O1 -g1 -fsanitize=thread' KERNEL_CFLAGS= unit-test cli-test \
	    UNIT_TESTS=$(BUILD)/tsan/tests/library/api_test \
	    PYTEST_FLAGS=tests/cli/test_threads.py
