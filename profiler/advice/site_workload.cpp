#include "profiler/advice/site_workload.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>
#include <stdexcept>

#include "probe/advice.hpp"
#include "profiler/sites/site_spec.hpp"
#include "reports/model/units.hpp"

// Builds the benchmark from the copy of one call's input. What the harness lacks gets a stand-in,
// which a note names; what cannot be stood in for ends in `NoAdvice`, with the reason.

namespace cubscope {
namespace {

/// Ends the sentence "No advice: ".
struct NoAdvice : std::runtime_error {
  using std::runtime_error::runtime_error;
};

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
});

void require(bool holds, const std::string& otherwise) {
  if (!holds) {
    throw NoAdvice(otherwise);
  }
}

void require_copy(const ObservedSite& observed, const CallSpec& spec) {
  using enum CopiedInput::State;
  const StackRecord& total = observed.total;
  require(total.aliased.calls == 0, "the call is wrong");
  require(total.types.key && (total.segments.empty() || total.types.offset),
          "its input is no plain array of numbers that the probe knows how to find");
  require(spec.algorithm != Algorithm::segmented_reduce || spec.is_plain_sum.need(),
          "only plain sums from 0 have alternatives");
  require(total.copy.state != too_large,
          fmt::format("its input would take the copies past {}", format_bytes(max_copied_bytes)));
  require(total.copy.state != no_memory, "memory or the temporary folder was too short for a copy");
  require(total.graph_calls == 0, "it runs in a graph, where its data is not seen");
  require(total.copy.state == saved, "no copy of its input was completed");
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

/// A sort's keys of a type that the family lacks become unsigned ones in the same order.
KeyList read_copy(const ObservedSite& observed, const Family& family,
                  std::vector<std::string>& stand_ins) {
  KeyList keys(observed.total.types.key.value_or(KeyType::u8), 0);
  keys.bytes = read_raw<std::uint8_t>(observed.keys_path);
  if (!observed.total.segments.empty()) {
    keys.segment_lengths = read_raw<std::uint64_t>(observed.lengths_path);
  }
  const bool adds_floats =
      observed.total.algorithm == Algorithm::segmented_reduce && is_float(keys.type);
  // CUB's segmented sorts are built for unsigned keys only.
  const bool lacks_type = family.find_axis("type")->objection_to(std::string(name_of(keys.type))) ||
                          (is_float(keys.type) && !keys.segment_lengths.empty());
  if (lacks_type && !adds_floats) {
    const Array array = keys.array();
    for (std::size_t i = 0; i < array.size; ++i) {
      array.set_raw(i, array.ordered(i));
    }
    keys.type = from_name<KeyType>(concat('u', bit_width(keys.type))).value_or(keys.type);
    stand_ins.push_back(concat(name_of(keys.type), " keys in the same order"));
  }
  return keys;
}

/// Gives the call each of the site's settings that the family is built for.
void choose_settings(SiteWorkload& workload, std::vector<std::string>& stand_ins) {
  const CallSpec& spec = workload.spec;
  const Family& family = *workload.family;
  std::vector<Parameter>& settings = workload.call.settings;
  const auto try_setting = [&](const Parameter& setting, const char* otherwise) {
    if (family.find_axis(setting.axis) == nullptr) {
      return;
    }
    const Configuration tried = workload.call.configuration(family, *workload.variant, {setting});
    if (!tried.invalid && family.declines && family.declines(tried.params)) {
      stand_ins.emplace_back(otherwise);
    } else {
      settings.push_back(setting);
    }
  };
  if (spec.has_values) {
    settings.push_back({"values", "u32"});
    if (spec.value_bytes.known() != sizeof(std::uint32_t)) {
      stand_ins.emplace_back("4-byte values");
    }
  }
  if (spec.descending.need()) {
    try_setting({"direction", "descending"}, "ascending order");
  }
  if (spec.count_bits.known() == 64) {
    try_setting({"count", "64"}, "a 32-bit count");
  }
}

void choose_bits(SiteWorkload& workload) {
  const CallSpec& spec = workload.spec;
  require(spec.bits.known().has_value(), "its bit range differs from call to call");
  const BitRange given = spec.bits.need();
  if (!sorts_whole_keys(spec)) {
    require(workload.family->find_axis("bits") != nullptr,
            "it sorts on part of the key, which the other segmented sorts cannot");
    workload.call.settings.push_back({"bits", concat(given.begin, "..", given.end)});
  }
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
  require(descending && !came_in_order(*workload.call.keys, *descending),
          "its comparator was not seen to order the keys by their value");
  observed.site.notes.push_back(
      fmt::format("{} the comparator left the keys {} by value. That rests on this run's data.",
                  all_calls(total), descending == true ? "descending" : "ascending"));
}

void note_tight_bits(SiteWorkload& workload, ObservedSite& observed) {
  const CallSpec& spec = workload.spec;
  const std::optional<BitRange> tight = spec.needed_bits.known() ? fewer_bits(spec) : std::nullopt;
  if (tight) {
    workload.call.tight_bits = concat(tight->begin, "..", tight->end);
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
                        .call = {number, observed.site.id, counterpart.family},
                        .family = &family->second,
                        .variant = &family->second.variants.at(counterpart.variant)};
  require_copy(observed, workload.spec);
  choose_bits(workload);
  std::vector<std::string> stand_ins;
  workload.call.keys =
      std::make_shared<const KeyList>(read_copy(observed, family->second, stand_ins));
  if (workload.spec.order_is_observed) {
    require_order(workload, observed);
  }
  note_tight_bits(workload, observed);
  choose_settings(workload, stand_ins);
  workload.is_exact = stand_ins.empty();
  if (!workload.is_exact) {
    observed.site.notes.push_back(
        fmt::format("It is measured with {}, and savings are scaled to its own time.",
                    fmt::join(stand_ins, " and ")));
  }
  return workload;
}

}  // namespace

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
