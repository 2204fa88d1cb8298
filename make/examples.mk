# Runs the examples, plainly and under valgrind. Most check their own outcome. Those that measure are given a slab of
# 40 x 2 x 40 m whose top is at y = 0, and must print what that implies.

SLAB := target/slab.obj
RAMP := target/ramp.obj
INPUTS := $(SLAB) $(RAMP) target/rays.txt
ARGUMENTS_walkers := $(RAMP)
ARGUMENTS_test_track := brake --speed 20 --friction 0.5
EXPECTED_test_track := '^distance 4[01]\.'
ARGUMENTS_hydrostatics := $(SLAB) --level -1
EXPECTED_hydrostatics := '^volume 1600$$'
ARGUMENTS_raycast := $(SLAB) <target/rays.txt
EXPECTED_raycast := '^5 1 0 2 0 1 0 '

# Valgrind is some fifty times slower, so what can be shortened is.
VALGRIND_ARGUMENTS_demo := --steps 40 --threads 2
VALGRIND := valgrind -q --error-exitcode=9 --leak-check=full --errors-for-leak-kinds=definite,indirect \
	--show-leak-kinds=definite,indirect --fair-sched=yes

.PHONY: test-examples test-hydrostatics test-saved-demo test-valgrind

test-examples: $(EXAMPLES:target/%=run/%) test-hydrostatics test-saved-demo

test-hydrostatics: target/c_examples/hydrostatics target/c_examples/raycast library
	tests/hydrostatics.sh target/c_examples

# It goes on alike in another process, and refuses a damaged file.
test-saved-demo: target/c_examples/demo library
	$< --steps 73 --save target/demo.keel >/dev/null
	$< --load target/demo.keel --steps 50 --threads 2 | grep -x "$$($< --steps 123 | tail -n 1)"
	printf damage | dd of=target/demo.keel bs=1 seek=5000 conv=notrunc status=none
	{ $< --load target/demo.keel 2>&1; echo "status $$?"; } | tr '\n' ' ' | grep 'damaged.*status 1'

test-valgrind: $(patsubst target/%,valgrind/%,$(EXAMPLES:%/walkers=%/brief/walkers) $(C_TESTS))

run/%: target/% library $(INPUTS)
	$< $(ARGUMENTS_$(*F)) >$<.txt || { cat $<.txt; exit 1; }
	@$(if $(EXPECTED_$(*F)),grep $(EXPECTED_$(*F)),tail -n 1) $<.txt

valgrind/%: target/% library $(INPUTS)
	@echo valgrind $<
	@$(VALGRIND) $< $(ARGUMENTS_$(*F)) $(VALGRIND_ARGUMENTS_$(*F)) >/dev/null

target/c_examples/brief/walkers: c_examples/walkers.c $(HEADERS) | library
	@mkdir -p $(@D)
	sed 's/SECONDS = 60/SECONDS = 2/' $< | $(CC) -std=c99 $(CFLAGS) -Iinclude -Ic_examples -x c - -o $@ $(LINK)

$(SLAB):
	@mkdir -p $(@D)
	@printf 'v %s %s %s\n' $(foreach x,-20 20,$(foreach y,-2 0,$(foreach z,-20 20,$(x) $(y) $(z)))) >$@
	@printf 'f %s %s %s %s\n' 1 2 4 3  5 7 8 6  1 5 6 2  3 4 8 7  1 3 7 5  2 6 8 4 >>$@

# An open level of four triangles.
$(RAMP):
	@mkdir -p $(@D)
	@printf 'v %s %s %s\n' 0 0 0  0 0 100  50 0 0  50 0 100  100 5 0  100 5 100 >$@
	@printf 'f %s %s %s %s\n' 1 2 4 3  3 4 6 5 >>$@

target/rays.txt:
	@mkdir -p $(@D)
	@printf '1 5 2 0 -1 0\n1 5 2 0 1 0\n' >$@
