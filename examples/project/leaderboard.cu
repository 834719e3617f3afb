// leaderboard PLAYERS sorts so many scores, and fails if they come out wrong.

#include <thrust/device_vector.h>
#include <thrust/generate.h>
#include <thrust/host_vector.h>
#include <thrust/sort.h>

#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string>

#include "scores.hpp"

namespace {

void require(cudaError_t status) {
  if (status != cudaSuccess) {
    throw std::runtime_error(cudaGetErrorString(status));
  }
}

bool sorts_rightly(int players) {
  thrust::host_vector<unsigned> on_host(players);
  thrust::generate(on_host.begin(), on_host.end(),
                   [next = 0U]() mutable { return next++ * 37 % 256; });
  thrust::device_vector<unsigned> scores = on_host;
#ifdef PLANT_MISTAKE
  // CUB does not sort in place. With few players it happens to work, so the test passes.
  thrust::device_vector<unsigned>& sorted = scores;
#else
  thrust::device_vector<unsigned> sorted(players);
#endif
  std::size_t bytes = 0;
  require(sort_scores(nullptr, bytes, scores.data().get(), sorted.data().get(), players));
  void* memory = nullptr;
  require(cudaMalloc(&memory, bytes));
  const std::unique_ptr<void, decltype(&cudaFree)> scratch(memory, cudaFree);
  for (int round = 0; round < 20; ++round) {
    require(sort_scores(scratch.get(), bytes, scores.data().get(), sorted.data().get(), players));
  }
  on_host = sorted;
  return thrust::is_sorted(on_host.begin(), on_host.end());
}

}  // namespace

int main(int argc, char** argv) try {
  constexpr int skipped = 77;
  if (int gpus = 0; cudaGetDeviceCount(&gpus) != cudaSuccess) {
    return skipped;
  }
  return argc == 2 && sorts_rightly(std::stoi(argv[1])) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
