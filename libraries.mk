# The libraries that the build uses.
# pkg-config name : Debian package
PACKAGES := libcjson:libcjson-dev libutf8proc:libutf8proc-dev stb:libstb-dev \
            libdeflate:libdeflate-dev libzstd:libzstd-dev zlib:zlib1g-dev libpng:libpng-dev \
            libjpeg:libjpeg-dev libwebp:libwebp-dev libtiff-4:libtiff-dev \
            libisal:libisal-dev minizip:libminizip-dev
MODULES  := $(foreach package,$(PACKAGES),$(firstword $(subst :, ,$(package))))
# These have no pkg-config file, and are known by a header.
PACKAGES += simde/simde-arch.h:libsimde-dev meshoptimizer.h:libmeshoptimizer-dev \
            xxhash.h:libxxhash-dev
LIBRARY_CFLAGS := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(MODULES) 2>/dev/null))
# stb is compiled from its header, with only the decoders that we use.
LIBRARIES := $(shell $(PKG_CONFIG) --libs $(filter-out stb,$(MODULES)) 2>/dev/null) \
             -lmeshoptimizer -lm -pthread

# Loading a shared library costs as much as checking a small texture, so the tools take the static
# one wherever the compiler finds it. SHARED_LINK=1, which a distribution wants, takes none.
static_or_shared = $(or $(filter /%,$(shell $(CC) -print-file-name=$(1:-l%=lib%.a) 2>/dev/null)),$(1))
TOOL_LIBRARIES = $(LIBRARIES)
ifeq ($(SHARED_LINK)$(BUNDLE)$(findstring -fsanitize,$(CFLAGS)),)
# A static library must come before those that it needs. libpng and minizip need zlib, and libtiff
# needs one for each compression, of which one is C++. Its runtime is named in full, since
# -lstdc++ would need a C++ compiler to be installed.
TIFF_LIBRARIES = $(if $(filter /%,$(call static_or_shared,-ltiff)),\
                      $(shell $(PKG_CONFIG) --static --libs libtiff-4) -l:libstdc++.so.6)
TOOL_LIBRARIES = $(foreach word,$(TIFF_LIBRARIES) $(LIBRARIES) -lz,$(if \
    $(filter-out -lm -lpthread -ldl -l:%,$(filter -l%,$(word))),$(call static_or_shared,$(word)),$(word)))
endif
