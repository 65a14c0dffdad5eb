#!/usr/bin/env bash
# Runs the `crowd` example with no window, and checks its last line and its exit code.
#
# Given a folder of data, it also checks that the instances in its `mapf/` beat plain PIBT.
set -euo pipefail
data=${1:+$(realpath "$1")}
cd "$(dirname "$0")/.."
cargo build --example crowd
crowd=$(realpath "${CARGO_TARGET_DIR:-target}/debug/examples/crowd")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# expect CODE LAST_LINE_PATTERN ARGS...
expect() {
    local code=0
    line=$("$crowd" --headless "${@:3}" 2>&1 | tail -n 1) || code=$?
    # shellcheck disable=SC2053
    if [[ $code != "$1" || $line != $2 ]]; then
        echo "crowd ${*:3}: expected exit $1 and \"$2\", got exit $code and \"$line\"" >&2
        exit 1
    fi
}

printf '.....\n##.##\n' >niche.map
printf '.....\n#####\n' >passage.map
printf 'version 1\n0 m 5 2 0 0 4 0 4\n0 m 5 2 4 0 0 0 4\n0 m 5 2 0 0 1 0 1\n' >two.scen
expect 0 '1 of 1 arrived, 1.00 of solo time, 0 overlaps' niche.map --scen two.scen --units 1
expect 0 '2 of 2 arrived, 1.38 of solo time, 0 overlaps' niche.map --scen two.scen --units 2
expect 1 '0 of 2 arrived, *' passage.map --scen two.scen --units 2
expect 2 'error: unit 3 starts on the same tile as another' niche.map --scen two.scen
printf '.#...\n##.##\n' >other.map
expect 2 'error: unit 3 starts or ends in a wall of this map' other.map --scen two.scen
expect 2 'error: --units must be from 1 to *' niche.map --scen two.scen --units 4
expect 2 'error: absent.map: *' absent.map --scen two.scen

[[ -z $data ]] || while read -r map units plain; do
    expect 0 "$units of $units arrived, *, 0 overlaps" "$data/mapf/$map.map" \
        --scen "$data/mapf/$map-random-1.scen" --units "$units"
    echo "$map: $line"
    awk -v plain="$plain" '{ exit !($5 < plain) }' <<<"$line"
done <<END
empty-32-32 300 1.19
random-32-32-20 200 1.35
room-32-32-4 150 1.51
maze-32-32-2 100 1.26
den312d 400 1.61
warehouse-10-20-10-2-1 500 1.37
ost003d 500 1.04
END
echo "crowd test: passed"
