#include "validators/histogram.hpp"

#include <cuda/atomic>

#include "gpu/loops.cuh"
#include "validators/defects.hpp"

namespace cubscope {
namespace {

CUBSCOPE_HOST_DEVICE void increment(std::uint64_t& counter) {
  cuda::atomic_ref<std::uint64_t, cuda::thread_scope_device>(counter).fetch_add(
      1, cuda::memory_order_relaxed);
}

}  // namespace

Findings check_histogram(Executor executor, const Binning& binning, Array histogram) {
  const std::size_t bytes = 2 * histogram.size * sizeof(std::uint64_t);
  const Memory counters(executor, bytes);
  auto* sure = counters.as<std::uint64_t>();
  auto* doubtful = sure + histogram.size;
  executor.fill(sure, 0, bytes);
  for_each_index(executor, binning.pixels, [=] CUBSCOPE_HOST_DEVICE(std::size_t pixel) {
    const Bins bins = binning.bins_of(binning.sample(pixel));
    for (std::int64_t bin = bins.first; bin <= bins.last && bin < binning.bins; ++bin) {
      increment((bins.first == bins.last ? sure : doubtful)[bin]);
    }
  });
  const auto judge = [=] CUBSCOPE_HOST_DEVICE(std::size_t bin) {
    const Whole extra = Number::at(histogram, bin).whole - sure[bin];
    return extra >= 0 && extra <= Whole{doubtful[bin]}
               ? Defects{}
               : Defects::on_integer(histogram, bin, sure[bin]);
  };
  return explain_counts(executor, histogram, fold<Defects>(executor, histogram.size, judge));
}

Findings check_histogram(Executor executor, Array samples, Array levels, Array histogram) {
  const auto level = [&](std::size_t i) {
    return Number::of(levels.type, fetch_raw(executor, levels, i));
  };
  const Binning binning{.samples = samples,
                        .first_sample = 0,
                        .channels = 1,
                        .row_pixels = samples.size,
                        .row_stride = samples.size,
                        .pixels = samples.size,
                        .compared_as = samples.type,
                        .bins = static_cast<std::int64_t>(histogram.size),
                        .levels = levels,
                        .lower = level(0),
                        .upper = level(histogram.size)};
  return check_histogram(executor, binning, histogram);
}

}  // namespace cubscope
