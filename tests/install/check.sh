#!/usr/bin/env bash
# Installs a build, moves the tree, and uses it as an outsider would: check.sh BUILD_FOLDER LIBDIR [PROGRAM]
set -euo pipefail
shopt -s nullglob
trap 'echo "Line $LINENO failed: $BASH_COMMAND" >&2' ERR

root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
prefix=$work/moved
libraries=$prefix/$2

expect_the_face() {
  "$@" "$root/tests/data/astronaut.jpg" >"$work/output"
  # The box of frontalface_alt2 or of face, as x y width height or as OpenCV prints a cv::Rect.
  grep -E '175.+65.+97.+97|97.+97.+175.+65|179.+60.+90.+108|90.+108.+179.+60' "$work/output"
}

cmake --install "$1" --prefix "$work/installed" >/dev/null
mv "$work/installed" "$prefix"
grep -q 'Rainer Lienhart' "$prefix/share/doc/haardetect/CASCADE-NOTICES.txt"
grep -q FairFace "$prefix/share/doc/haardetect/CASCADE-NOTICES.txt"
gzip -dc "$root/cascade/face.xml.gz" | cmp - "$prefix/share/haardetect/face.xml"

if (($# > 2)); then
  # Its picture shows that it finds the library of codecs.
  expect_the_face "$prefix/bin/$3" --cascade face -o "$work/marked.png"
  [[ $(ldd "$prefix/bin/$3") == *"libhaardetect.so.0.2 => $prefix/"* ]]
fi

echo "The library needs no OpenCV and no CUDA, and exports only its own public names."
[[ ! $(ldd "$libraries/libhaardetect.so") =~ libopencv|libcuda ]]
nm --dynamic --defined-only --demangle --format=just-symbols "$libraries/libhaardetect.so" |
  sed -E 's/^(typeinfo|typeinfo name|vtable) for //; s/^haar:://; s/[^a-zA-Z0-9_].*//' | sort -u |
  while read -r name; do
    grep -rqE "HAARDETECT_EXPORT .*\b$name\b" "$prefix/include" || { echo "It exports $name."; exit 1; }
  done

echo "Every whole C++ program in the manual builds with find_package, and finds the face."
mkdir "$work/examples"
awk -v folder="$work/examples" '
  /^```$/ && code ~ /int main/ { print code > (folder "/example" ++count ".cpp") }
  /^```/ { code = ""; is_cpp = $0 == "```cpp"; next }
  is_cpp { code = code $0 "\n" }' "$root/docs/cpp.md" "$root"/*.md
cmake -S "$root/tests/install/project" -B "$work/outside" -DCMAKE_PREFIX_PATH="$prefix" -DEXAMPLES="$work/examples"
cmake --build "$work/outside"
for source in "$work"/examples/*.cpp; do expect_the_face "$work/outside/$(basename "$source" .cpp)"; done

echo "So does a ported program, which stays C++11."
expect_the_face "$work/outside/drop_in"
grep -q -- '-std=c++11 .*drop_in.cpp' "$work/outside/compile_commands.json"

echo "So does the first example with pkg-config, as C++14."
read -ra flags < <(PKG_CONFIG_PATH=$libraries/pkgconfig pkg-config --cflags --libs haardetect opencv4)
c++ -std=c++14 "$work/examples/example1.cpp" -Wl,--as-needed "${flags[@]}" -o "$work/with_pkg_config"
LD_LIBRARY_PATH=$libraries expect_the_face "$work/with_pkg_config"

echo "The other headers are C++17, and the main one stops older C++ with one error."
(cd "$prefix/include" && printf '#include <%s>\n' haardetect/*.hpp) | grep -v opencv |
  c++ -std=c++17 -Wpedantic -Werror -fsyntax-only -I "$prefix/include" -x c++ -
messages=$(c++ -std=c++14 -fsyntax-only -I "$prefix/include" -x c++ - 2>&1 <<<'#include <haardetect/haardetect.hpp>' || true)
[[ $(grep -c 'error: ' <<<"$messages") == 1 && $messages == *'needs C++17'* ]]
