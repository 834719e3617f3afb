# shellcheck shell=bash
# For the scripts that use cubscope from a project of their own, in a temporary folder.

checkout=$(realpath "$(dirname "$0")/..")
nvcc=$(sed -n 's/^CMAKE_CUDA_COMPILER:[A-Z]*=//p' "$checkout/build/CMakeCache.txt")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
cp -r "$checkout/examples/own_cases" .

expect() { grep -E -- "$1" >/dev/null || { echo "expected to find: $1" >&2 && return 1; }; }

configure() { cmake -G Ninja -S "$1" -B "$2" -DCMAKE_CUDA_COMPILER="$nvcc" "${@:3}" >/dev/null; }
build() { cmake --build "$1" --parallel "$(nproc)" --target "${@:2}"; }

try_example() {
  "$1/own_cases" run --filter '^(reduce|reverse)/' --axis n=2^16 --out "$1.json"
  "$1/own_cases" report "$1.json" --out "$1.html" --out "$1.csv"
  expect '^reduce/atomic/type:u32/.*,(ok|skipped),' <"$1.csv"
  expect '^reverse/host_std/n:65536,.*,ok,' <"$1.csv"
  "$1/own_cases" compare "$1.json" "$1.json"
}
