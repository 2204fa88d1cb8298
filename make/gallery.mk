# Replays of the C examples, and the viewer's test. Pictures and the test need Node.js 20 and Chromium.

REPLAYS := $(patsubst target/c_examples/%,target/gallery/%.html,$(EXAMPLES))
SCREENSHOT := node tests/replay/screenshot.mjs

.PHONY: gallery pictures test-replay $(REPLAYS)

gallery: $(REPLAYS)

$(REPLAYS): target/gallery/%.html: target/c_examples/%
	@mkdir -p $(@D)
	KEEL_REPLAY=$@ $<

test-replay: library target/tests/replay/record
	target/tests/replay/record target/tests/replay
	node --test tests/replay/viewer.test.mjs
