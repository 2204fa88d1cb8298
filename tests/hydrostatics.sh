#!/bin/sh
# Runs the hydrostatics tool on a barge without a deck, 2 m wide along x, 1 m high and 6 m long, drawn off its origin.
set -eu
tool=$1
mesh=$(mktemp)
trap 'rm -f "$mesh"' EXIT
for z in -3 3; do printf 'v 9 0 %s\nv 11 0 %s\nv 11 1 %s\nv 9 1 %s\n' $z $z $z $z; done >"$mesh"
printf 'f 1 4 3 2\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 4 1 5 8\n' >>"$mesh"

# expect OUTPUT NAME COLUMN VALUE
expect() {
    echo "$1" | awk -v name="$2" -v column="$3" -v value="$4" \
        '$1 == name && ($(column + 1) - value) ^ 2 < 1e-6 { found = 1 } END { exit !found }' ||
        { printf 'value %s of %s is not %s in:\n%s\n' "$3" "$2" "$4" "$1"; exit 1; }
}

output=$("$tool" "$mesh" --level 0.25)
expect "$output" volume 1 3
expect "$output" centre 1 10
expect "$output" centre 2 0.125
expect "$output" waterplane 1 12
expect "$output" wetted 1 16

output=$("$tool" "$mesh" --density 300 --heel 25)
expect "$output" position 2 -0.3
expect "$output" rotation 3 0
expect "$output" volume 1 3.6

"$tool" "$mesh" --density -1 2>&1 | grep -q 'density must be positive'
printf 'v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n' >"$mesh"
"$tool" "$mesh" --level 0 2>&1 | grep -q 'encloses nothing'
