# For the tests that open a real window: `source tests/display.sh NAME` starts a display, and makes
# the folder $out, which is NAME in cargo's $target. The game's output belongs in $out/game.log.
#
# Needs Debian's xvfb, xdotool, mesa-vulkan-drivers, libvulkan1, libxkbcommon-x11-0, libxcursor1,
# libxi6, libxrandr2 and imagemagick.
target=$(cargo metadata --no-deps --format-version 1 | grep -oP '"target_directory":"\K[^"]+')
out=$target/$1
rm -rf "$out" && mkdir -p "$out"
stop_jobs() { kill $(jobs -p) 2>/dev/null || true; }
trap stop_jobs EXIT

# wait_for WHAT COMMAND...
wait_for() {
    for _ in $(seq 240); do
        "${@:2}" >/dev/null 2>&1 && return
        sleep 0.5
    done
    import -window root "$out/failure.png" || true
    cat "$out/game.log" || true
    echo "$0: gave up waiting for $1" >&2
    exit 1
}

click_at() { xdotool mousemove "$1" "$2" sleep 1 mousedown 1 sleep 0.5 mouseup 1 sleep 0.5; }
# has_colour X Y RRGGBB: whether that colour is within 24 pixels of the point.
has_colour() { import -window root -crop "48x48+$(($1 - 24))+$(($2 - 24))" -depth 8 txt:- | grep "#$3"; }
# logged COUNT PATTERN
logged() { [[ $(grep -c "$2" "$out/game.log") -ge $1 ]]; }
# check_log [PATTERN]: fails on any error but those expected.
check_log() { if grep -E "ERROR|panicked" "$out/game.log" | grep -v "${1:-^$}"; then exit 1; fi; }

Xvfb -displayfd 3 -screen 0 1280x720x24 -nolisten tcp 3>"$out/display" 2>"$out/xvfb.log" &
wait_for "Xvfb" test -s "$out/display"
DISPLAY=:$(cat "$out/display")
export DISPLAY NO_COLOR=1
