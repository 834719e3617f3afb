#include <cub/device/device_segmented_radix_sort.cuh>

#include "checker/catalogue/entry.hpp"
#include "gpu/cuda_handles.hpp"
#include "validators/permutation.hpp"

namespace cubscope::misuse::shared_scratch {
namespace {

// This sort keeps only keys in its scratch. DeviceRadixSort keeps flags there that its blocks wait
// for, so the same mistake could hang the GPU.
constexpr int segments = 16;
constexpr int length = 1 << 15;
constexpr int n = segments * length;

struct Job {
  Job(Fixture& fixture, std::uint64_t seed)
      : keys(fixture.upload<std::uint32_t>("keys", n, [=](std::size_t i) { return mix(seed, i); })),
        sorted(fixture.allocate<std::uint32_t>("sorted", n)),
        offsets(fixture.upload<int>("offsets", segments + 1,
                                    [](std::size_t i) { return i * length; })) {}

  cudaError_t sort(void* scratch, std::size_t& bytes) const {
    return cub::DeviceSegmentedRadixSort::SortKeys(scratch, bytes, keys, sorted, n, segments,
                                                   offsets, offsets + 1, 0, 32, stream.get());
  }

  std::uint32_t* keys;
  std::uint32_t* sorted;
  int* offsets;
  Stream stream = make_stream(cudaStreamNonBlocking);
};

__global__ void hold_stream() {
  for (int millisecond = 0; millisecond < 50; ++millisecond) {
    __nanosleep(1'000'000);
  }
}

/// Otherwise the first sort may end before the host has queued the second.
void start_together(cudaStream_t first, cudaStream_t second) {
  const Event start = make_event();
  hold_stream<<<1, 1, 0, first>>>();
  check_launch("holding the stream");
  check_cuda(cudaEventRecord(start.get(), first), "recording the start");
  check_cuda(cudaStreamWaitEvent(second, start.get()), "waiting for the start");
}

void sort_both(Fixture& fixture, bool shares) {
  const Job first(fixture, 1);
  const Job second(fixture, 2);
  std::size_t bytes = 0;
  check_cuda(first.sort(nullptr, bytes), "asking for the size");
  void* scratch = fixture.allocate<std::uint8_t>("temp_storage", bytes);
  void* other_scratch =
      shares ? scratch : fixture.allocate<std::uint8_t>("other_temp_storage", bytes);
  // The first launch of a kernel waits for the whole device, which would hide the mistake.
  check_cuda(first.sort(scratch, bytes), "warming up");
  Fixture::wait();

  start_together(first.stream.get(), second.stream.get());
  check_cuda(first.sort(scratch, bytes), "sorting");
  check_cuda(second.sort(other_scratch, bytes), "sorting");
  Fixture::wait();
  fixture.observe(check_permutation(Fixture::executor(), {fixture.array(first.keys), {}, length},
                                    {fixture.array(first.sorted), {}, length}));
}

const Entry entry({
    .name = "shared-scratch",
    .rule = Rule::temp_storage,
    .symptom = "Two sorts are right one after the other, and mix up their keys on two streams.",
    .cause = "Both use one scratch buffer, and nothing orders their streams.",
    .fix = "Give each stream scratch of its own, or make the second wait for an event after the "
           "first.",
    .level = Level::args,
    .wrong = [](Fixture& fixture) { sort_both(fixture, true); },
    .fixed = [](Fixture& fixture) { sort_both(fixture, false); },
});

}  // namespace
}  // namespace cubscope::misuse::shared_scratch
