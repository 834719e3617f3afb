#include "validators/histogram.hpp"

#include <cuda/atomic>

#include "gpu/prefix.cuh"
#include "validators/defects.hpp"

// Counts the samples again with atomics. A sample on a floating edge may fall in several bins, so a
// counter has no single right value. Instead, the unsure samples counted up to each bin must be no
// fewer than those that cannot come later, and no more than those that can have come by then.

namespace cubscope {
namespace {

CUBSCOPE_HOST_DEVICE void increment(std::uint64_t& counter) {
  cuda::atomic_ref<std::uint64_t, cuda::thread_scope_device>(counter).fetch_add(
      1, cuda::memory_order_relaxed);
}

/// The samples that surely count in a bin, and of those that rounding places, how many have it as
/// the first and as the last that they can reach.
struct Candidates {
  std::uint64_t sure;
  std::uint64_t first;
  std::uint64_t last;
};

/// Over some bins.
struct Unsure {
  Whole counted = 0;  ///< Beyond the sure samples.
  Whole first = 0;
  Whole last = 0;

  CUBSCOPE_HOST_DEVICE void add(const Unsure& later) {
    counted += later.counted;
    first += later.first;
    last += later.last;
  }
};

struct Miscounts {
  Defects of_bins;
  /// The first bin up to which an unsure sample is lost, or counted twice.
  Witness of_prefixes;

  CUBSCOPE_HOST_DEVICE void add(const Miscounts& other) {
    of_bins.add(other.of_bins);
    of_prefixes.add(other.of_prefixes);
    of_prefixes.count = of_prefixes.count != 0 ? 1 : 0;
  }
};

void count_candidates(Executor executor, const Binning& binning, Candidates* of_bins) {
  for_each_index(executor, binning.pixels, [=] CUBSCOPE_HOST_DEVICE(std::size_t pixel) {
    const Bins bins = binning.bins_of(binning.sample(pixel));
    if (bins.first < 0 || bins.first > bins.last || bins.first >= binning.bins) {
      return;
    }
    increment(bins.first == bins.last ? of_bins[bins.first].sure : of_bins[bins.first].first);
    if (bins.first != bins.last && bins.last < binning.bins) {
      increment(of_bins[bins.last].last);
    }
  });
}

Miscounts find_miscounts(Executor executor, const Candidates* of_bins, Array histogram) {
  const auto term = [=] CUBSCOPE_HOST_DEVICE(std::size_t bin) {
    const Candidates own = of_bins[bin];
    return Unsure{Number::at(histogram, bin).whole - own.sure, own.first, own.last};
  };
  const auto judge = [=] CUBSCOPE_HOST_DEVICE(std::size_t bin, const Unsure& before,
                                              const Unsure& through) {
    const Whole extra = through.counted - before.counted;
    // The bin alone: it has its sure samples, and at most the unsure ones that reach it.
    if (extra < 0 || extra > through.first - before.last) {
      return Miscounts{Defects::on_integer(histogram, bin, of_bins[bin].sure), {}};
    }
    // All bins up to this one.
    if (through.last <= through.counted && through.counted <= through.first) {
      return Miscounts{};
    }
    const Whole nearest = through.counted < through.last ? through.last : through.first;
    return Miscounts{{}, {1, bin, Number::of_whole(of_bins[bin].sure + nearest - before.counted)}};
  };
  return fold_prefixes<Miscounts, Unsure>(executor, histogram.size, term, judge);
}

}  // namespace

Findings check_histogram(Executor executor, const Binning& binning, Array histogram) {
  const std::size_t bytes = histogram.size * sizeof(Candidates);
  const Memory candidates(executor, bytes);
  executor.fill(candidates.as(), 0, bytes);
  count_candidates(executor, binning, candidates.as<Candidates>());
  auto [defects, of_prefixes] = find_miscounts(executor, candidates.as<Candidates>(), histogram);
  if (defects.wrong.count + defects.overflowed.count == 0) {
    const bool may_wrap = Whole{binning.pixels} > Number::limit(histogram.type, true).whole;
    (may_wrap ? defects.overflowed : defects.wrong) = of_prefixes;
  }
  return explain_counts(executor, histogram, defects);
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
