#!/usr/bin/env bash
# Lints the library with no feature, and with each feature alone. The tests always have them all.
set -euo pipefail
cd "$(dirname "$0")/.."
features=$(sed -n '/^\[features\]/,/^$/ s/^\([a-z_]*\) = .*/\1/p' Cargo.toml | grep -vx default)

for feature in "" $features; do
    echo "feature test: ${feature:-none}"
    cargo clippy --locked --lib --no-default-features --features "$feature" -- -D warnings
done
