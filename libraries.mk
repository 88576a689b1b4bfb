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
