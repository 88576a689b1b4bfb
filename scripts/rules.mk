# make rules-page   writes docs/rules.md from the rule table
.PHONY: rules-page
rules-page: $(BUILD)/ftex-lint$(EXE)
	$(RUNNER) $< --list-rules --format markdown >docs/rules.md
