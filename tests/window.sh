#!/usr/bin/env bash
# Plays the demo in a real window, with real clicks, and saves screenshots in target/window/.
#
# Needs Debian's xvfb, xdotool, mesa-vulkan-drivers, libvulkan1, libxkbcommon-x11-0, libxcursor1,
# libxi6, libxrandr2 and imagemagick.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --example demo
target=${CARGO_TARGET_DIR:-target}
out=$target/window
rm -rf "$out" && mkdir -p "$out"
trap 'kill $(jobs -p) 2>/dev/null || true' EXIT

# wait_for WHAT COMMAND...
wait_for() {
    for _ in $(seq 240); do
        "${@:2}" >/dev/null 2>&1 && return
        sleep 0.5
    done
    import -window root "$out/failure.png" || true
    cat "$out/demo.log" || true
    echo "window test: gave up waiting for $1" >&2
    exit 1
}

Xvfb -displayfd 3 -screen 0 1280x720x24 -nolisten tcp 3>"$out/display" 2>"$out/xvfb.log" &
wait_for "Xvfb" test -s "$out/display"
DISPLAY=:$(cat "$out/display")
export DISPLAY
BEVY_ASSET_ROOT=$PWD NO_COLOR=1 "$target/debug/examples/demo" >"$out/demo.log" 2>&1 &

# Tiles are 48 pixels wide, and 0,0 is the bottom left of the map.
x_of() { echo $((40 + 48 * $1)); }
y_of() { echo $((648 - 48 * $1)); }
hover() { xdotool mousemove "$(x_of "$1")" "$(y_of "$2")" sleep 1; }
click() { hover "$1" "$2" && xdotool mousedown 1 sleep 0.5 mouseup 1 sleep 0.5; }
# shows X Y RRGGBB: whether that colour is on the tile.
shows() {
    import -window root -crop "48x48+$(($(x_of "$1") - 24))+$(($(y_of "$2") - 24))" -depth 8 txt:- | grep "#$3"
}
blue=4A8CF0 arrow=FFDD57 cross=F05032

press() { xdotool mousemove 1160 "$1" sleep 1 mousedown 1 sleep 0.5 mouseup 1 sleep 0.5; }
danger_button=566 undo_button=624 end_turn_button=682
logged() { [[ $(grep -c "$2" "$out/demo.log") -ge $1 ]]; }

wait_for "the rider to be drawn" shows 3 7 $blue
click 3 7
hover 11 1
wait_for "a cross on the island" shows 11 1 $cross
import -window root "$out/no-route.png"

click 11 6
wait_for "the rider to cross the bridge" logged 1 "Rider of side 0 at 11,6: arrived"
wait_for "the rider to be drawn there" shows 11 6 $blue
press $undo_button
wait_for "the rider to be back" shows 3 7 $blue

hover 18 10
wait_for "the arrow over the bridge" shows 10 6 $arrow
import -window root "$out/preview.png"
click 18 10
wait_for "the rider to go as far as it can" shows 13 7 $blue
press $danger_button
import -window root "$out/danger.png"
press $end_turn_button
wait_for "the enemy to move" logged 3 "of side 1 .* arrived"
wait_for "the next turn" logged 2 "the player's turn begins"
wait_for "the rider's order to end" logged 2 "Rider of side 0"
import -window root "$out/turn-2.png"
if grep -E "ERROR|panicked" "$out/demo.log"; then exit 1; fi
echo "window test: played a turn; screenshots are in $out"
