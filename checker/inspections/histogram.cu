#include "checker/inspections/inspection.hpp"
#include "gpu/loops.cuh"
#include "validators/histogram.hpp"

// Histograms, a channel at a time. Levels must not fall; a bin has its lower level and not its
// upper one; samples outside all bins are dropped. The samples are counted again by
// validators/histogram.hpp. Samples and levels must be numbers, and counters integers.

namespace cubscope {
namespace {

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

/// Past as many bins as a type can count, its rounding would excuse counts that are lost.
KeyType judged_as(KeyType type, int bins) {
  return is_short_float(type) && bins > 1 << digits(type) ? KeyType::f32 : type;
}

/// The fault of CUB that such samples and levels are known to meet, if any.
const CubBug* known_bug_for(const Binning& binning) {
  if (binning.samples.type == KeyType::i8) {
    return &cub_bugs::negative_histogram_bytes;
  }
  if (is_short_float(binning.samples.type)) {
    return &cub_bugs::short_float_histogram;
  }
  const bool range_overflows =
      !binning.levels.present() && !is_float(binning.compared_as) &&
      Number::limit(binning.compared_as, true).whole < binning.upper.whole - binning.lower.whole;
  return range_overflows ? &cub_bugs::wide_histogram_range : nullptr;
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
    return inspection.skip_validation("its samples or levels are no numbers");
  }
  if (is_short_float(*compared_as) &&
      (level_type != compared_as || key_type_of(call.values_in.type) != compared_as)) {
    return inspection.skip_validation(
        "the rounding of its levels or samples to 16-bit floats is not followed");
  }
  if (pixels == 0) {
    return inspection.skip_validation("it has no items");
  }
  const Array samples =
      reads_padding ? Array{} : inspection.input(call.values_in, sample_span(call)).numbers();
  if (!samples.present()) {
    return inspection.skip_validation(call.values_in);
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
    const Binning& binning = binnings.emplace_back(
        Binning{samples, binnings.size(), channels, size_of(call.items),
                image.row_bytes / byte_width(samples.type), pixels,
                judged_as(*compared_as, channel.level_count - 1), channel.level_count - 1, levels,
                level(channel.lower, 0), level(channel.upper, levels.size - 1)});
    append(expectation.findings, check_levels(inspection.executor, levels));
    append(expectation.findings, check_upper_level(inspection.executor, binning));
    expectation.known_bug =
        expectation.known_bug != nullptr ? expectation.known_bug : known_bug_for(binning);
  }
  expectation.check_result = [&inspection, binnings] {
    Findings findings;
    for (const Binning& binning : binnings) {
      const Array histogram =
          inspection
              .result(inspection.call.image.channel[binning.first_sample].histogram, binning.bins)
              .numbers();
      if (histogram.present() && !is_float(histogram.type)) {
        append(findings, check_histogram(inspection.executor, binning, histogram));
      } else {
        inspection.skip_validation("its counters are no integers");
      }
    }
    return findings;
  };
  return expectation;
}

}  // namespace cubscope
