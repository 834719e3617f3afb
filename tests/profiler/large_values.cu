#include <thrust/device_vector.h>
#include <thrust/tabulate.h>

#include <cstdint>
#include <cub/device/device_radix_sort.cuh>

// One site that sorts structs by descending keys, in calls of three sizes.

namespace {

struct Particle {
  float state[13];
};

struct Scrambled {
  __device__ std::int64_t operator()(std::int64_t i) const {
    return static_cast<std::int64_t>(i * 0x9e3779b97f4a7c15);
  }
};

}  // namespace

int main() try {
  constexpr int most = 1 << 22;
  thrust::device_vector<std::int64_t> keys(std::size_t{2} * most);
  thrust::tabulate(keys.begin(), keys.end(), Scrambled());
  thrust::device_vector<char> values(sizeof(Particle) * 2 * most);
  auto* const particles = reinterpret_cast<Particle*>(values.data().get());
  std::size_t bytes = std::size_t{80} * most;
  thrust::device_vector<char> scratch(bytes);
  for (int call = 0; call < 30; ++call) {
    CubDebugExit(cub::DeviceRadixSort::SortPairsDescending(
        scratch.data().get(), bytes, keys.data().get(), keys.data().get() + most, particles,
        particles + most, most >> (3 * (call % 3))));
  }
  return cudaDeviceSynchronize();
} catch (const std::exception&) {
  return 1;
}
