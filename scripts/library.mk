# make library   libftex, static and shared, in $(BUILD)/lib
OBJCOPY ?= objcopy
# Goes up when a program that was built against an older ftex.h would no longer work.
ABI := 0

ifeq ($(EXE),.exe)
SHARED_LIBRARY := $(BUILD)/lib/libftex-$(ABI).dll
SHARED_FLAGS   := -static -Wl,--exclude-libs,ALL,--out-implib,$(BUILD)/lib/libftex.dll.a
else
SHARED_LIBRARY := $(BUILD)/lib/libftex.so.$(VERSION)
SHARED_FLAGS   := -Wl,-soname,libftex.so.$(ABI),--as-needed
endif
STATIC_LIBRARY := $(BUILD)/lib/libftex.a

# With BUNDLE=1 the other libraries, which must then be static, become a hidden part of ours.
SYSTEM_LIBRARIES := -lm -pthread
BUNDLED := $(if $(BUNDLE),$(filter -L%,$(LDFLAGS)) $(filter-out $(SYSTEM_LIBRARIES),$(LIBRARIES)))
NEEDED  := $(if $(BUNDLE),$(SYSTEM_LIBRARIES),$(LIBRARIES))

.PHONY: library
library: $(STATIC_LIBRARY) $(SHARED_LIBRARY)

# One object, with what the public functions need, in which only their names are global. So even
# the static library cannot clash with an engine's own copy of stb_image. (.refptr is MinGW's.)
$(BUILD)/lib/ftex.o: $(filter $(BUILD)/library/%,$(OBJECTS)) $(ARCHIVE)
	@mkdir -p $(@D)
	$(CC) -r -nostdlib -o $@ $^ $(BUNDLED)
	$(OBJCOPY) --wildcard --keep-global-symbol='ftex_*[A-Z]*' --keep-global-symbol='.refptr.*' $@

$(STATIC_LIBRARY): $(BUILD)/lib/ftex.o
	@rm -f $@
	$(AR) qcs $@ $<

$(SHARED_LIBRARY): $(BUILD)/lib/ftex.o
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,--gc-sections $(SHARED_FLAGS) -o $@ $< $(NEEDED) $(LDLIBS)

# Our own allocations go to the test's allocator. Those of other libraries are theirs to handle.
$(BUILD)/tests/library/fallible.a: $(ARCHIVE)
	@mkdir -p $(@D)
	$(OBJCOPY) $(foreach name,malloc calloc realloc,--redefine-sym $(name)=fallible_$(name)) $< $@

$(BUILD)/tests/library/memory_test: $(addprefix $(BUILD)/tests/library/,memory_test.o fallible.a)
	$(LINK) $$($(PKG_CONFIG) --libs cmocka)
