#!/usr/bin/env bash
# Plays the demo in a real window, with real clicks, and saves screenshots in target/window/.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --example demo
source tests/display.sh window
cp -r assets "$out"
TMPDIR=$out BEVY_ASSET_ROOT=$out "$target/debug/examples/demo" >"$out/game.log" 2>&1 &

# Tiles are 48 pixels wide, and 0,0 is the bottom left of the map.
x_of() { echo $((40 + 48 * $1)); }
y_of() { echo $((648 - 48 * $1)); }
hover() { xdotool mousemove "$(x_of "$1")" "$(y_of "$2")" sleep 1; }
click() { click_at "$(x_of "$1")" "$(y_of "$2")"; }
# shows X Y RRGGBB: whether that colour is on the tile.
shows() { has_colour "$(x_of "$1")" "$(y_of "$2")" "$3"; }
blue=4A8CF0 arrow=FFDD57 cross=F05032

press() { click_at 1160 "$1"; }
saves_row=536 danger_button=586 undo_button=636 end_turn_button=686

wait_for "the rider to be drawn" shows 3 7 $blue
click 3 7
hover 11 1
wait_for "a cross on the island" shows 11 1 $cross
import -window root "$out/no-route.png"

click 11 6
wait_for "the rider to cross the bridge" logged 1 "Rider of side 0 at 11,6: arrived"
wait_for "the rider to be drawn there" shows 11 6 $blue
click_at 1110 $saves_row
wait_for "the game to be saved" logged 1 Saved
press $undo_button
wait_for "the rider to be back" shows 3 7 $blue
click_at 1210 $saves_row
wait_for "the saved rider to be over the bridge again" shows 11 6 $blue
is_bare() { ! shows 12 6 $blue && ! shows 11 4 $blue && ! shows 1 7 $blue; }
wait_for "each loaded unit to be one picture, and not its whole sheet" is_bare
import -window root "$out/loaded.png"
press $undo_button
wait_for "its saved move to be taken back" shows 3 7 $blue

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

sed -i 's/"Forest": 3/"Forrest": 3/' "$out/assets/skirmish.rules.ron"
wait_for "a typo in the rules to be named" logged 1 "skirmish.rules.ron: .* called .Forrest"
sed -i 's/"Grass": 1/"Grass": "impassable"/; s/Forrest/Forest/' "$out/assets/skirmish.rules.ron"
click 5 7
hover 5 8
wait_for "the grass to be closed" shows 5 8 $cross
check_log Forrest
echo "window test: played a turn with a save; screenshots are in $out"
