# What the scripts share that try other systems and kinds of build. Source it.
# shellcheck shell=bash
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# configure_port FOLDER [CMAKE_OPTION...] is for a toolchain that the system's libraries do not serve. It
# takes the pinned ones, and builds GoogleTest from Debian's sources.
configure_port() {
  local options=(-G Ninja --log-level=WARNING "${@:2}")
  cmake -S /usr/src/googletest -B "$1/googletest" "${options[@]}" --install-prefix "$1/googletest/installed"
  compile "$1/googletest" --target install >/dev/null
  configure "$@" -DBUILD_TESTING=ON -DGTest_DIR="$1/googletest/installed/lib/cmake/GTest" \
    -DFETCHCONTENT_TRY_FIND_PACKAGE_MODE=NEVER -DHAARDETECT_CUDA=OFF -DHAARDETECT_APPS=OFF
}

# build_and_run FOLDER TEST...
build_and_run() {
  compile "$1" --target "${@:2}"
  run_tests "$1" -R "^($(IFS='|' && echo "${*:2}"))\$"
}

# write_c_example FILE takes the program of docs/c.md.
# shellcheck disable=SC2016
write_c_example() { sed -n '/^```c$/,/^```$/{/^```$/q; /^```/!p}' "$root/docs/c.md" >"$1"; }

# expect_the_face COMMAND... runs that program.
expect_the_face() { "$@" "$root/tests/data/astronaut.pgm" | tr -d '\r' | diff - <(echo "$the_face"); }
the_face='107 56 93 111'

# use_static_library FOLDER installs a static build and moves it. A C program then links it both ways.
use_static_library() {
  local work=$1/outside flags
  rm -rf "$work"
  cmake --install "$1" --prefix "$work/installed" >/dev/null
  mv "$work/installed" "$work/moved"
  [[ $(find "$work/moved" -name 'lib*.*' -printf '%f') == libhaardetect.a ]]
  write_c_example "$work/faces.c"

  cmake -S "$root/tests/setup/user" -B "$work" -G Ninja --log-level=WARNING -DPROGRAM="$work/faces.c" \
    -DCMAKE_PREFIX_PATH="$work/moved"
  compile "$work"
  expect_the_face "$work/faces"

  read -ra flags < <(PKG_CONFIG_PATH=$work/moved/lib/pkgconfig pkg-config --cflags --libs haardetect)
  "${CC:-cc}" "$work/faces.c" ${LDFLAGS:+"$LDFLAGS"} "${flags[@]}" -o "$work/with_pkg_config"
  expect_the_face "$work/with_pkg_config"
  echo "The static library links with find_package and with pkg-config."
}
