# Builds each HTML, CSS and JavaScript file of the source folders into the library as a string:
# golden/report.js is `const char ftex_embedded_golden_report_js[]`. Only od and sed run, so this
# works when cross-compiling.
EMBEDDED := $(sort $(foreach kind,html css js,$(wildcard $(FOLDERS:=/*.$(kind)) $(FOLDERS:=/*/*.$(kind)))))
OBJECTS  += $(EMBEDDED:%=$(BUILD)/embedded/%.o)

$(EMBEDDED:%=$(BUILD)/embedded/%.c): $(BUILD)/embedded/%.c: % scripts/embed.mk
	@mkdir -p $(@D)
	{ echo 'const char ftex_embedded_$(subst -,_,$(subst .,_,$(subst /,_,$<)))[] = {'; \
	  od -An -v -to1 $< | sed "s/[0-7][0-7][0-7]/'\\\\&',/g"; echo '0};'; } >$@

$(EMBEDDED:%=$(BUILD)/embedded/%.o): %.o: %.c
	$(CC) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

# stb's row filter is vectorised only at the kernels' level of optimisation.
$(BUILD)/inspect/image/png_writer.o: COMPILE += $(KERNEL_CFLAGS)
