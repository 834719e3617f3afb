#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cub/device/device_radix_sort.cuh>
#include <memory>
#include <numeric>
#include <random>
#include <string>
#include <vector>

// A user's program, which measure.py builds with the checker and without. `sort N CALLS` sorts N
// pairs in batches of CALLS. It prints the microseconds that a call takes on the host, and until
// the GPU has finished.

namespace {

using Clock = std::chrono::steady_clock;
using Words = std::vector<unsigned>;
using Buffer = std::unique_ptr<unsigned, cudaError_t (*)(void*)>;

void check(cudaError_t status) {
  if (status != cudaSuccess) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
    std::exit(1);
  }
}

Buffer upload(const Words& words) {
  unsigned* data = nullptr;
  check(cudaMalloc(&data, words.size() * sizeof(unsigned)));
  Buffer buffer(data, cudaFree);
  check(cudaMemcpy(data, words.data(), words.size() * sizeof(unsigned), cudaMemcpyDefault));
  return buffer;
}

Words download(const Buffer& buffer, std::size_t size) {
  Words words(size);
  check(cudaMemcpy(words.data(), buffer.get(), size * sizeof(unsigned), cudaMemcpyDefault));
  return words;
}

bool is_sorted_by(const Words& keys, const Words& sorted, const Words& positions) {
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const bool follows =
        i == 0 || std::pair(sorted[i - 1], positions[i - 1]) < std::pair(sorted[i], positions[i]);
    if (!follows || positions[i] >= keys.size() || keys[positions[i]] != sorted[i]) {
      return false;
    }
  }
  return true;
}

/// A shared host is a third slower for milliseconds or seconds at a time, which moves the median by
/// more than the checker costs.
double lowest_decile(std::vector<double> times) {
  std::ranges::sort(times);
  return times[times.size() / 10];
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): measure.py reports a failure.
int main(int argc, char** argv) {
  const int n = argc == 3 ? std::stoi(argv[1]) : 1;
  const int calls = argc == 3 ? std::stoi(argv[2]) : 1;
  Words keys(n);
  Words positions(n);
  std::ranges::generate(keys, std::mt19937());
  std::iota(positions.begin(), positions.end(), 0);
  const Buffer keys_in = upload(keys);
  const Buffer keys_out = upload(keys);
  const Buffer values_in = upload(positions);
  const Buffer values_out = upload(positions);
  std::size_t bytes = 0;
  const auto sort = [&](void* scratch) {
    check(cub::DeviceRadixSort::SortPairs(scratch, bytes, keys_in.get(), keys_out.get(),
                                          values_in.get(), values_out.get(), n));
  };
  sort(nullptr);
  const Buffer scratch = upload(Words((bytes / sizeof(unsigned)) + 1));

  std::vector<double> on_host;
  std::vector<double> finished;
  for (int batch = 0; batch < 200; ++batch) {
    const Clock::time_point start = Clock::now();
    const auto per_call = [&] {
      return std::chrono::duration<double, std::micro>(Clock::now() - start).count() / calls;
    };
    for (int call = 0; call < calls; ++call) {
      sort(scratch.get());
    }
    on_host.push_back(per_call());
    check(cudaDeviceSynchronize());
    finished.push_back(per_call());
  }
  if (!is_sorted_by(keys, download(keys_out, n), download(values_out, n))) {
    std::fputs("the sort is wrong\n", stderr);
    return 1;
  }
  std::printf("%f %f\n", lowest_decile(on_host), lowest_decile(finished));
}
