#!/bin/sh
# Runs the hydrostatics and raycast examples, which are in the folder $1, on the meshes that have misled them.
set -eu
tool=$1/hydrostatics
data=$(dirname "$0")/../cli/tests/data
mesh=$(mktemp)
trap 'rm -f "$mesh"' EXIT
# A barge without a deck, 2 m wide along x, 1 m high and 6 m long, drawn off its origin.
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

# refuses WORDS ARGUMENT...
refuses() {
    words=$1
    shift
    if output=$("$tool" "$@" 2>&1) || ! echo "$output" | grep -q "$words"; then
        printf '%s was not refused as "%s":\n%s\n' "$*" "$words" "$output"
        exit 1
    fi
}

refuses 'density must be positive' "$mesh" --density -1
refuses 'open below the water' "$mesh" --level 1.1
refuses 'open below the water' "$mesh" --density 300 --heel 170
refuses 'open below the water' "$data/half_hull.obj" --level 1
refuses 'open below the water' "$data/open_transom.obj" --level 0.5
refuses 'surfaces are not read' "$data/mesh_and_nurbs.obj" --level 0.5
for file in barge_text.stl barge_binary.stl barge.ply; do refuses 'the keel command' "$data/$file" --level 0.5; done

for case in catamaran:10 duplicated_object:10 two_sided:10 overlapping_parts:15 far_box:2.645; do
    output=$("$tool" "$data/${case%:*}.obj" --level 0.5)
    expect "$output" volume 1 "${case#*:}"
done
output=$(echo '500002.39 3 5400000.31 0 -1 0' | "$1/raycast" "$data/far_box.obj")
expect "$output" 2 3 5400000.31

# A fin whose open top is hidden in the hull lets no water in.
for z in -1 1; do printf 'v 9.5 -1 %s\nv 10.5 -1 %s\nv 10.5 0.2 %s\nv 9.5 0.2 %s\n' $z $z $z $z; done >>"$mesh"
printf 'f 9 12 11 10\nf 13 14 15 16\nf 9 10 14 13\nf 10 11 15 14\nf 12 9 13 16\n' >>"$mesh"
output=$("$tool" "$mesh" --level 0.5)
expect "$output" volume 1 8

# A square beam, 10 m across and half as dense as water, floats on an edge, turned by 45 degrees.
for z in -30 30; do printf 'v 0 0 %s\nv 10 0 %s\nv 10 10 %s\nv 0 10 %s\n' $z $z $z $z; done >"$mesh"
printf 'f 1 4 3 2\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 4 1 5 8\nf 3 4 8 7\n' >>"$mesh"
output=$("$tool" "$mesh" --density 500)
expect "$(echo "$output" | tr -d -)" rotation 3 0.3826834

printf 'v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n' >"$mesh"
refuses 'encloses nothing' "$mesh" --level 0
