# make install    the tools, manual pages and completions, under $(DESTDIR)$(PREFIX)
# make uninstall  removes them
# make dist       a source archive, a .deb and static programs, in $(BUILD)/dist
PREFIX       ?= /usr/local
DIST_TARGETS ?= $(shell uname -m)
VERSION       = $(shell sed -n 's/.*FTEX_VERSION "\(.*\)"/\1/p' support/base.h)
TOOL_NAMES   := $(TOOLS:$(BUILD)/%$(EXE)=%)

.PHONY: install uninstall dist share

# What is installed beside the programs, relative to PREFIX. It is staged under $(BUILD).
GENERATED :=
define from_help
GENERATED += $(subst %,$(1),$(3))
$(BUILD)/$(subst %,$(1),$(3)): $(BUILD)/$(1)$(EXE) packaging/help.awk packaging/$(2).awk
	@mkdir -p $$(@D)
	$$< --help | awk -v version=$$(VERSION) -f packaging/help.awk -f packaging/$(2).awk >$$@
endef
$(foreach name,$(TOOL_NAMES), \
    $(eval $(call from_help,$(name),man,share/man/man1/%.1)) \
    $(eval $(call from_help,$(name),bash,share/bash-completion/completions/%)) \
    $(eval $(call from_help,$(name),zsh,share/zsh/site-functions/_%)) \
    $(eval $(call from_help,$(name),fish,share/fish/vendor_completions.d/%.fish)))

DOC_FOLDER := share/doc/ftex-tools
MANUAL     := $(wildcard LICENSE *.md docs/*.* docs/*/*.*)
SHARED     := $(GENERATED) $(MANUAL:%=$(DOC_FOLDER)/%)

$(BUILD)/$(DOC_FOLDER)/%: %
	@mkdir -p $(@D)
	cp $< $@

share: $(SHARED:%=$(BUILD)/%)

install: $(TOOLS) share
	install -d $(foreach folder,bin $(sort $(dir $(SHARED))),"$(DESTDIR)$(PREFIX)/$(folder)")
	install -m 755 $(TOOLS) "$(DESTDIR)$(PREFIX)/bin"
	@for file in $(SHARED); do install -m 644 $(BUILD)/$$file "$(DESTDIR)$(PREFIX)/$$file" || exit; done

uninstall:
	rm -f $(foreach file,$(TOOLS:$(BUILD)/%=bin/%) $(GENERATED),"$(DESTDIR)$(PREFIX)/$(file)")
	rm -rf "$(DESTDIR)$(PREFIX)/$(DOC_FOLDER)"

dist: $(TOOLS) share
	+scripts/release/pack $(VERSION) $(BUILD)/dist source deb $(DIST_TARGETS)
