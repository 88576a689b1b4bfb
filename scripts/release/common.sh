#!/bin/sh
# What the release scripts share. The targets are x86_64 and aarch64 (both Linux), and windows.

fail() {
    echo "$(basename "$0"): $*" >&2
    exit 1
}

triplet_of() {
    case $1 in
    x86_64 | aarch64) echo "$1-linux-gnu" ;;
    windows) echo x86_64-w64-mingw32 ;;
    *) fail "the target is x86_64, aarch64 or windows, not '$1'" ;;
    esac
}

compiler_of() {
    echo "$(triplet_of "$1")-gcc$([ "$1" != windows ] || echo -posix)"
}
