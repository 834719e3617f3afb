#include <cub/device/device_scan.cuh>
#include <numeric>

#include "checker/catalogue/entry.hpp"
#include "gpu/cuda_handles.hpp"

namespace cubscope::misuse::omitted_stream {
namespace {

constexpr int n = 256;

__global__ void produce_slowly(int* items) {
  for (int millisecond = 0; millisecond < 50; ++millisecond) {
    __nanosleep(1'000'000);
  }
  items[threadIdx.x] = 1;
}

void scan(Fixture& fixture, bool passes_stream) {
  const Stream producer = make_stream(cudaStreamNonBlocking);
  auto* items = fixture.upload("items", std::vector<int>(n, 0));
  auto* sums = fixture.allocate<int>("sums", n);
  void* scratch = nullptr;
  std::size_t bytes = 0;
  // The first launch of a kernel waits for the whole device, which would hide the mistake.
  fixture.run([&](void* storage, std::size_t& size) {
    scratch = storage;
    bytes = size;
    return cub::DeviceScan::InclusiveSum(storage, size, items, sums, n);
  });

  produce_slowly<<<1, n, 0, producer.get()>>>(items);
  check_launch("launching the producer");
  check_cuda(passes_stream
                 ? cub::DeviceScan::InclusiveSum(scratch, bytes, items, sums, n, producer.get())
                 : cub::DeviceScan::InclusiveSum(scratch, bytes, items, sums, n),
             "scanning");
  Fixture::wait();
  std::vector<int> right(n);
  std::iota(right.begin(), right.end(), 1);
  fixture.expect(sums, right);
}

const Entry entry({
    .name = "omitted-stream",
    .rule = Rule::stream,
    .symptom = "A scan sees its input as it was before the kernel that writes it.",
    .cause = "The stream is the last argument, and has a default. The default stream does not wait "
             "for a non-blocking one.",
    .fix = "Pass the producer's stream.",
    .level = Level::args,
    .wrong = [](Fixture& fixture) { scan(fixture, false); },
    .fixed = [](Fixture& fixture) { scan(fixture, true); },
});

}  // namespace
}  // namespace cubscope::misuse::omitted_stream
