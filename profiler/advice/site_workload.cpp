#include "profiler/advice/site_workload.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <numeric>
#include <stdexcept>

#include "probe/advice.hpp"
#include "profiler/sites/copy_weights.hpp"
#include "profiler/sites/site_spec.hpp"
#include "reports/model/checks.hpp"
#include "reports/model/units.hpp"
#include "validators/contents.hpp"

// Builds the benchmarks from the copies of a site's inputs. What the harness lacks gets a stand-in;
// what cannot be stood in for ends in `NoAdvice`, with the reason.

namespace cubscope {
namespace {

struct Counterpart {
  Algorithm algorithm;
  const char* family;
  const char* variant;
};

constexpr auto counterparts = std::to_array<Counterpart>({
    {Algorithm::radix_sort, "sort", "cub_radix"},
    {Algorithm::merge_sort, "sort", "cub_merge"},
    {Algorithm::segmented_radix_sort, "segmented_sort", "cub_radix"},
    {Algorithm::segmented_sort, "segmented_sort", "cub_stable"},
    {Algorithm::segmented_reduce, "segmented_reduce", "cub"},
    {Algorithm::row_sort, "segmented_sort", "cub_radix"},
});

void require_copy(const ObservedSite& observed, const CallSpec& spec) {
  const StackRecord& total = observed.total;
  require(total.aliased.calls == 0, "the call is wrong");
  require(total.types.key && (total.segments.empty() || total.types.offset),
          "its input is no plain array of numbers that the probe knows how to find");
  require(spec.algorithm != Algorithm::segmented_reduce || spec.is_plain_sum.need(),
          "only plain sums from 0 have alternatives");
}

template <class T>
std::vector<T> read_raw(const std::filesystem::path& path) {
  std::vector<T> items(file_size(path) / sizeof(T));
  std::ifstream file(path, std::ios::binary);
  require(file.read(reinterpret_cast<char*>(items.data()),
                    static_cast<std::streamsize>(items.size() * sizeof(T)))
              .good(),
          "its copy cannot be read");
  return items;
}

KeyList read_copy(const ObservedSite& observed, const SavedCopy& copy) {
  KeyList keys(observed.total.types.key.value_or(KeyType::u8), 0);
  keys.bytes = read_raw<std::uint8_t>(copy.keys_path);
  if (!observed.total.segments.empty()) {
    keys.segment_lengths = read_raw<std::uint64_t>(copy.lengths_path);
  } else if (observed.total.algorithm == Algorithm::row_sort) {
    keys.segment_lengths.assign(copy.items / copy.row_keys(), copy.row_keys());
  }
  return keys;
}

/// Where not even a variant that is compiled for them takes the keys. `DeviceSegmentedSort` gives a
/// NaN no place.
void replace_unfit_keys(SiteWorkload& workload) {
  const KeyType type = workload.spec.key.need();
  const bool is_sum = workload.spec.algorithm == Algorithm::segmented_reduce;
  const auto has_no_order = [&](const SampleCall& sample) {
    return !sample.call.keys->segment_lengths.empty() &&
           has_nan(Executor::host(), sample.call.keys->array());
  };
  if (!is_sum && std::ranges::any_of(workload.samples, has_no_order)) {
    for (SampleCall& sample : workload.samples) {
      sample.call.keys = std::make_shared<const KeyList>(as_unsigned(*sample.call.keys));
    }
    workload.stand_ins.push_back(concat('u', bit_width(type), " keys in the same order"));
  }
}

void add_values(SiteWorkload& workload, TypeLayout layout, std::vector<Parameter>& settings) {
  const auto is_taken = [&](const std::vector<Parameter>& more) {
    CapturedCall call = workload.samples.front().call;
    call.settings = more;
    return !call.configuration(*workload.family, *workload.variant).invalid;
  };
  std::vector<Parameter> real{{"values", concat(layout.bytes)}};
  if (layout == TypeLayout{4, 4}) {
    real = {{"values", "u32"}};
  } else if (layout.alignment != std::gcd(layout.bytes, 16U)) {
    real.push_back({"align", concat(layout.alignment)});
  }
  if (!workload.spec.value_bytes.known() || !is_taken(real)) {
    real = {{"values", "u32"}};
    workload.stand_ins.emplace_back("4-byte values");
    workload.has_real_values = false;
  }
  std::ranges::move(real, std::back_inserter(settings));
}

std::vector<Parameter> settings_of(SiteWorkload& workload, const OperandTypes& types) {
  const CallSpec& spec = workload.spec;
  std::vector<Parameter> settings;
  if (!sorts_whole_keys(spec)) {
    require(workload.family->find_axis("bits") != nullptr,
            "it sorts on part of the key, which the other segmented sorts cannot");
    settings.push_back({"bits", concat(spec.bits.need().begin, "..", spec.bits.need().end)});
  }
  if (spec.has_values) {
    add_values(workload, types.value, settings);
  }
  if (spec.descending.need()) {
    settings.push_back({"direction", "descending"});
  }
  if (spec.count_bits.known() == 64 && workload.family->find_axis("count") != nullptr) {
    settings.push_back({"count", "64"});
  }
  return settings;
}

std::string all_calls(const StackRecord& total) {
  return total.calls == 1 ? "In its one call" : concat("In all ", total.calls, " calls");
}

/// Any comparator that ties or agrees with their order leaves keys as they came.
bool came_in_order(const KeyList& list, bool descending) {
  const Array keys = list.array();
  for (std::size_t i = 1; i < keys.size; ++i) {
    if (descending ? keys.ordered(i) > keys.ordered(i - 1)
                   : keys.ordered(i) < keys.ordered(i - 1)) {
      return false;
    }
  }
  return true;
}

void require_order(const SiteWorkload& workload, ObservedSite& observed) {
  const StackRecord& total = observed.total;
  const std::optional<bool> descending = workload.spec.descending.known();
  require(total.surveyed_calls == total.calls, "not all of its results were seen");
  require(descending && !came_in_order(*workload.samples.front().call.keys, *descending),
          "its comparator was not seen to order the keys by their value");
  observed.site.notes.push_back(
      fmt::format("{} the comparator left the keys {} by value. That rests on this run's data.",
                  all_calls(total), descending == true ? "descending" : "ascending"));
}

void note_tight_bits(SiteWorkload& workload, ObservedSite& observed) {
  const CallSpec& spec = workload.spec;
  const std::optional<BitRange> tight = spec.needed_bits.known() ? fewer_bits(spec) : std::nullopt;
  if (tight) {
    for (SampleCall& sample : workload.samples) {
      sample.call.tight_bits = concat(tight->begin, "..", tight->end);
    }
    const bool is_all = !omits_needed_bits(spec);
    observed.site.notes.push_back(
        fmt::format("{} {} differed only in bits {}-{}. That rests on this run's data.",
                    all_calls(observed.total), is_all ? "the keys" : "the sorted part of the keys",
                    tight->begin, tight->end));
  }
}

SiteWorkload make_workload(ObservedSite& observed, const Counterpart& counterpart, int number,
                           const Registry& registry) {
  const auto family = registry.families().find(counterpart.family);
  require(
      family != registry.families().end(),
      concat("this build lacks the family ", counterpart.family, "; `tools/setup quick` adds it"));
  SiteWorkload workload{.spec = spec_of(observed),
                        .family = &family->second,
                        .variant = &family->second.variants.at(counterpart.variant)};
  require_copy(observed, workload.spec);
  const std::vector<WeighedCopy> copies = choose_copies(observed);
  require(workload.spec.bits.known().has_value(), "its bit range differs from call to call");
  for (const auto& [copy, size, time] : copies) {
    workload.samples.push_back(
        {{.number = number,
          .site = observed.site.id,
          .family = counterpart.family,
          .keys = std::make_shared<const KeyList>(read_copy(observed, *copy)),
          .variant = counterpart.variant,
          .shape = static_cast<int>(workload.samples.size())},
         size,
         static_cast<double>(time) / 1e3});
  }
  if (workload.spec.order_is_observed) {
    require_order(workload, observed);
  }
  replace_unfit_keys(workload);
  const std::vector<Parameter> settings = settings_of(workload, observed.total.types);
  for (SampleCall& sample : workload.samples) {
    sample.call.settings = settings;
  }
  note_tight_bits(workload, observed);
  return workload;
}

}  // namespace

/// What helps the other calls could harm the costliest, so those must have a copy.
std::vector<WeighedCopy> choose_copies(const ObservedSite& observed) {
  using enum CopiedInput::State;
  require(observed.total.graph_calls == 0, "it runs in a graph, where its data is not seen");
  require(!observed.copies.empty(), "no copy of its input was completed");
  std::vector<WeighedCopy> copies = weigh_copies(observed);
  const WeighedCopy costliest = copies.front();
  const CopiedInput::State state = costliest.copy->state;
  require(state != too_large,
          fmt::format("its input would take the copies past {}", format_bytes(max_copied_bytes)));
  require(state != no_memory, "memory or the temporary folder was too short for a copy");
  require(state == saved, "no copy of its input was completed");
  std::erase_if(copies, [&](const WeighedCopy& one) {
    return one.copy->state != saved || 100 * one.time < costliest.time;
  });
  copies.resize(std::min(copies.size(), observed.total.copies.size()));
  return copies;
}

std::string SampleCall::describe() const {
  const std::size_t segments = call.keys->segment_lengths.size();
  return segments == 0 ? concat("n = ", call.keys->size())
                       : concat("n = ", call.keys->size(), " in ", counted(segments, "segment"));
}

void SiteWorkload::use_stand_ins() {
  std::vector<std::string> more;
  for (SampleCall& sample : samples) {
    more = sample.call.use_stand_ins(*family, *variant);
  }
  has_real_values &= std::ranges::count(more, "4-byte values") == 0;
  std::ranges::move(more, std::back_inserter(stand_ins));
}

void note_no_advice(Site& site, const std::string& reason) {
  site.notes.push_back(
      concat(site.advice.empty() ? "No advice: " : "No other advice: ", reason, '.'));
}

std::optional<SiteWorkload> workload_for(ObservedSite& observed, int number,
                                         const Registry& registry) {
  const StackRecord& total = observed.total;
  const auto* const counterpart =
      std::ranges::find(counterparts, total.algorithm, &Counterpart::algorithm);
  try {
    require(counterpart != counterparts.end(), "cubscope has no alternative to measure");
    return make_workload(observed, *counterpart, number, registry);
  } catch (const NoAdvice& reason) {
    note_no_advice(observed.site, reason.what());
  } catch (const std::bad_alloc&) {
    note_no_advice(observed.site, "memory is too short for its copy");
  }
  return std::nullopt;
}

KeyList narrowed(const KeyList& keys, KeyType type) {
  KeyList narrow(type, keys.size());
  const Array from = keys.array();
  const Array to = narrow.array();
  for (std::size_t i = 0; i < from.size; ++i) {
    to.set_raw(i, from.raw(i));
  }
  return narrow;
}

}  // namespace cubscope
