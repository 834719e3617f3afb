#include <cub/block/block_scan.cuh>

#include "cases/misuse/entry.hpp"

namespace cubscope::misuse::missing_barrier {
namespace {

constexpr int threads = 1024;
constexpr int blocks = 256;
constexpr int rounds = 1000;

/// Each thread adds up its prefixes of a scan in each round.
template <bool has_barrier>
__global__ void scan_in_a_loop(int* totals) {
  using Scan = cub::BlockScan<int, threads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  int total = 0;
  for (int round = 0; round < rounds; ++round) {
    int prefix = 0;
    Scan(storage).ExclusiveSum(round, prefix);
    total += prefix;
    if (has_barrier) {
      __syncthreads();
    }
  }
  totals[(blockIdx.x * threads) + threadIdx.x] = total;
}

template <bool has_barrier>
void scan(Lab& lab) {
  std::vector<int> right(std::size_t{blocks} * threads);
  for (std::size_t i = 0; i < right.size(); ++i) {
    right[i] = static_cast<int>(i % threads) * (rounds * (rounds - 1) / 2);
  }
  auto* totals = lab.allocate<int>("totals", right.size());
  scan_in_a_loop<has_barrier><<<blocks, threads>>>(totals);
  check_launch("launching the scans");
  lab.expect(totals, right);
}

const Entry entry({
    .name = "missing-barrier",
    .rule = Rule::value,
    .symptom = "A BlockScan in a loop is slightly wrong, and differently each time.",
    .cause = "A fast warp writes the TempStorage for the next scan while a slow one still reads it "
             "for the last. compute-sanitizer --tool racecheck shows the two accesses.",
    .fix = "Call __syncthreads() before the TempStorage is used again.",
    .wrong = scan<false>,
    .fixed = scan<true>,
});

}  // namespace
}  // namespace cubscope::misuse::missing_barrier
