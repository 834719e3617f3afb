#include <thrust/iterator/transform_iterator.h>
#include <cub/device/device_histogram.cuh>

#include "checker/catalogue/entry.hpp"
#include "core/cub_bugs.hpp"

namespace cubscope::misuse::histogram_bugs {
namespace {

/// Four samples, one in the middle of each of four bins from -`limit` to `limit`.
template <class Sample, class Level, class View>
void count(Fixture& fixture, Level limit, View view) {
  auto* samples =
      fixture.upload<Sample>("samples", 4, [&](int i) { return ((2 * i) - 3) * limit / 4; });
  auto* histogram = fixture.allocate<int>("histogram", 4);
  fixture.run([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, view(samples), histogram, 5,
                                               static_cast<Level>(-limit), limit, 4);
  });
  fixture.expect(histogram, {1, 1, 1, 1});
}

struct ToInt {
  __host__ __device__ int operator()(std::int8_t sample) const { return sample; }
};

auto widened(const std::int8_t* samples) {
  return thrust::make_transform_iterator(samples, ToInt{});
}

const Entry wide_range({
    .name = "histogram-wide-range",
    .rule = Rule::cub_bug,
    .symptom = "A legal histogram of 16-bit samples has them all in the wrong bins.",
    .cause = concat("In CUB ", cub_bugs::wide_histogram_range.describe(), '.'),
    .fix = "Pass the levels as int.",
    .wrong =
        [](Fixture& fixture) {
          count<std::int16_t>(fixture, std::int16_t{20'000}, std::identity{});
        },
    .fixed = [](Fixture& fixture) { count<std::int16_t>(fixture, 20'000, std::identity{}); },
});

const Entry negative_bytes({
    .name = "histogram-negative-bytes",
    .rule = Rule::cub_bug,
    .symptom = "A legal histogram of signed bytes leaves out the negative ones.",
    .cause = concat("In CUB ", cub_bugs::negative_histogram_bytes.describe(), '.'),
    .fix = "Widen the samples to int with a transform iterator.",
    .wrong = [](Fixture& fixture) { count<std::int8_t>(fixture, 100, std::identity{}); },
    .fixed = [](Fixture& fixture) { count<std::int8_t>(fixture, 100, widened); },
});

}  // namespace
}  // namespace cubscope::misuse::histogram_bugs
