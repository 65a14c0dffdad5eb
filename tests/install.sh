#!/usr/bin/env bash
# Follows the README's quick start in a new project outside the checkout, and plays one move: first
# with the packaged crate, then with the last commit by a git URL.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD
source tests/display.sh install
home=$(mktemp -d)
trap 'stop_jobs; rm -rf "$home"' EXIT

# Both projects build here, so that Bevy is built once. Debug info would double the time.
export CARGO_TARGET_DIR=$target/quick-start CARGO_PROFILE_DEV_DEBUG=false

# The first block of a language in the README.
block() { awk -v fence="\`\`\`$1" 'on && /^```/ { exit } on; index($0, fence) == 1 { on = 1 }' "$crate/README.md"; }

# play NAME SED_SCRIPT: the script edits the README's dependencies.
play() {
    cargo new --quiet --vcs none "$home/$1"
    cd "$home/$1"
    sed -i '/^\[dependencies\]/d' Cargo.toml
    block toml | sed "$2" >>Cargo.toml
    block rust >src/main.rs
    cp -r "$crate/assets" "$checkout/Cargo.lock" .
    cargo build
    cargo run >"$out/game.log" 2>&1 &

    # Tiles are 64 pixels wide. The knight is on 2,3, and 9,3 is behind the wall.
    local blue=4A8CF0
    wait_for "the knight to be drawn" has_colour 416 392 $blue
    click_at 416 392
    click_at 864 392
    wait_for "the knight to arrive" logged 1 arrived
    wait_for "the knight to be drawn there" has_colour 864 392 $blue
    import -window root "$out/$1.png"
    check_log
    kill $! && { wait $! || true; }
}

rm -rf "$CARGO_TARGET_DIR/package"
cargo package --quiet --locked --allow-dirty --no-verify --package bevy_tactical_movement
package=$(echo "$CARGO_TARGET_DIR"/package/*.crate)
size=$(du -k --apparent-size "$package" | cut -f1)
((size < 400)) || { echo "the package has grown to $size KiB" >&2 && exit 1; }
crate=$home/bevy_tactical_movement
mkdir "$crate" && tar -xmf "$package" --strip-components 1 -C "$crate"
git clone --quiet --bare "$checkout" "$home/origin.git"

play from_package ""
play from_git "s|path = \"[^\"]*\"|git = \"file://$home/origin.git\"|"
grep -q 'source = "git+file' Cargo.lock
echo "install test: the quick start runs from the package ($size KiB) and from git"
