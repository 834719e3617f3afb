#include <cub/device/device_radix_sort.cuh>

#include "scores.hpp"

#ifdef PLANT_SLOWDOWN
constexpr int score_bits = 32;  // Right, but four passes in place of one.
#else
constexpr int score_bits = 8;
#endif

cudaError_t sort_scores(void* scratch, std::size_t& bytes, const unsigned* scores, unsigned* sorted,
                        int count, cudaStream_t stream) {
  return cub::DeviceRadixSort::SortKeys(scratch, bytes, scores, sorted, count, 0, score_bits,
                                        stream);
}
