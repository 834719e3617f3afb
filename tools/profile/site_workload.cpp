#include "tools/profile/site_workload.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <fstream>
#include <stdexcept>

#include "core/bit_advice.hpp"
#include "reports/model/units.hpp"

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
  const char* twin = "";
};

constexpr auto counterparts = std::to_array<Counterpart>({
    {Algorithm::radix_sort, "sort", "cub_radix", "cub_radix_double_buffer"},
    {Algorithm::merge_sort, "sort", "cub_merge", "cub_radix_double_buffer"},
    {Algorithm::segmented_radix_sort, "segmented_sort", "cub_radix"},
    {Algorithm::segmented_sort, "segmented_sort", "cub_stable"},
    {Algorithm::segmented_reduce, "segmented_reduce", "cub"},
    {Algorithm::reduce, "reduce", "cub"},
    {Algorithm::scan, "scan", "cub"},
});

void require(bool holds, const std::string& otherwise) {
  if (!holds) {
    throw NoAdvice(otherwise);
  }
}

void require_copy(const ObservedSite& observed) {
  using enum CopiedInput::State;
  const StackRecord& total = observed.total;
  const bool is_sum = total.algorithm >= Algorithm::segmented_reduce;
  require(total.aliased.calls == 0, "the call is wrong");
  require(total.types.key && (total.segments.empty() || total.types.offset),
          "its input is no plain array of numbers that the probe knows how to find");
  require(!is_sum || total.types.is_sum, "only plain sums have alternatives");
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
      observed.total.algorithm >= Algorithm::segmented_reduce && is_float(keys.type);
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
void choose_settings(SiteWorkload& workload, const OperandTypes& types,
                     std::vector<std::string>& stand_ins) {
  const Family& family = *workload.family;
  std::vector<Parameter>& settings = workload.call.settings;
  const auto try_setting = [&](const Parameter& setting, const char* otherwise) {
    if (family.find_axis(setting.axis) == nullptr) {
      return;
    }
    const Configuration tried = workload.call.configuration(family, *workload.variant, {setting});
    if (!tried.nonsense && family.declines && family.declines(tried.params)) {
      stand_ins.emplace_back(otherwise);
    } else {
      settings.push_back(setting);
    }
  };
  if (types.value_name.front() != 0) {
    settings.push_back({"values", "u32"});
    if (types.value_bytes != sizeof(std::uint32_t)) {
      stand_ins.emplace_back("4-byte values");
      // Large values change which algorithm is best.
      workload.may_change_algorithm &= types.value_bytes != 0 && types.value_bytes <= 8;
    }
  }
  if (workload.descending) {
    try_setting({"direction", "descending"}, "ascending order");
  }
  if (types.count_bits == 64) {
    try_setting({"count", "64"}, "a 32-bit count");
  }
}

void choose_given_bits(SiteWorkload& workload, const StackRecord& total, int width) {
  workload.given = {0, width};
  if (total.bits.empty()) {
    return;
  }
  require(total.sorted_bits == total.made_calls * (total.bits.most - total.bits.least),
          "its bit range differs from call to call");
  workload.given = {static_cast<int>(total.bits.least), static_cast<int>(total.bits.most)};
  if (workload.given.end - workload.given.begin != width) {
    require(workload.family->find_axis("bits") != nullptr,
            "it sorts on part of the key, which the other segmented sorts cannot");
    workload.call.settings.push_back({"bits", concat(total.bits.least, "..", total.bits.most)});
  }
}

std::optional<KeyType> narrowest_type(KeyType type, const KeyFacts& keys) {
  using enum KeyType;
  const auto needed = static_cast<int>(std::bit_width(keys.magnitude));
  for (const KeyType other :
       is_signed_integer(type) ? std::array{i8, i16, i32} : std::array{u8, u16, u32}) {
    if (!is_float(type) && bit_width(other) < bit_width(type) && needed <= digits(other)) {
      return other;
    }
  }
  return std::nullopt;
}

std::string all_calls(const StackRecord& total) {
  return total.calls == 1 ? "In its one call" : concat("In all ", total.calls, " calls");
}

/// A comparator is code that the probe cannot read, so its results must speak for it.
void infer_order(SiteWorkload& workload, ObservedSite& observed) {
  const StackRecord& total = observed.total;
  require(total.surveyed_calls == total.calls, "not all of its results were seen");
  require(total.keys.has(KeyFacts::rise) != total.keys.has(KeyFacts::fall),
          "its comparator was not seen to order the keys by their value");
  workload.descending = total.keys.has(KeyFacts::fall);
  observed.site.notes.push_back(
      fmt::format("{} the comparator left the keys {} by value. That rests on this run's data.",
                  all_calls(total), workload.descending ? "descending" : "ascending"));
}

void use_surveys(SiteWorkload& workload, ObservedSite& observed, KeyType type) {
  const StackRecord& total = observed.total;
  if (total.surveyed_calls != total.calls) {
    observed.site.notes.push_back(fmt::format(
        "The keys of {} of its {} calls were seen, so no narrower range or key is tried.",
        total.surveyed_calls, total.calls));
    workload.may_change_algorithm &= !is_float(type);
    return;
  }
  workload.may_change_algorithm &= !total.keys.has(KeyFacts::nan);
  const std::uint64_t needed =
      needed_bits(type, total.keys.varying, total.keys.has(KeyFacts::zero), workload.descending);
  const BitRange tight = tight_range(needed & workload.given.mask());
  if (tight.end != 0 && radix_passes(tight) < radix_passes(workload.given)) {
    workload.tight = tight;
    workload.call.tight_bits = concat(tight.begin, "..", tight.end);
    observed.site.notes.push_back(fmt::format(
        "{} {} differed only in bits {}-{}. That rests on this run's data.", all_calls(total),
        (needed & ~workload.given.mask()) == 0 ? "the keys" : "the sorted part of the keys",
        tight.begin, tight.end));
  }
  if ((needed & ~workload.given.mask()) == 0) {
    workload.narrower = narrowest_type(type, total.keys);
  }
}

SiteWorkload make_workload(ObservedSite& observed, const Counterpart& counterpart, int number,
                           const Registry& registry) {
  const StackRecord& total = observed.total;
  const auto family = registry.families().find(counterpart.family);
  require(
      family != registry.families().end(),
      concat("this build lacks the family ", counterpart.family, "; `tools/setup quick` adds it"));
  require_copy(observed);
  const auto& variants = family->second.variants;
  SiteWorkload workload{
      .call = {number, observed.site.id, counterpart.family},
      .family = &family->second,
      .variant = &variants.at(counterpart.variant),
      .twin = variants.contains(counterpart.twin) ? &variants.at(counterpart.twin) : nullptr,
      .descending = total.types.descending};
  const KeyType type = total.types.key.value_or(KeyType::u8);
  choose_given_bits(workload, total, bit_width(type));
  if (total.algorithm == Algorithm::merge_sort) {
    infer_order(workload, observed);
  }
  if (total.algorithm <= Algorithm::merge_sort) {
    use_surveys(workload, observed, type);
  } else if (is_float(type)) {
    workload.caution = total.algorithm == Algorithm::segmented_reduce ? ", which rounds differently"
                                                                      : ", if no key is NaN";
  }
  std::vector<std::string> stand_ins;
  workload.call.keys =
      std::make_shared<const KeyList>(read_copy(observed, family->second, stand_ins));
  choose_settings(workload, total.types, stand_ins);
  workload.is_exact = stand_ins.empty();
  if (!workload.is_exact) {
    observed.site.notes.push_back(
        fmt::format("It is measured with {}, and savings are scaled to its own time.",
                    fmt::join(stand_ins, " and ")));
  }
  return workload;
}

}  // namespace

std::optional<SiteWorkload> workload_for(ObservedSite& observed, int number,
                                         const Registry& registry) {
  const StackRecord& total = observed.total;
  const auto* const counterpart =
      std::ranges::find(counterparts, total.algorithm, &Counterpart::algorithm);
  try {
    require(counterpart != counterparts.end() &&
                (total.algorithm < Algorithm::reduce || total.allocating != 0),
            "cubscope has no alternative to measure");
    return make_workload(observed, *counterpart, number, registry);
  } catch (const NoAdvice& reason) {
    observed.site.notes.push_back(concat("No advice: ", reason.what(), '.'));
  } catch (const std::bad_alloc&) {
    observed.site.notes.emplace_back("No advice: memory is too short for its copy.");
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
