#pragma once

#include <thrust/device_vector.h>
#include <thrust/sequence.h>

#include <algorithm>
#include <cstdio>
#include <cub/device/device_segmented_sort.cuh>
#include <random>
#include <vector>

// A user's program around a pasted sort of segments of 100 to 400 pairs. It prints whether the
// result is that of CUB's plain call, and then the microseconds of each.

struct Arrays {
  const unsigned* keys_in;
  unsigned* keys_out;
  const unsigned* values_in;
  unsigned* values_out;
  int n;
  int segments;
  const int* begins;
  const int* ends;
  cudaStream_t stream;
};

template <class Call>
float microseconds_of(Call call, cudaStream_t stream) {
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  CubDebugExit(cudaEventCreate(&start));
  CubDebugExit(cudaEventCreate(&stop));
  std::vector<float> times(21);
  for (float& time : times) {
    CubDebugExit(cudaEventRecord(start, stream));
    call();
    CubDebugExit(cudaEventRecord(stop, stream));
    CubDebugExit(cudaDeviceSynchronize());
    CubDebugExit(cudaEventElapsedTime(&time, start, stop));
  }
  std::sort(times.begin(), times.end());
  return 1000 * times[times.size() / 2];
}

inline void compare_with(void (*pasted)(const Arrays&)) {
  constexpr int n = 1 << 24;
  std::mt19937 random(n);
  std::vector<unsigned> on_host(n);
  std::generate(on_host.begin(), on_host.end(), [&] { return random() % 1000; });
  std::vector<int> bounds{0};
  while (bounds.back() < n) {
    bounds.push_back(std::min(n, bounds.back() + 100 + static_cast<int>(random() % 301)));
  }
  const thrust::device_vector<unsigned> keys = on_host;
  const thrust::device_vector<int> offsets = bounds;
  thrust::device_vector<unsigned> values(n);
  thrust::sequence(values.begin(), values.end());
  thrust::device_vector<unsigned> sorted(std::size_t{2} * n);
  const Arrays a{keys.data().get(),
                 sorted.data().get(),
                 values.data().get(),
                 sorted.data().get() + n,
                 n,
                 static_cast<int>(bounds.size() - 1),
                 offsets.data().get(),
                 offsets.data().get() + 1};

  std::size_t bytes = std::size_t{16} * n;
  thrust::device_vector<char> scratch(bytes);
  const float before = microseconds_of(
      [&] {
        CubDebugExit(cub::DeviceSegmentedSort::StableSortPairs(
            scratch.data().get(), bytes, a.keys_in, a.keys_out, a.values_in, a.values_out, n,
            a.segments, a.begins, a.ends));
      },
      a.stream);
  const thrust::device_vector<unsigned> expected = sorted;
  thrust::fill(sorted.begin(), sorted.end(), 0);
  const float after = microseconds_of([&] { pasted(a); }, a.stream);
  std::printf("%s %.1f %.1f\n", sorted == expected ? "same" : "differs", before, after);
}
