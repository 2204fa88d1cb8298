# Replays of the C examples, and the viewer's test. Pictures and the test need Node.js 20 and Chromium.

REPLAYS := $(patsubst c_examples/%.c,target/gallery/%.html,$(shell grep -l common/replay.h c_examples/*.c))
SCREENSHOT := node tests/replay/screenshot.mjs

.PHONY: gallery pictures test-replay $(REPLAYS)

gallery: $(REPLAYS)

$(REPLAYS): target/gallery/%.html: target/c_examples/%
	@mkdir -p $(@D)
	KEEL_REPLAY=$@ $< $(filter %.obj,$^)

target/gallery/walkers.html: target/gallery/hills.obj

# A bowl of small hills, 40 m across.
target/gallery/hills.obj:
	@mkdir -p $(@D)
	awk 'BEGIN { for (x = -20; x <= 20; x++) for (z = -20; z <= 20; z++) { \
		print "v", x, sin(x / 2) * cos(z / 3) + (x ^ 16 + z ^ 16) / 20 ^ 16 * 5, z; \
		if (x > -20 && z > -20) print "f -43 -42 -1 -2" } }' >$@

pictures: $(addprefix target/gallery/,demo.html wrecking_ball.html boat.html)
	$(SCREENSHOT) target/gallery/demo.html docs/images/pile.png 'frame=48&bare' 480 320
	$(SCREENSHOT) target/gallery/wrecking_ball.html docs/images/wrecking_ball.png 'frame=119&bare&layers=' 480 320
	$(SCREENSHOT) target/gallery/boat.html docs/images/boat.png 'frame=400&bare' 480 320

test-replay: library target/tests/replay/record
	target/tests/replay/record target/tests/replay
	node --test tests/replay/viewer.test.mjs
