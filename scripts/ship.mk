# make install    the tools, libftex, manual pages and completions, under $(DESTDIR)$(PREFIX)
# make uninstall  removes them
# make dist       a source archive, a .deb and self-contained archives, in $(BUILD)/dist
PREFIX       ?= /usr/local
DIST_TARGETS ?= $(shell uname -m)
INSTALL_LIBRARY = VERSION=$(VERSION) ABI=$(ABI) NEEDED='$(strip $(NEEDED))' packaging/install-library

.PHONY: install install-tools install-library uninstall dist

install: install-tools install-library

install-tools: $(TOOLS)
	packaging/install-tools "$(DESTDIR)$(PREFIX)" $(TOOLS)

install-library: library
	$(INSTALL_LIBRARY) "$(DESTDIR)$(PREFIX)" $(SHARED_LIBRARY)

uninstall:
	packaging/install-tools --remove "$(DESTDIR)$(PREFIX)" $(TOOLS)
	$(INSTALL_LIBRARY) --remove "$(DESTDIR)$(PREFIX)" $(SHARED_LIBRARY)

dist: all
	+scripts/release/pack $(VERSION) $(BUILD)/dist source deb $(DIST_TARGETS)
