# What the scripts share: the system packages, and how the project is built. Source it.
# shellcheck shell=bash disable=SC2034

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${HAARDETECT_BUILD:-$root/build}
venv=$root/.venv

# The names are Debian's. Each script adds its list to those above it. GCC 16 and CMake 4.4 are left to the
# user, as the system's packages may be older.
run_packages=(
  help2man make ninja-build pkg-config
  libfast-float-dev libhwy-dev libpugixml-dev libtbb-dev opencv-data zlib1g-dev
  libcli11-dev libyaml-cpp-dev nlohmann-json3-dev
  fonts-dejavu-core libexif-dev libgdk-pixbuf-2.0-dev libjpeg-dev libtiff-dev libvips-dev
)
test_packages=(
  libbenchmark-dev libgmock-dev libgtest-dev libavdevice-dev libopencv-dev locales
  ffmpeg libvips-tools libxcb1-dev python3-opencv python3-pytest python3-xlib xvfb
  ccache git mono-mcs mono-runtime python3-dev python3-venv
)
ci_packages=(
  clang-22 clang-format-22 clang-tidy-22 libclang-rt-22-dev shellcheck
)

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]; }

# Installs those of the named packages that are missing. All messages go to standard error.
install_missing() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get here, so this assumes the equivalents of: $*" >&2
    return
  fi
  local package missing=() sudo=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((EUID == 0)) || sudo=(sudo)
  ((${#missing[@]} == 0)) || "${sudo[@]}" apt-get update -qq >&2
  # Only newer systems keep the decoder for HEIC in a package of its own.
  package=libheif-plugin-libde265
  if ! is_installed $package && [[ $(apt-cache policy $package) == *'Candidate: '[0-9]* ]]; then missing+=("$package"); fi
  ((${#missing[@]} > 0)) || return 0
  echo "Installing: ${missing[*]}" >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# install_from_conda FOLDER PACKAGE... makes FOLDER from conda-forge's packages, unless it has just those.
install_from_conda() {
  grep -qsxF -- "${*:2}" "$1/installed.txt" && return
  "${MAMBA_EXE:-micromamba}" create --yes --channel conda-forge --prefix "$@" >/dev/null
  echo "${*:2}" >"$1/installed.txt"
}

# Fills .venv with what builds, tests and lints the Python package.
install_python_tools() {
  [[ -x $venv/bin/pip ]] || python3 -m venv "$venv"
  local install=("$venv/bin/pip" install --quiet --disable-pip-version-check)
  "${install[@]}" -r "$root/tests/python/requirements.txt"
  # Apart from the rest, because OpenCV 4 has the same name.
  [[ -d $venv/opencv5 ]] || "${install[@]}" --no-deps --target "$venv/opencv5" 'opencv-python-headless==5.*'
}

# Lets build folders share their objects, so that the wheel's test need not compile the library again.
use_compiler_cache() {
  export CMAKE_CXX_COMPILER_LAUNCHER=ccache CMAKE_CUDA_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1
}

# configure FOLDER [CMAKE_OPTION...]
configure() {
  CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} cmake --log-level=WARNING -S "$root" -B "$@"
}

# configure_sanitized FOLDER SANITIZERS [CMAKE_OPTION...]
configure_sanitized() {
  configure "$1" -DHAARDETECT_SANITIZE="$2" -DHAARDETECT_CUDA=OFF -DBUILD_TESTING=ON -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_CXX_FLAGS="-O1 -g1" "${@:3}"
}

# One tree serves ASan, UBSan and the fuzzers.
configure_asan() {
  CC=clang-22 CXX=clang++-22 configure_sanitized "$build-asan" address,undefined,fuzzer-no-link
}

# compile FOLDER [--target TARGET...]
compile() {
  cmake --build "$@" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
}

# run_tests FOLDER [CTEST_OPTION...]
run_tests() {
  ctest --output-on-failure --no-tests=error --parallel "$(nproc)" --test-dir "$@"
}
