#!/usr/bin/env bash
# Runs the `route` example as a user would, and checks its last line and its exit code.
#
# Given a folder of data, it also checks a sample of every scenario file in its `weighted/` and
# `movingai/`.
set -euo pipefail
data=${1:+$(realpath "$1")}
cd "$(dirname "$0")/.."
cargo build --example route
route=$(realpath "${CARGO_TARGET_DIR:-target}/debug/examples/route")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
checks=0

# expect CODE LAST_LINE_PATTERN ARGS...
expect() {
    local code=0 output
    output=$("$route" "${@:3}" 2>&1) || code=$?
    # shellcheck disable=SC2053
    if [[ $code != "$1" || $(tail -n 1 <<<"$output") != $2 || ($1 == 2 && $output == *$'\n'*) ]]; then
        printf 'route %s: expected exit %s and "%s", got exit %s and\n%s\n' "${*:3}" "$1" "$2" "$code" "$output" >&2
        exit 1
    fi
    checks=$((checks + 1))
}

printf 'A9.\n..B\n' >small.map
printf 'A.3B\n...2\n' >turns.map
printf 'A#B\n' >walled.map
printf 'WW.\n' >water.map
printf 'A..\n.B\n' >ragged.map
printf 'A?B\n' >unknown.map
printf '...\n' >unmarked.map
: >empty.map
printf '\xef\xbb\xbfVersion 1\r\n\r\n0 small 3 2 0 0 2 1 3.0 \r\n' >right.scen
printf 'version 1\r0\ta map\t3\t2\t0\t0\t2\t1\t3\r0 b 3 2 0 0 0 1 1\r' >returns.scen
printf 'version 1\n0\tsmall\t3\t2\t0\t0\t2\t1\t4\n' >wrong.scen
printf 'version 1\n0\tsmall\t3\t2\t0\t0\t2\t7\t4\n' >outside.scen

expect 0 'cost 6, 6 steps'
[[ $("$route" | tr '\n' ' ') == '####### #A>>>## #..#>.# ##..>B# #...#.# #.#...# ####### cost 6, 6 steps ' ]]
[[ $("$route" --wave | sed -n 2p) == '# 6 5 4 3 # #' ]]
expect 0 'cost 2.4142, 2 steps' small.map --moves 8
expect 0 'cost 2, 2 steps' small.map --moves hex --from 0,1 --to 2,1
expect 0 'cost 0, 0 steps' small.map --to 0,0
expect 0 'cost 6, 5 steps, 2 turns, 0 left' turns.map --budget 3
expect 0 'cost 0, 0 steps, stopped short at 0,0' walled.map --nearest
expect 0 'cost 3, 3 steps, 2 turns, 1 left, stopped short at 4,1' --nearest --budget 2 --to 6,0
expect 1 'no route: a step on the way costs more than a whole turn' --budget 0.5
expect 2 "error: invalid value '-2' for '--budget <N>': a cost cannot be negative*" --budget -2
expect 1 'no route: the goal is cut off' walled.map
expect 1 'no route: the goal is impassable' walled.map --to 1,0
expect 0 'cost 2, 2 steps' water.map --from 0,0 --to 2,0
expect 1 'no route: the goal is cut off' water.map --from 2,0 --to 0,0
expect 2 'error: ragged.map: line 2: the row has 2 tiles, not 3' ragged.map
expect 2 "error: unknown.map: line 1: unknown character '?' in column 2" unknown.map
expect 2 'error: empty.map: line 1: the map is empty' empty.map
expect 2 'error: missing.map: *' missing.map
expect 2 'error: the map has no A: *' unmarked.map
expect 2 'error: --to 3,0 is off the 3x2 map' small.map --to 3,0
expect 2 "error: invalid value '-1,0' for '--from*" --from -1,0
expect 0 '1 routes, 0 wrong, * us per route, * ms set-up' small.map --scen right.scen
expect 0 '2 routes, 0 wrong, *' small.map --scen returns.scen
expect 1 '1 routes, 1 wrong, *' small.map --scen wrong.scen
expect 2 'error: outside.scen: line 2: 2,7 is off the 3x2 map' small.map --scen outside.scen

# sample MAP MOVES SCENARIO
sample() {
    awk -v every="$(($(wc -l <"$3") / 10))" 'NR % every == 2' "$3" >sample.scen
    expect 0 '* routes, 0 wrong, *' "$1" --moves "$2" --scen sample.scen
}
if [[ $data ]]; then
    for map in "$data"/weighted/*.map; do
        for moves in 4 8 hex; do sample "$map" $moves "${map%.map}.$moves.scen"; done
    done
    for map in "$data"/movingai/*.map; do sample "$map" 8 "$map.scen"; done
fi
echo "route: $checks passed, 0 failed"
