#pragma once

#include <thrust/device_vector.h>
#include <thrust/gather.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <cub/cub.cuh>
#include <random>
#include <vector>

#include "core/call_spec.hpp"
#include "kernels/device_segmented_sort.cuh"
#include "kernels/device_sort.cuh"

// The program around a call and around its replacement, for the source that pasted_advice.cpp
// prints.

namespace pasted {

using cubscope::Buffers;
using Outcome = std::vector<std::vector<std::uint64_t>>;

struct Less {
  template <class Key>
  __device__ bool operator()(Key a, Key b) const {
    return a < b;
  }
};

struct Odd {
  __host__ __device__ int operator()(int item) const { return item % 2; }
};

template <class T>
T* raw(thrust::device_vector<T>& items) {
  return items.data().get();
}

/// Integers by their value, since advice may narrow them.
template <class T>
std::vector<std::uint64_t> words_of(const T* items, std::size_t count) {
  std::vector<T> on_host(count);
  CubDebugExit(cudaMemcpy(on_host.data(), items, count * sizeof(T), cudaMemcpyDefault));
  std::vector<std::uint64_t> words(count);
  for (std::size_t i = 0; i < count; ++i) {
    if constexpr (std::is_integral_v<T>) {
      words[i] = on_host[i];
    } else {
      std::memcpy(&words[i], &on_host[i], sizeof(T));
    }
  }
  return words;
}

/// Keys with ties, and both zeros if they are floats. Segments leave gaps, and some are empty.
template <class Key>
struct Frame {
  Frame(int count, int bits) : n(count) {
    std::mt19937 random(count);
    std::vector<Key> keys(n);
    std::vector<unsigned> values(n);
    for (int i = 0; i < n; ++i) {
      keys[i] = static_cast<Key>(random() >> (32 - bits));
      if constexpr (!std::is_integral_v<Key>) {
        keys[i] *= random() % 2 == 0 ? 1 : -1;
      }
      values[i] = random();
    }
    keys_in = keys;
    values_in = values;
    std::vector<int> from;
    std::vector<int> to;
    for (int at = 3; at < n - 3;) {
      from.push_back(at);
      at = std::min<int>(at + (random() % 50 == 0 ? 9000 : random() % 40), n - 3);
      to.push_back(at);
      at += static_cast<int>(random() % 2);
    }
    begins = from;
    ends = to;
    CubDebugExit(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    CubDebugExit(cudaDeviceSynchronize());
  }
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;
  ~Frame() { CubDebugExit(cudaStreamDestroy(stream)); }

  int n;
  cudaStream_t stream = nullptr;
  thrust::device_vector<int> begins;
  thrust::device_vector<int> ends;
  thrust::device_vector<Key> keys_in;
  thrust::device_vector<Key> keys_out = thrust::device_vector<Key>(n, 7);
  thrust::device_vector<unsigned> values_in;
  thrust::device_vector<unsigned> values_out = thrust::device_vector<unsigned>(n, 7);
  thrust::device_vector<unsigned> indices = thrust::device_vector<unsigned>(std::size_t{2} * n);
  cub::DoubleBuffer<Key> key_buffers;
  cub::DoubleBuffer<unsigned> value_buffers;
  std::uint64_t returned = 0;
};

struct Setting {
  Buffers buffers;
  int bits;
  bool waits;
};

/// All that the caller may look at afterwards.
template <class Key>
Outcome run(void (*call)(Frame<Key>&, void*, std::size_t&), Setting setting, int n) {
  Frame<Key> frame(n, setting.bits);
  frame.key_buffers = cub::DoubleBuffer<Key>(raw(frame.keys_in), raw(frame.keys_out));
  frame.value_buffers = cub::DoubleBuffer<unsigned>(raw(frame.values_in), raw(frame.values_out));
  std::size_t bytes = 0;
  call(frame, nullptr, bytes);
  thrust::device_vector<char> scratch(bytes + 1);
  CubDebugExit(cudaDeviceSynchronize());
  call(frame, raw(scratch), bytes);
  const bool is_late = setting.waits && cudaStreamQuery(frame.stream) != cudaSuccess;
  CubDebugExit(cudaDeviceSynchronize());
  Outcome outcome{{frame.returned, is_late ? 1U : 0U},
                  words_of(frame.key_buffers.Current(), n),
                  words_of(frame.value_buffers.Current(), n)};
  if (setting.buffers == Buffers::separate) {
    outcome.push_back(words_of(raw(frame.keys_out), n));
    outcome.push_back(words_of(raw(frame.values_out), n));
  }
  return outcome;
}

template <class Original, class Replacement>
void compare(const char* name, Original original, Replacement replacement, Setting setting) {
  bool is_same = true;
  for (const int n : {1000, 70'001, 1'500'000}) {
    is_same &= run(original, setting, n) == run(replacement, setting, n);
  }
  std::printf("%s\t%s\n", is_same ? "same" : "differs", name);
}

}  // namespace pasted
