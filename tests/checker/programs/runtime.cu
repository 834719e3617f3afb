#include <array>
#include <chrono>
#include <cstdio>
#include <cub/device/device_reduce.cuh>
#include <memory>
#include <thread>

#include "scenario.hpp"

// Memory, scratch, streams and errors, which all primitives have in common.

namespace scenario::runtime {
namespace {

using Reduce = cub::DeviceReduce;

struct Sum {
  int* in = upload(std::vector<int>(n, 1));
  int* out = space<int>(2);
  Scratch scratch = ask();

  [[nodiscard]] Scratch ask() const { return Scratch(BOUND(Reduce::Sum, in, out, n)); }
  void on(cudaStream_t stream) { LEGAL_WITH(scratch, Reduce::Sum, in, out, n, stream); }
};

__global__ void do_nothing() {}

__global__ void hold(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

SCENARIO(call_behind_held_work) {
  Sum sum;
  cudaStream_t stream = make_stream();
  // The first call loads its kernels, which waits for the device.
  sum.on(stream);
  hold<<<1, 1, 0, stream>>>(500'000'000);
  sum.on(stream);
  if (cudaStreamQuery(stream) == cudaErrorNotReady) {
    std::puts("the stream is still busy");
  }
}

SCENARIO(kinds_of_memory) {
  int* pinned = nullptr;
  int* shared = managed<int>(n);
  int* pooled = nullptr;
  check(cudaMallocHost(&pinned, n * sizeof(int)));
  const std::unique_ptr<int, cudaError_t (*)(void*)> own_pinned(pinned, cudaFreeHost);
  check(cudaMallocAsync(&pooled, sizeof(int), nullptr));
  const std::unique_ptr<int, cudaError_t (*)(void*)> own_pooled(pooled, cudaFree);
  std::fill_n(pinned, n, 1);
  std::fill_n(shared, n, 2);
  VALIDATED(Reduce::Sum, pinned, shared, n);
  VALIDATED(Reduce::Sum, shared, pooled, n);
  require(read(pooled) == (3 * n) - 2, "the sum is wrong");
}

__device__ int global_items[100];

SCENARIO(device_variable) {
  int* items = nullptr;
  check(cudaGetSymbolAddress(reinterpret_cast<void**>(&items), global_items));
  VALIDATED(Reduce::Sum, items, space<int>(1), 100);
}

SCENARIO(freed_pointer) {
  int* out = space<int>(1);
  Scratch scratch(BOUND(Reduce::Sum, out, out, 10));
  int* freed = nullptr;
  check(cudaMalloc(&freed, std::size_t{64} << 20));
  check(cudaFree(freed));
  FINDS_WITH(scratch, "error pointer: d_in", Reduce::Sum, freed, out, 10);
}

SCENARIO(freed_pointer_beside_others) {
  int* out = space<int>(1);
  Scratch scratch(BOUND(Reduce::Sum, out, out, 10));
  int* freed = nullptr;
  check(cudaMalloc(&freed, 10 * sizeof(int)));
  check(cudaFree(freed));
  FINDS_WITH(scratch, "error pointer: d_in", Reduce::Sum, freed, out, 10);
}

SCENARIO(null_pointer) {
  FINDS("error pointer: d_out is null", Reduce::Sum, space<int>(10), static_cast<int*>(nullptr),
        10);
}

SCENARIO(scratch_mistakes) {
  const Sum sum;
  Scratch small = sum.scratch;
  small.bytes = 4;
  require(FINDS_WITH(small, "error temp-storage: temp_storage_bytes is 4", Reduce::Sum, sum.in,
                     sum.out, n) == cudaErrorInvalidValue,
          "the status changed");
  Scratch overstated = sum.scratch;
  overstated.data = allocate(4);
  FINDS_WITH(overstated, "error temp-storage: has only 4 bytes", Reduce::Sum, sum.in, sum.out, n);
  Scratch in_the_input = sum.scratch;
  in_the_input.data = sum.in;
  FINDS_WITH(in_the_input, "error overlap: d_temp_storage", Reduce::Sum, sum.in, sum.out, n);
}

SCENARIO(scratch_that_is_null) {
  Sum sum;
  sum.scratch.data = nullptr;
  FINDS_WITH(sum.scratch, "warning temp-storage: nothing ran", Reduce::Sum, sum.in, sum.out, n);
}

SCENARIO(scratch_on_ordered_streams) {
  Sum sum;
  const std::array streams{make_stream(), make_stream(), make_stream(cudaStreamDefault),
                           make_stream(cudaStreamDefault)};
  cudaEvent_t event = make_event();
  sum.on(streams[0]);
  sum.on(streams[0]);
  check(cudaEventRecord(event, streams[0]));
  check(cudaStreamWaitEvent(streams[1], event));
  sum.on(streams[1]);
  check(cudaStreamSynchronize(streams[1]));
  sum.on(streams[0]);
  check(cudaEventRecord(event, streams[0]));
  check(cudaEventSynchronize(event));
  sum.on(streams[1]);
  check(cudaDeviceSynchronize());

  // The default stream waits for blocking streams, and they for it.
  sum.on(streams[2]);
  sum.on(nullptr);
  sum.on(streams[3]);
  do_nothing<<<1, 1>>>();
  sum.on(streams[2]);
  require(read(sum.out) == n, "the sum is wrong");
  sum.on(streams[0]);
}

SCENARIO(scratch_on_unordered_streams) {
  Sum sum;
  cudaStream_t first = make_stream();
  cudaStream_t second = make_stream();
  cudaEvent_t too_early = make_event();
  check(cudaEventRecord(too_early, first));
  sum.on(first);
  check(cudaStreamWaitEvent(second, too_early));
  FINDS_WITH(sum.scratch, "warning temp-storage: nothing orders the two", Reduce::Sum, sum.in,
             sum.out + 1, n, second);
}

__global__ void produce(int* items) { items[threadIdx.x] = 1; }
__global__ void consume(const int* items, int* copies) { copies[threadIdx.x] = items[threadIdx.x]; }

SCENARIO(streams_that_nothing_orders) {
  Sum sum;
  int* copies = space<int>(1);
  cudaStream_t stream = make_stream();
  produce<<<1, 32, 0, stream>>>(sum.in);
  // The producer has long finished, which makes the program no more right.
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  FINDS_WITH(sum.scratch, "warning stream: written by the kernel", Reduce::Sum, sum.in, sum.out, n);
  check(cudaDeviceSynchronize());
  check(cudaMemsetAsync(sum.in, 0, 4, stream));
  FINDS_WITH(sum.scratch, "warning stream: written by a copy or a memset", Reduce::Sum, sum.in,
             sum.out, n);
  check(cudaDeviceSynchronize());
  FINDS_WITH(sum.scratch, "warning stream: d_out, on stream", Reduce::Sum, sum.in, sum.out, n,
             stream);
  consume<<<1, 1>>>(sum.out, copies);
  check(cudaDeviceSynchronize());
  FINDS_WITH(sum.scratch, "warning stream: read by a copy", Reduce::Sum, sum.in, sum.out, n,
             stream);
  read(sum.out);
  check(cudaDeviceSynchronize());
}

SCENARIO(streams_in_legal_orders) {
  Sum sum;
  int* copies = space<int>(32);
  cudaStream_t stream = make_stream();
  cudaEvent_t produced = make_event();
  produce<<<1, 32, 0, stream>>>(sum.in);
  check(cudaEventRecord(produced, stream));
  check(cudaStreamWaitEvent(nullptr, produced));
  sum.on(nullptr);
  consume<<<1, 32, 0, stream>>>(sum.in, copies);
  check(cudaDeviceSynchronize());
  produce<<<1, 32, 0, make_stream(cudaStreamDefault)>>>(sum.in);
  sum.on(nullptr);
  require(read(sum.out) == n, "the sum is wrong");
}

/// Gives up after some seconds, and says so.
__global__ void wait_for_host(volatile int* flag) {
  const long long start = clock64();
  while (flag[0] == 0 && flag[1] == 0) {
    flag[1] = clock64() - start > 10'000'000'000 ? 1 : 0;
  }
}

SCENARIO(stream_held_as_by_a_benchmark) {
  Sum sum;
  int* flag = nullptr;
  check(cudaMallocHost(&flag, 2 * sizeof(int)));
  const std::unique_ptr<int, cudaError_t (*)(void*)> own_flag(flag, cudaFreeHost);
  cudaStream_t stream = make_stream();
  expect_validated();
  sum.on(stream);
  for (int sample = 0; sample < 200; ++sample) {
    flag[0] = flag[1] = 0;
    wait_for_host<<<1, 1, 0, stream>>>(flag);
    FINDS_WITH(sum.scratch, "note surprise: may be waiting for the program", Reduce::Sum, sum.in,
               sum.out, n, stream);
    *static_cast<volatile int*>(flag) = 1;
    check(cudaStreamSynchronize(stream));
    require(flag[1] == 0, "the checker stalled the program");
  }
}

SCENARIO(graph_capture) {
  Sum sum;
  Sum beside;
  cudaStream_t other = make_stream();
  run_as_graph([&](cudaStream_t stream) {
    void* scratch = nullptr;
    check(cudaMallocAsync(&scratch, sum.scratch.bytes, stream));
    check(Reduce::Sum(scratch, sum.scratch.bytes, sum.in, sum.out + 1, n, stream));
    check(cudaFreeAsync(scratch, stream));
    sum.on(stream);
    expect_validated();
    beside.on(other);
  });
  require(read(sum.out) == n && read(sum.out + 1) == n, "the graph's sums are wrong");
}

SCENARIO(pending_error_reaches_the_program) {
  Sum sum;
  sum.on(nullptr);
#if CUB_VERSION >= 300000  // CUB 2.3 clears it and goes on.
  do_nothing<<<1, 2048>>>();
  const cudaError_t pending = cudaPeekAtLastError();
  const cudaError_t status =
      FINDS_WITH(sum.scratch, "warning surprise: an earlier CUDA call had left", Reduce::Sum,
                 sum.in, sum.out, n);
  require(pending != cudaSuccess && status != cudaSuccess, "the error was swallowed");
#endif
}

SCENARIO(calls_from_several_threads) {
  std::array<std::thread, 4> threads;
  for (std::thread& thread : threads) {
    thread = std::thread([] {
      Sum sum;
      for (int call = 0; call < 50; ++call) {
        expect_validated();
        sum.on(cudaStreamPerThread);
      }
      check(cudaStreamSynchronize(cudaStreamPerThread));
    });
  }
  for (std::thread& thread : threads) {
    thread.join();
  }
}

SCENARIO(calls_after_a_reset) {
  for (int context = 0; context < 2; ++context) {
    expect_validated();
    Sum().on(nullptr);
    reset_device();
  }
}

}  // namespace
}  // namespace scenario::runtime
