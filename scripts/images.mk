# make images   redraws docs/images from the demo assets
DUMP = $(RUNNER) $(BUILD)/ftex-dump$(EXE) --quiet

.PHONY: images
images: $(BUILD)/ftex-dump$(EXE)
	$(DUMP) demo/good/bricks_normal.ftex --out docs/images/correct.png
	$(DUMP) demo/good/bricks_normal.ftex --view lit --out docs/images/correct-lit.png
	$(DUMP) demo/broken/bricks_normal.ftex --out docs/images/y-lost.png
	$(DUMP) demo/broken/bricks_normal.ftex --view lit --out docs/images/y-lost-lit.png
	$(DUMP) tests/data/cases/mip-zeroed/bricks.ftex --sheet --max-size 640 --out docs/images/sheet.png
