#!/usr/bin/env bash
# A build without nvcc says so, and takes it up once it is there: finds_nvcc.sh NVCC_VERSION
set -euo pipefail
trap 'echo "Line $LINENO failed: $BASH_COMMAND" >&2' ERR
# shellcheck source=common.sh
source "$(dirname "$0")/../../scripts/common.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset CUDAARCHS

CUDACXX=/missing/nvcc configure "$work" -DHAARDETECT_APPS=OFF >"$work/log" 2>&1
grep -q 'No working CUDA compiler found' "$work/log"
[[ $(<"$work/compile_commands.json") != *scan.cu* ]]

configure "$work"
grep -q 'sm_75.*scan\.cu' "$work/compile_commands.json"
if printf '12.8\n%s\n' "$1" | sort --check=quiet --version-sort; then
  grep -q 'sm_120.*scan\.cu' "$work/compile_commands.json"
fi
