#include <cmath>
#include <cuda/atomic>

#include "validators/inspections/defects.hpp"
#include "validators/inspections/inspection.hpp"
#include "validators/loops.cuh"

namespace cubscope {
namespace {

/// The bins that a sample may count in: more than one only where rounding decides.
struct Bins {
  std::int64_t first = 0;
  std::int64_t last = -1;
};

/// One channel of a histogram.
struct Binning {
  Array samples;
  std::size_t first_sample;
  std::size_t channels;
  std::size_t row_pixels;
  std::size_t row_stride;  ///< In samples.
  std::size_t pixels;
  KeyType compared_as;
  std::int64_t bins;
  Array levels;  ///< Absent for even bins.
  Number lower;
  Number upper;

  [[nodiscard]] CUBSCOPE_HOST_DEVICE std::size_t index_of(std::size_t pixel) const {
    return (pixel / row_pixels * row_stride) + (pixel % row_pixels * channels) + first_sample;
  }

  [[nodiscard]] CUBSCOPE_HOST_DEVICE Number sample(std::size_t pixel) const {
    return Number::at(samples, index_of(pixel)).as(compared_as);
  }

  [[nodiscard]] CUBSCOPE_HOST_DEVICE Bins bins_of(Number value) const {
    if (value < lower || !(value < upper)) {
      return {};
    }
    if (levels.present()) {
      std::int64_t low = 0;
      for (std::int64_t high = bins; high - low > 1;) {
        const std::int64_t middle = (low + high) / 2;
        (value < Number::at(levels, middle) ? high : low) = middle;
      }
      return {low, low};
    }
    if (!value.floating) {
      const auto bin = static_cast<std::int64_t>((value.whole - lower.whole) * bins /
                                                 (upper.whole - lower.whole));
      return {bin, bin};
    }
    const double position =
        (value.real - lower.real) / (upper.real - lower.real) * static_cast<double>(bins);
    const double slack = std::ldexp(position, 4 - digits(compared_as));
    return {static_cast<std::int64_t>(position - slack),
            static_cast<std::int64_t>(position + slack)};
  }
};

CUBSCOPE_HOST_DEVICE void increment(std::uint64_t& counter) {
  cuda::atomic_ref<std::uint64_t, cuda::thread_scope_device>(counter).fetch_add(
      1, cuda::memory_order_relaxed);
}

Findings check_counters(Inspection& inspection, const Binning& binning, Array histogram) {
  const Executor executor = inspection.executor;
  const Array counters = inspection.allocate("", KeyType::u64, 2 * histogram.size);
  auto* sure = counters.as<std::uint64_t>();
  auto* doubtful = sure + histogram.size;
  executor.fill(counters.data, 0, counters.bytes());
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

Findings check_levels(Executor executor, Array levels) {
  const Hits falling = find_all(executor, levels.size, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return i != 0 && Number::at(levels, i) < Number::at(levels, i - 1);
  });
  if (!falling.any()) {
    return {};
  }
  return {make_finding(
      Rule::order,
      concat(describe_element(executor, levels, falling.first), " follows ",
             fetch_text(executor, levels, falling.first - 1), '.'),
      "pass num_levels levels in increasing order; that is one more than there are bins.")};
}

Findings check_upper_level(Executor executor, const Binning& binning) {
  const auto dropped =
      fold<Hits>(executor, binning.pixels, [=] CUBSCOPE_HOST_DEVICE(std::size_t pixel) {
        return Hits::at(binning.index_of(pixel), binning.sample(pixel) == binning.upper);
      });
  if (!dropped.any()) {
    return {};
  }
  return {make_note(
      Rule::surprise,
      concat(describe_element(executor, binning.samples, dropped.first),
             " is the upper level, which no bin includes (", dropped.count, " such samples)."),
      "raise the upper level, if these are to count.")};
}

const char* workaround_for(const Binning& binning) {
  if (binning.samples.type == KeyType::i8) {
    return "CUB drops negative 8-bit samples (NVIDIA/cccl 10975 to 10977); widen them to int with "
           "a transform iterator.";
  }
  const bool range_overflows =
      !binning.levels.present() && !is_float(binning.compared_as) &&
      Number::limit(binning.compared_as, true).whole < binning.upper.whole - binning.lower.whole;
  return range_overflows ? "CUB overflows in upper_level - lower_level (NVIDIA/cccl 10975 to "
                           "10977); pass both in a wider type."
                         : nullptr;
}

}  // namespace

Expectation inspect_histogram(Inspection& inspection) {
  const Call& call = inspection.call;
  const checked::Image& image = call.image;
  const std::optional<KeyType> compared_as = key_type_of(call.accumulator);
  const std::optional<KeyType> level_type = key_type_of(image.level_type);
  const std::size_t pixels = size_of(call.items) * size_of(image.rows);
  const auto channels = static_cast<std::size_t>(image.channels);
  // An iterator may be valid only within the rows.
  const bool reads_padding = !has_address(call.values_in) && sample_span(call) != pixels * channels;
  if (!compared_as || !level_type) {
    return inspection.overlook("its samples or levels are no numbers");
  }
  if (is_float(*compared_as) && bit_width(*compared_as) == 16) {
    return inspection.overlook("the rounding of 16-bit floats into bins is not followed");
  }
  if (pixels == 0) {
    return inspection.overlook("it has no items");
  }
  const Array samples =
      reads_padding ? Array{} : inspection.input(call.values_in, sample_span(call)).numbers();
  if (!samples.present()) {
    return inspection.overlook(call.values_in);
  }

  Expectation expectation;
  std::vector<Binning> binnings;
  for (int i = 0; i < image.active_channels; ++i) {
    const checked::Channel& channel = image.channel[i];
    const Array levels = inspection.input(channel.levels, channel.level_count).numbers();
    const auto level = [&](const void* even, std::size_t index) {
      return (levels.present()
                  ? Number::of(levels.type, fetch_raw(inspection.executor, levels, index))
                  : Number::at(*level_type, even))
          .as(*compared_as);
    };
    const Binning& binning = binnings.emplace_back(Binning{
        samples, binnings.size(), channels, size_of(call.items),
        image.row_bytes / byte_width(samples.type), pixels, *compared_as, channel.level_count - 1,
        levels, level(channel.lower, 0), level(channel.upper, levels.size - 1)});
    append(expectation.findings, check_levels(inspection.executor, levels));
    append(expectation.findings, check_upper_level(inspection.executor, binning));
    expectation.workaround =
        expectation.workaround != nullptr ? expectation.workaround : workaround_for(binning);
  }
  expectation.check_result = [&inspection, binnings] {
    Findings findings;
    for (const Binning& binning : binnings) {
      const Array histogram =
          inspection
              .result(inspection.call.image.channel[binning.first_sample].histogram, binning.bins)
              .numbers();
      if (histogram.present() && !is_float(histogram.type)) {
        append(findings, check_counters(inspection, binning, histogram));
      } else {
        inspection.overlook("its counters are no integers");
      }
    }
    return findings;
  };
  return expectation;
}

}  // namespace cubscope
