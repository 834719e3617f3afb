#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>

#include "checker/catalogue/entry.hpp"

namespace cubscope::misuse::tiny_segments {
namespace {

void add_up(Fixture& fixture, bool by_key) {
  const int segments = 2'000'000;
  std::vector<int> lengths;
  std::vector<int> host_offsets{0};
  std::vector<int> host_keys;
  for (int segment = 0; segment < segments; ++segment) {
    lengths.push_back(1 + static_cast<int>(mix(segment) % 10));
    host_keys.insert(host_keys.end(), lengths.back(), segment);
    host_offsets.push_back(host_offsets.back() + lengths.back());
  }
  const int n = host_offsets.back();
  auto* ones = fixture.upload("ones", std::vector<int>(n, 1));
  auto* offsets = fixture.upload("offsets", host_offsets);
  auto* keys = fixture.upload("keys", host_keys);
  auto* unique = fixture.allocate<int>("unique", segments);
  auto* sums = fixture.allocate<int>("sums", segments);
  auto* runs = fixture.allocate<int>("runs", 1);
  fixture.run_and_time([&](void* scratch, std::size_t& bytes, cudaStream_t stream) {
    return by_key ? cub::DeviceReduce::ReduceByKey(scratch, bytes, keys, unique, ones, sums, runs,
                                                   cuda::std::plus{}, n, stream)
                  : cub::DeviceSegmentedReduce::Sum(scratch, bytes, ones, sums, segments, offsets,
                                                    offsets + 1, stream);
  });
  fixture.expect(sums, lengths);
}

const Entry entry({
    .name = "tiny-segments",
    .rule = Rule::slow_shape,
    .symptom = "A segmented reduction is slow on millions of short segments.",
    .cause = "Each segment takes a whole block, of which at most ten threads have an item.",
    .fix = "Call DeviceReduce::ReduceByKey with each item's segment as its key.",
    .wrong = [](Fixture& fixture) { add_up(fixture, false); },
    .fixed = [](Fixture& fixture) { add_up(fixture, true); },
});

}  // namespace
}  // namespace cubscope::misuse::tiny_segments
