#include "tuner/subject.hpp"

#include <algorithm>
#include <numeric>

#include "bench/compile/compiled_variant.hpp"
#include "bench/run/supervisor.hpp"
#include "cases/segmented.hpp"

namespace cubscope {
namespace {

std::vector<std::uint64_t> lengths_of(const Configuration& configuration, std::uint64_t seed) {
  if (configuration.keys && !configuration.keys->segment_lengths.empty()) {
    return configuration.keys->segment_lengths;
  }
  // So many items show the lengths well enough.
  constexpr std::size_t sample = std::size_t{1} << 22;
  Params params = configuration.params;
  std::ranges::find(params.values, "n", &Parameter::axis)->value =
      concat(std::min(params.count("n"), sample));
  Workspace workspace(Executor::host(), seed);
  const Segments segments = segments_of(params, workspace);
  std::vector<std::uint64_t> lengths(segments.count);
  for (std::size_t s = 0; s < lengths.size(); ++s) {
    lengths[s] = segments.items_before[s + 1] - segments.items_before[s];
  }
  return lengths;
}

}  // namespace

Shape shape_of(const Configuration& configuration, std::uint64_t seed) {
  const Params& params = configuration.params;
  std::size_t bytes = params.find("type") ? byte_width(params.type()) : 1;
  if (const std::string_view values = params.find("values").value_or("none"); values != "none") {
    bytes = std::max(bytes, values == "u32" ? sizeof(std::uint32_t) : params.count("values"));
  }
  Shape shape{static_cast<std::int64_t>(bytes)};
  if (!params.find("segments")) {
    return shape;
  }
  std::vector<std::uint64_t> lengths = lengths_of(configuration, seed);
  std::erase(lengths, 0U);
  std::ranges::sort(lengths);
  const std::uint64_t items = std::reduce(lengths.begin(), lengths.end());
  std::uint64_t before = 0;
  for (const std::uint64_t length : lengths) {
    shape.longest = static_cast<std::int64_t>(length);
    shape.shortest = before == 0 ? shape.longest : shape.shortest;
    shape.median = 2 * before <= items ? shape.longest : shape.median;
    shape.long_tail = 100 * before <= 99 * items ? shape.longest : shape.long_tail;
    before += length;
  }
  return shape;
}

Configuration Subject::with(const std::optional<Policy>& policy) const {
  Configuration compiled = compiled_as(configuration, code.variant(policy), compiler);
  compiled.name += policy ? "/tuned" : "";
  return compiled;
}

Configuration Subject::with(const std::optional<Policy>& policy,
                            const std::vector<Parameter>& changes) const {
  Params params = configuration.params;
  for (Parameter& parameter : params.values) {
    if (parameter == given_keys_parameter()) {
      parameter.value = name_of(Distribution::uniform);
    } else if (parameter == given_segments_parameter()) {
      parameter.value = concat(shape.shortest, "..", std::max<std::int64_t>(shape.longest, 1));
    }
    if (const auto change = std::ranges::find(changes, parameter.axis, &Parameter::axis);
        change != changes.end()) {
      parameter = *change;
    }
  }
  return compiled_as(configure(*configuration.family, *configuration.variant, params, nullptr),
                     code.variant(policy), compiler);
}

std::vector<Entry> Subject::measure(const Plan& plan, const StoppingRule& stopping,
                                    const std::function<bool(const Results&)>& goes_on) const {
  RunOptions briefly = options;
  briefly.stopping = stopping;
  SupervisedRun run = supervise_while(plan, briefly, context, goes_on);
  if (run.signal) {
    throw Interrupted{*run.signal};
  }
  return std::move(run.results.entries);
}

}  // namespace cubscope
