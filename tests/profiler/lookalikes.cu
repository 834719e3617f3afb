#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/for_each.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>
#include <thrust/transform_reduce.h>

#include <cstdio>
#include <cub/cub.cuh>
#include <functional>
#include <map>
#include <string>
#include <vector>

// Calls that look, by their kernels, like others for which a piece of advice would be right:
// `lookalikes NAME`. Tests find a site by the comment above its line.

namespace {

using Items = thrust::device_vector<unsigned>;

constexpr int calls = 10;

unsigned* raw(Items& items) { return items.data().get(); }

struct Scatter {
  __host__ __device__ unsigned operator()(unsigned i) const { return i * 2654435761U >> 19; }
};

struct Times8 {
  __host__ __device__ unsigned operator()(unsigned i) const { return 8 * i; }
};

struct ByTable {
  const unsigned* table;

  __device__ bool operator()(unsigned a, unsigned b) const { return table[a] < table[b]; }
};

struct Raise {
  bool* flag;

  __device__ void operator()(unsigned /*item*/) const { *flag = true; }
};

struct Block {
  explicit Block(std::size_t bytes) { CubDebugExit(cudaMalloc(&memory, bytes)); }
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block() { CubDebugExit(cudaFree(memory)); }

  void* memory = nullptr;
};

template <class Call>
[[gnu::always_inline]] inline void allocating(Call call) {
  std::size_t bytes = 0;
  CubDebugExit(call(nullptr, bytes));
  const Block scratch(bytes);
  CubDebugExit(call(scratch.memory, bytes));
}

void allocations() {
  constexpr int n = 1 << 16;
  Items in(n, 1);
  Items out(n);
  Items more(n);
  const std::vector<unsigned> on_host(n);
  std::size_t kept_bytes = 1 << 20;
  const Block kept(kept_bytes);
  unsigned sum = 0;
  for (int i = 0; i < calls; ++i) {
    allocating([&](void* scratch, std::size_t& bytes) {
      // site: inclusive sum
      return cub::DeviceScan::InclusiveSum(scratch, bytes, raw(in), raw(out), n);
    });
    allocating([&](void* scratch, std::size_t& bytes) {
      // site: one tile
      return cub::DeviceReduce::Max(scratch, bytes, raw(in), raw(out), 100);
    });
    allocating([&](void* scratch, std::size_t& bytes) {
      // site: unique
      return cub::DeviceSelect::Unique(scratch, bytes, raw(in), raw(out), raw(more), n);
    });
    const Block output(n * sizeof(unsigned));
    auto* const sums = static_cast<unsigned*>(output.memory);
    // site: new output
    CubDebugExit(cub::DeviceScan::ExclusiveSum(kept.memory, kept_bytes, raw(in), sums, n));
    {
      const Block flag(sizeof(bool));
      // site: new flag
      thrust::for_each(in.begin(), in.end(), Raise{static_cast<bool*>(flag.memory)});
    }
    // site: reduce
    sum += thrust::reduce(in.begin(), in.end(), 100U);
    // site: exclusive_scan
    thrust::exclusive_scan(in.begin(), in.end(), out.begin(), 100U);
    // site: transform_reduce
    sum += thrust::transform_reduce(in.begin(), in.end(), Scatter(), 0U, thrust::plus<unsigned>());
    // site: reduce_by_key
    thrust::reduce_by_key(in.begin(), in.end(), in.begin(), out.begin(), more.begin());
    // site: count
    sum += thrust::count(in.begin(), in.end(), 1U);
    // site: from the host
    thrust::copy(on_host.begin(), on_host.end(), out.rbegin());
    // site: vector
    const Items fresh(n, 2);
  }
  std::printf("%u\n", sum);
}

void sorts() {
  constexpr int n = 1 << 22;
  Items in(n);
  Items out(n);
  Items offsets((n / 8) + 1);
  thrust::tabulate(offsets.begin(), offsets.end(), Times8());
  std::size_t bytes = 64 << 20;
  const Block kept(bytes);
  void* const scratch = kept.memory;
  const auto scatter = [&] { thrust::tabulate(in.begin(), in.end(), Scatter()); };
  using Merge = cub::DeviceMergeSort;
  for (int i = 0; i < calls; ++i) {
    scatter();
    // site: reversed
    thrust::sort(in.rbegin(), in.rend());
    scatter();
    // site: forward
    thrust::sort(in.begin(), in.end());
    thrust::sequence(out.begin(), out.end());
    // site: argsort
    CubDebugExit(Merge::SortKeys(scratch, bytes, raw(out), n, ByTable{raw(in)}));
    scatter();
    // site: copy
    CubDebugExit(Merge::SortKeysCopy(scratch, bytes, raw(in), raw(out), n, thrust::less<>()));
    // site: from 100
    CubDebugExit(cub::DeviceSegmentedReduce::Reduce(scratch, bytes, raw(in), raw(out), n / 8,
                                                    raw(offsets), raw(offsets) + 1,
                                                    thrust::plus<>(), 100U));
  }
  CubDebugExit(cudaDeviceSynchronize());
}

/// Says whether the host came in time, which is about two seconds.
__global__ void await_host(volatile int* flags) {
  for (const long long start = clock64(); flags[0] == 0 && clock64() - start < 4'000'000'000;) {
  }
  flags[1] = flags[0];
}

/// Run with eager loading, or else the program itself would wait for its kernels to load.
void held() {
  constexpr int n = 1 << 18;
  constexpr std::size_t array_bytes = n * sizeof(unsigned);
  std::size_t bytes = 16 << 20;
  const Block scratch(bytes);
  const Block arrays(3 * array_bytes);
  auto* const keys = static_cast<unsigned*>(arrays.memory);
  unsigned* const offsets = keys + n + n;
  const unsigned bounds[] = {0, 100, n};
  CubDebugExit(cudaMemset(keys, 1, array_bytes));
  CubDebugExit(cudaMemcpy(offsets, bounds, sizeof(bounds), cudaMemcpyDefault));
  int* flags = nullptr;
  CubDebugExit(cudaHostAlloc(&flags, 2 * sizeof(int), cudaHostAllocMapped));
  flags[0] = 0;
  await_host<<<1, 1>>>(flags);
  CubDebugExit(cub::DeviceRadixSort::SortKeys(scratch.memory, bytes, keys, keys + n, n));
  CubDebugExit(cub::DeviceSegmentedRadixSort::SortKeys(scratch.memory, bytes, keys, keys + n, n, 2,
                                                       offsets, offsets + 1));
  *static_cast<volatile int*>(flags) = 1;
  CubDebugExit(cudaDeviceSynchronize());
  std::puts(flags[1] != 0 ? "in time" : "stalled");
  CubDebugExit(cudaFreeHost(flags));
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): the test reports a failure.
int main(int argc, char** argv) {
  const std::map<std::string, std::function<void()>> programs{
      {"allocations", allocations}, {"sorts", sorts}, {"held", held}};
  programs.at(argc > 1 ? argv[1] : "")();
}
