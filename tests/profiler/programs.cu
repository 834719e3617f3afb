#include <sys/resource.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>

#include <chrono>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cub/cub.cuh>
#include <functional>
#include <map>
#include <string>
#include <thread>
#include <vector>

// Programs as users have them, built without anything of cubscope's: `programs NAME [CALLS]`. Tests
// find a site by the comment above its line.

namespace {

int calls = 20;

void check(cudaError_t status) {
  if (status != cudaSuccess) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
    std::exit(1);
  }
}

template <class T>
class Buffer {
 public:
  explicit Buffer(std::size_t count) { check(cudaMalloc(&data_, count * sizeof(T))); }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { cudaFree(data_); }

  [[nodiscard]] T* get() const { return data_; }

 private:
  T* data_ = nullptr;
};

template <class T>
__global__ void fill_random(T* keys, unsigned n, int bits) {
  if (const std::uint64_t i = (blockIdx.x * blockDim.x) + threadIdx.x; i < n) {
    std::uint64_t x = (i + 1) * 0x9e3779b97f4a7c15;
    x = (x ^ (x >> 31)) * 0xbf58476d1ce4e5b9;
    keys[i] = static_cast<T>((x ^ (x >> 29)) * 0x94d049bb133111eb >> (64 - bits));
  }
}

template <class T>
void fill(const Buffer<T>& keys, int n, int bits) {
  fill_random<<<(n / 256) + 1, 256>>>(keys.get(), n, bits);
  check(cudaGetLastError());
}

/// The buffers of one sort, with scratch enough for any.
template <class Key>
struct Job {
  Job(int count, int bits) : n(count) { fill(in, n, bits); }

  int n;
  std::size_t bytes = (std::size_t{16} * n) + (1 << 20);
  Buffer<Key> in{static_cast<std::size_t>(n)};
  Buffer<Key> out{static_cast<std::size_t>(n)};
  Buffer<char> scratch{bytes};
};

struct Segments {
  Segments(int n, int length) : count(n / length) {
    std::vector<int> bounds(count + 1);
    for (int i = 0; i <= count; ++i) {
      bounds[i] = i * length;
    }
    check(cudaMemcpy(offsets.get(), bounds.data(), bounds.size() * sizeof(int), cudaMemcpyDefault));
  }

  int count;
  Buffer<int> offsets{static_cast<std::size_t>(count) + 1};
};

struct Less {
  __device__ bool operator()(unsigned a, unsigned b) const { return a < b; }
};

struct ByLowByte {
  __device__ bool operator()(unsigned a, unsigned b) const { return a % 256 < b % 256; }
};

/// Prints the microseconds of a call after the first, on the host's clock.
void repeat(const char* name, const std::function<void()>& call) {
  std::chrono::steady_clock::time_point start;
  for (int i = 0; i < calls; ++i) {
    call();
    if (i == 0) {
      check(cudaDeviceSynchronize());
      start = std::chrono::steady_clock::now();
    }
  }
  check(cudaDeviceSynchronize());
  const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
  std::printf("%s %.2f\n", name, time.count() / std::max(calls - 1, 1));
}

using Radix = cub::DeviceRadixSort;

// Each of these is slow as planted, and `fixed` follows the advice.

void wide_range(bool fixed) {
  Job<unsigned> job(1 << 23, 13);
  const Job<unsigned> values(job.n, 32);
  repeat("range", [&] {
    const int end = fixed ? 13 : 32;
    // site: range
    check(Radix::SortPairs(job.scratch.get(), job.bytes, job.in.get(), job.out.get(),
                           values.in.get(), values.out.get(), job.n, 0, end));
  });
}

template <class Key>
void wide_key() {
  Job<Key> job(1 << 23, 32);
  repeat("key", [&] {
    // site: key
    check(Radix::SortKeys(job.scratch.get(), job.bytes, job.in.get(), job.out.get(), job.n));
  });
}

void merge_for_radix(bool fixed) {
  Job<unsigned> job(1 << 23, 32);
  repeat("merge", [&] {
    fill(job.in, job.n, 32);
    void* scratch = job.scratch.get();
    if (fixed) {
      return check(Radix::SortKeys(scratch, job.bytes, job.in.get(), job.out.get(), job.n));
    }
    // site: merge
    check(cub::DeviceMergeSort::SortKeys(scratch, job.bytes, job.in.get(), job.n, Less()));
  });
}

void tiny_segments(bool fixed) {
  Job<unsigned> job(1 << 18, 32);
  const Segments segments(job.n, 8);
  const int* offsets = segments.offsets.get();
  repeat("segments", [&] {
    if (fixed) {
      return check(cub::DeviceSegmentedSort::StableSortKeys(job.scratch.get(), job.bytes,
                                                            job.in.get(), job.out.get(), job.n,
                                                            segments.count, offsets, offsets + 1));
    }
    // site: segments
    check(cub::DeviceSegmentedRadixSort::SortKeys(job.scratch.get(), job.bytes, job.in.get(),
                                                  job.out.get(), job.n, segments.count, offsets,
                                                  offsets + 1));
  });
}

void tiny_sums(bool fixed) {
  Job<unsigned> job(1 << 22, 8);
  const Segments segments(job.n, 8);
  const int* offsets = segments.offsets.get();
  const auto sum_one = [in = job.in.get(), out = job.out.get(), offsets] __device__(int s) {
    unsigned sum = 0;
    for (int i = offsets[s]; i < offsets[s + 1]; ++i) {
      sum += in[i];
    }
    out[s] = sum;
  };
  repeat("sums", [&] {
    if (fixed) {
#if CUB_VERSION >= 200400
      return check(cub::DeviceFor::Bulk(segments.count, sum_one));
#else
      static_cast<void>(sum_one);
#endif
    }
    // site: sums
    check(cub::DeviceSegmentedReduce::Sum(job.scratch.get(), job.bytes, job.in.get(), job.out.get(),
                                          segments.count, offsets, offsets + 1));
  });
}

struct PoolAllocator {
  using value_type = char;

  static char* allocate(std::size_t bytes) {
    cudaMemPool_t pool = nullptr;
    std::uint64_t keep_all = UINT64_MAX;
    char* memory = nullptr;
    check(cudaDeviceGetMemPool(&pool, 0));
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_all));
    check(cudaMallocAsync(&memory, bytes, nullptr));
    return memory;
  }
  static void deallocate(char* memory, std::size_t /*bytes*/) {
    check(cudaFreeAsync(memory, nullptr));
  }
};

void thrust_sort(bool fixed) {
  Job<unsigned> job(1 << 22, 32);
  const Job<unsigned> values(job.n, 32);
  const thrust::device_ptr<unsigned> keys(job.in.get());
  repeat("thrust", [&] {
    fill(job.in, job.n, 32);
    if (fixed) {
      thrust::sort_by_key(thrust::cuda::par(PoolAllocator()), keys, keys + job.n,
                          thrust::device_pointer_cast(values.in.get()));
    } else {
      // site: thrust
      thrust::sort_by_key(keys, keys + job.n, thrust::device_pointer_cast(values.in.get()));
    }
    // Or the last call would be a jump, which leaves no frame.
    check(cudaGetLastError());
  });
}

void planted(bool fixed) {
  wide_range(fixed);
  fixed ? wide_key<unsigned>() : wide_key<std::uint64_t>();
  merge_for_radix(fixed);
  tiny_segments(fixed);
  tiny_sums(fixed);
  thrust_sort(fixed);
}

[[gnu::noinline]] void sort_keys(Job<unsigned>& job, int n, cudaStream_t stream = nullptr) {
  void* scratch = job.scratch.get();
  // site: wrapper
  check(Radix::SortKeys(scratch, job.bytes, job.in.get(), job.out.get(), n, 0, 32, stream));
}

/// One key of one small call is wide.
void once_wide() {
  Job<unsigned> job(1 << 22, 10);
  for (int i = 0; i < calls; ++i) {
    const unsigned key = i == calls - 3 ? 1U << 31 : 0;
    check(cudaMemcpy(job.in.get() + 77, &key, sizeof(key), cudaMemcpyDefault));
    sort_keys(job, key == 0 ? job.n : 100);
  }
}

void two_users() {
  Job<unsigned> narrow(1 << 22, 7);
  Job<unsigned> wide(1 << 22, 32);
  repeat("both", [&] {
    // site: narrow user
    sort_keys(narrow, narrow.n);
    // site: wide user
    sort_keys(wide, wide.n);
    check(cudaGetLastError());
  });
}

__global__ void spin(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

/// The host is half a second ahead of the GPU.
void backlog() {
  Job<unsigned> job(1 << 18, 32);
  const Segments segments(job.n, 8);
  const int* offsets = segments.offsets.get();
  spin<<<1, 1>>>(1'000'000'000);
  check(cub::DeviceSegmentedRadixSort::SortKeys(job.scratch.get(), job.bytes, job.in.get(),
                                                job.out.get(), job.n, segments.count, offsets,
                                                offsets + 1));
  check(cudaDeviceSynchronize());
}

void other_order() {
  Job<unsigned> job(1 << 22, 32);
  repeat("order", [&] {
    check(cub::DeviceMergeSort::SortKeys(job.scratch.get(), job.bytes, job.in.get(), job.n,
                                         ByLowByte()));
  });
}

void graph() {
  Job<unsigned> job(1 << 20, 8);
  cudaGraph_t captured = nullptr;
  cudaGraphExec_t executable = nullptr;
  check(cudaDeviceSynchronize());
  check(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
  sort_keys(job, job.n, cudaStreamPerThread);
  check(cudaStreamEndCapture(cudaStreamPerThread, &captured));
  std::size_t nodes = 0;
  check(cudaGraphGetNodes(captured, nullptr, &nodes));
  std::printf("%zu nodes\n", nodes);
  check(cudaGraphInstantiate(&executable, captured));
  check(cudaGraphDestroy(captured));
  for (int i = 0; i < calls; ++i) {
    check(cudaGraphLaunch(executable, cudaStreamPerThread));
  }
  check(cudaDeviceSynchronize());
  check(cudaGraphExecDestroy(executable));
}

void threads() {
  std::vector<std::thread> all(4);
  for (std::thread& thread : all) {
    thread = std::thread([] {
      Job<unsigned> job(1 << 20, 8);
      for (int i = 0; i < calls; ++i) {
        sort_keys(job, job.n, cudaStreamPerThread);
      }
    });
  }
  for (std::thread& thread : all) {
    thread.join();
  }
  check(cudaDeviceReset());
}

void aliased() {
  Job<unsigned> job(1 << 20, 32);
  // site: aliased
  check(Radix::SortKeys(job.scratch.get(), job.bytes, job.in.get(), job.in.get(), job.n));
  cub::DoubleBuffer<unsigned> both(job.in.get(), job.out.get());
  check(Radix::SortKeys(job.scratch.get(), job.bytes, both, job.n));
}

void with_thrust() {
  // site: vector
  thrust::device_vector<unsigned> keys(1 << 20, 1);
  unsigned sum = 0;
  for (int i = 0; i < calls; ++i) {
    // site: reduce
    sum += thrust::reduce(keys.begin(), keys.end());
    // site: small sort
    thrust::sort(keys.begin(), keys.begin() + 1000);
    // site: scan
    thrust::inclusive_scan(keys.begin(), keys.end(), keys.begin());
  }
  std::printf("%u\n", sum);
}

void sums_with_scratch_from_the_pool() {
  Job<unsigned> job(1 << 20, 32);
  repeat("sum", [&] {
    void* scratch = nullptr;
    check(cudaMallocAsync(&scratch, job.bytes, nullptr));
    // site: pooled sum
    check(cub::DeviceReduce::Sum(scratch, job.bytes, job.in.get(), job.out.get(), job.n));
    check(cudaFreeAsync(scratch, nullptr));
  });
}

void sorts(int n) {
  Job<unsigned> job(n, 32);
  repeat("sort", [&] { sort_keys(job, n); });
}

void sums(int n) {
  Job<unsigned> job(n, 32);
  repeat("sum", [&] {
    check(cub::DeviceReduce::Sum(job.scratch.get(), job.bytes, job.in.get(), job.out.get(), n));
  });
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("kilobytes %ld\n", usage.ru_maxrss);
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, std::function<void()>> programs{
      {"planted", [] { planted(false); }},
      {"fixed", [] { planted(true); }},
      {"once_wide", once_wide},
      {"two_users", two_users},
      {"backlog", backlog},
      {"other_order", other_order},
      {"graph", graph},
      {"threads", threads},
      {"aliased", aliased},
      {"thrust", with_thrust},
      {"pool", sums_with_scratch_from_the_pool},
      {"killed", [] { sorts(1 << 20), std::raise(SIGKILL); }},
      {"no_cub", [] { const Job<unsigned> job(1000, 8); }},
      {"sorts_22", [] { sorts(1 << 22); }},
      {"sorts_24", [] { sorts(1 << 24); }},
      {"sums_16", [] { sums(1 << 16); }},
      {"sums_27", [] { sums(1 << 27); }},
  };
  calls = argc > 2 ? std::stoi(argv[2]) : calls;
  programs.at(argc > 1 ? argv[1] : "")();
}
