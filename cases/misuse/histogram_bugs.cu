#include <thrust/iterator/transform_iterator.h>
#include <cub/device/device_histogram.cuh>

#include "cases/misuse/entry.hpp"

namespace cubscope::misuse::histogram_bugs {
namespace {

/// Four samples, one in the middle of each of four bins from -`limit` to `limit`.
template <class Sample, class Level, class View>
void count(Lab& lab, Level limit, View view) {
  auto* samples =
      lab.upload<Sample>("samples", 4, [&](int i) { return ((2 * i) - 3) * limit / 4; });
  auto* histogram = lab.allocate<int>("histogram", 4);
  lab.run([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, view(samples), histogram, 5,
                                               static_cast<Level>(-limit), limit, 4);
  });
  lab.expect(histogram, {1, 1, 1, 1});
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
    .cause = "CUB 3.0.1 keeps upper_level - lower_level in the levels' type, where more than 32767 "
             "overflows (NVIDIA/cccl 10975 to 10977).",
    .fix = "Pass the levels as int.",
    .wrong = [](Lab& lab) { count<std::int16_t>(lab, std::int16_t{20'000}, std::identity{}); },
    .fixed = [](Lab& lab) { count<std::int16_t>(lab, 20'000, std::identity{}); },
});

const Entry negative_bytes({
    .name = "histogram-negative-bytes",
    .rule = Rule::cub_bug,
    .symptom = "A legal histogram of signed bytes leaves out the negative ones.",
    .cause = "CUB 3.0.1 first counts each byte in a bin of its own value, and drops negative bins "
             "(NVIDIA/cccl 10975 to 10977).",
    .fix = "Widen the samples to int with a transform iterator.",
    .wrong = [](Lab& lab) { count<std::int8_t>(lab, 100, std::identity{}); },
    .fixed = [](Lab& lab) { count<std::int8_t>(lab, 100, widened); },
});

}  // namespace
}  // namespace cubscope::misuse::histogram_bugs
