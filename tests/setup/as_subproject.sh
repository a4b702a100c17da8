#!/usr/bin/env bash
# Under FetchContent the library is optimised and of the kind asked for, and leaves the user's project alone.
# This only configures; scripts/test-static builds.
set -euo pipefail
trap 'echo "Line $LINENO failed: $BASH_COMMAND" >&2' ERR
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset CFLAGS CXXFLAGS CMAKE_BUILD_TYPE
touch "$work/user.c"

configure() {
  cmake -S "$root/tests/setup/user" -B "$work" -G Ninja -DSOURCE="$root" -DPROGRAM="$work/user.c" \
    -DHAARDETECT_CUDA=OFF "$@" >/dev/null
  ninja -C "$work" -t commands faces >"$work/commands"
}
command_for() { grep -- "-o [^ ]*$1 " "$work/commands"; }

configure
[[ $(command_for scan.cpp.o) == *' -O3 '* ]]
[[ $(command_for user.c.o) != *' -O'* ]]
[[ $(command_for faces) == *libhaardetect.so* ]]
[[ $(<"$work/CMakeCache.txt") != *BUILD_@(TESTING|SHARED_LIBS):* ]]

configure -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=ON -DCMAKE_BUILD_TYPE=Debug
[[ $(command_for scan.cpp.o) != *' -O'* ]]
[[ $(command_for faces) == *libhaardetect.a*libtbb* ]]
[[ $(grep 'ar .*libhaardetect\.a' "$work/commands") == *scan.cpp.o* ]]
[[ $(<"$work/build.ninja") != *kernels_test* ]]

# One dependency that is not the system's leaves the others as they were.
mkdir -p "$work/fast_float/include" && touch "$work/fast_float/LICENSE-MIT"
configure -DFETCHCONTENT_SOURCE_DIR_FASTFLOAT="$work/fast_float"
[[ $(command_for 'haar_loader[^ ]*\.o') == *"$work/fast_float/include"* ]]
[[ $(command_for faces) == *libpugixml.so* ]]
