# make install    the tools, manual pages and completions, under $(DESTDIR)$(PREFIX)
# make uninstall  removes them
# make dist       a source archive, a .deb and static programs, in $(BUILD)/dist
PREFIX       ?= /usr/local
DIST_TARGETS ?= $(shell uname -m)
VERSION       = $(shell sed -n 's/.*FTEX_VERSION "\(.*\)"/\1/p' support/base/base.h)

.PHONY: install uninstall dist

install: $(TOOLS)
	packaging/install $(VERSION) "$(DESTDIR)$(PREFIX)" $(TOOLS)

uninstall:
	packaging/install --remove "$(DESTDIR)$(PREFIX)" $(TOOLS)

dist: $(TOOLS)
	+scripts/release/pack $(VERSION) $(BUILD)/dist source deb $(DIST_TARGETS)
