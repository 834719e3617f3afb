#include "profiler/advice/alternatives.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "probe/advice.hpp"
#include "profiler/advice/advice_code.hpp"

// A rule offers an alternative only if that gives the same result for every call of the site; how
// fast it is, is measured later. It gives nothing if the call is not of its kind, and reads the
// spec's fields with `need`, so that one which is unknown rules it out. The conditions that the
// checker's notes share are in probe/advice.hpp.

namespace cubscope {
namespace {

using enum Alternative::Novelty;
using Offer = std::optional<Alternative>;

bool is_flat_sort(const CallSpec& spec) {
  return spec.algorithm == Algorithm::radix_sort || spec.algorithm == Algorithm::merge_sort;
}

bool is_direct_radix_sort(const CallSpec& spec) {
  return spec.algorithm == Algorithm::radix_sort && spec.library.need() == Library::cub;
}

/// Another call needs an array of them, and their size decides which is the best.
bool has_plain_values(const CallSpec& spec) {
  return !spec.has_values || spec.value_bytes.need() != 0;
}

bool may_change_sort(const CallSpec& spec) {
  return has_plain_values(spec) && sorts_whole_keys(spec);
}

bool has_radix_order(const CallSpec& spec) {
  return spec.algorithm == Algorithm::radix_sort || compares_as_radix(spec);
}

/// That there is no NaN is known of floats only from this run's keys.
bool rests_on_no_nan(const CallSpec& spec) { return is_float(spec.key.need()); }

std::string sort_on(BitRange bits) { return concat("sort on bits ", bits.begin, '-', bits.end); }

/// The narrowest integer type of the same signedness that holds every key, if it is narrower. The
/// call on it sorts all bits, so this one must not leave out any that matter.
std::optional<KeyType> narrowest_key(const CallSpec& spec) {
  using enum KeyType;
  const KeyType key = spec.key.need();
  const bool sorts = is_flat_sort(spec) || spec.algorithm == Algorithm::row_sort;
  if (!sorts || is_float(key) || omits_needed_bits(spec)) {
    return std::nullopt;
  }
  for (const KeyType other :
       is_signed_integer(key) ? std::array{i8, i16, i32} : std::array{u8, u16, u32}) {
    if (bit_width(other) < bit_width(key) && spec.magnitude_bits.need() <= digits(other)) {
      return other;
    }
  }
  return std::nullopt;
}

Offer tight_bits(const CallSpec& spec) {
  const std::optional<BitRange> bits = is_direct_radix_sort(spec) ? fewer_bits(spec) : std::nullopt;
  if (!bits) {
    return std::nullopt;
  }
  return Alternative{.change = sort_on(*bits),
                     .code = code::other_bits(spec, *bits),
                     .rests_on_data = true,
                     .bits = bits};
}

/// CUB picks its kernels' offset type by the count's, and either may be the faster.
Offer other_count(const CallSpec& spec) {
  if (!is_direct_radix_sort(spec) || spec.most_items.need() > INT32_MAX) {
    return std::nullopt;
  }
  const bool narrows = spec.count_bits.need() == 64;
  return Alternative{.change = concat("pass a ", narrows ? 32 : 64, "-bit count"),
                     .code = code::other_count(spec, narrows ? "int" : "size_t"),
                     .rests_on_data = narrows,
                     .count_bits = narrows ? 32 : 64};
}

Offer narrower_key(const CallSpec& spec) {
  const std::optional<KeyType> key = narrowest_key(spec);
  if (!key) {
    return std::nullopt;
  }
  return Alternative{.change = concat("keep the keys as ", name_of(*key)),
                     .code = code::narrower_key(spec, *key),
                     .rests_on_data = true,
                     .key = key};
}

Offer own_call_in_python(const CallSpec& spec) {
  if (!spec.is_users_line) {
    return Alternative{.change = "reroute PyTorch's calls to cubscope",
                       .code = "import cubscope.torch; cubscope.torch.enable()",
                       .reroutes = true};
  }
  return Alternative{.change = "call cubscope." + spec.name.need(),
                     .code = code::own_call_in_python(spec)};
}

/// It converts the keys there and back.
Offer narrower_key_in_python(const CallSpec& spec) {
  const bool sorts = spec.is_users_line && spec.algorithm == Algorithm::row_sort;
  const std::optional<KeyType> key = sorts ? narrowest_key(spec) : std::nullopt;
  // PyTorch does little with the wider unsigned types.
  if (!key || !is_signed_integer(*key)) {
    return std::nullopt;
  }
  return Alternative{.change = concat("sort the keys as ", name_of(*key)),
                     .code = code::narrower_key_in_python(spec, *key),
                     .rests_on_data = true,
                     .key = key};
}

Alternative radix_sort_on(const CallSpec& spec, BitRange bits) {
  // After an odd number of passes the result lies in the spare half.
  const bool copies_back = spec.buffers.need() == Buffers::in_place && radix_passes(bits) % 2 != 0;
  return {.change = "use cub::DeviceRadixSort",
          .code = code::radix_sort(spec, bits),
          .novelty = other_call,
          .rests_on_data = spec.order_is_observed || rests_on_no_nan(spec),
          .variant = "cub_radix",
          .extra_copies = copies_back ? 1 : 0};
}

Offer radix_sort(const CallSpec& spec) {
  return spec.algorithm == Algorithm::merge_sort && may_change_sort(spec) && has_radix_order(spec)
             ? Offer(radix_sort_on(spec, spec.bits.need()))
             : std::nullopt;
}

Offer radix_sort_on_tight_bits(const CallSpec& spec) {
  const bool applies = is_flat_sort(spec) && !is_direct_radix_sort(spec) && may_change_sort(spec) &&
                       has_radix_order(spec);
  const std::optional<BitRange> bits = applies ? fewer_bits(spec) : std::nullopt;
  if (!bits) {
    return std::nullopt;
  }
  Alternative alternative = radix_sort_on(spec, *bits);
  alternative.change += " and " + sort_on(*bits);
  alternative.rests_on_data = true;
  alternative.bits = bits;
  return alternative;
}

Offer merge_sort(const CallSpec& spec) {
  // CUB has no stable merge sort of pairs that leaves its input.
  if (spec.algorithm != Algorithm::radix_sort || !has_plain_values(spec) ||
      !compares_as_radix(spec) || (spec.has_values && spec.buffers.need() == Buffers::separate)) {
    return std::nullopt;
  }
  return Alternative{.change = "use cub::DeviceMergeSort",
                     .code = code::merge_sort(spec),
                     .novelty = other_call,
                     .rests_on_data = rests_on_no_nan(spec),
                     .variant = "cub_merge"};
}

Offer own_sort(const CallSpec& spec) {
  if (!is_flat_sort(spec) || !has_plain_values(spec) || !suits_own_sorts(spec) ||
      !has_radix_order(spec)) {
    return std::nullopt;
  }
  // In place it evens out an odd number of passes with one more, which costs about two copies.
  const int passes = own_sort_passes(spec.needed_bits.known().value_or(1));
  const bool compares = spec.algorithm == Algorithm::merge_sort;
  return Alternative{
      .change = "use cubscope::DeviceSort",
      .code = code::own_sort(spec),
      .novelty = other_library,
      .rests_on_data = spec.order_is_observed || (compares && rests_on_no_nan(spec)),
      .variant = "fast",
      .extra_copies = spec.buffers.need() == Buffers::in_place && passes % 2 != 0 ? 2 : 0};
}

/// The sort then moves an index in each pass, and the value moves once.
Offer sort_and_gather(const CallSpec& spec) {
  if (!is_flat_sort(spec) || !spec.has_values || spec.value_bytes.need() <= 8 ||
      !has_radix_order(spec) || spec.most_items.need() > UINT32_MAX) {
    return std::nullopt;
  }
  const bool compares = spec.algorithm == Algorithm::merge_sort;
  return Alternative{.change = "sort indices with cub::DeviceRadixSort, and gather the values",
                     .code = code::sort_and_gather(spec),
                     .novelty = other_call,
                     .rests_on_data = spec.order_is_observed ||
                                      (compares && rests_on_no_nan(spec)) ||
                                      spec.count_bits.known() != 32,
                     .variant = "cub_gather",
                     .extra_copies = spec.buffers.need() == Buffers::in_place ? 1 : 0};
}

Offer segmented_sort(const CallSpec& spec) {
  if (spec.algorithm != Algorithm::segmented_radix_sort || !has_plain_values(spec) ||
      !compares_as_radix(spec)) {
    return std::nullopt;
  }
  return Alternative{.change = "use cub::DeviceSegmentedSort::StableSort*, which waits for the GPU",
                     .code = code::segmented_sort(spec, "cub::DeviceSegmentedSort::StableSort"),
                     .novelty = other_call,
                     .variant = "cub_stable"};
}

/// `DeviceSegmentedSort` promises no order of NaNs, so there is none to keep.
Offer segmented_radix_sort(const CallSpec& spec) {
  if (spec.algorithm != Algorithm::segmented_sort || !may_change_sort(spec)) {
    return std::nullopt;
  }
  return Alternative{
      .change = "use cub::DeviceSegmentedRadixSort",
      .code = code::segmented_sort(spec, "cub::DeviceSegmentedRadixSort::Sort", spec.bits.need()),
      .novelty = other_call,
      .variant = "cub_radix"};
}

Offer own_segmented_sort(const CallSpec& spec) {
  const bool is_segmented = spec.algorithm == Algorithm::segmented_sort ||
                            spec.algorithm == Algorithm::segmented_radix_sort;
  if (!is_segmented || !has_plain_values(spec) || !suits_own_sorts(spec)) {
    return std::nullopt;
  }
  return Alternative{.change = "use cubscope::DeviceSegmentedSort",
                     .code = code::segmented_sort(spec, "cubscope::DeviceSegmentedSort::Sort"),
                     .novelty = other_library,
                     .variant = "fast"};
}

/// Floats that are added in another order round differently.
bool sums_integers(const CallSpec& spec) {
  return spec.algorithm == Algorithm::segmented_reduce && spec.is_plain_sum.need() &&
         !is_float(spec.key.need());
}

Offer sum_by_threads(const CallSpec& spec) {
  if (!sums_integers(spec)) {
    return std::nullopt;
  }
  return Alternative{.change = "use cub::DeviceFor, a thread a segment",
                     .code = code::sum_by_threads(spec),
                     .novelty = other_call,
                     .variant = "cub_for"};
}

Offer sum_by_calls(const CallSpec& spec) {
  if (!sums_integers(spec)) {
    return std::nullopt;
  }
  return Alternative{
      .change = "use cub::DeviceReduce::Sum for each segment, after a wait for the offsets",
      .code = code::sum_by_calls(),
      .novelty = other_call,
      .variant = "cub_each"};
}

/// Another call lacks an argument of this one, of which only this run's value is known.
std::string_view condition_to_replace(const CallSpec& spec) {
  if (spec.algorithm == Algorithm::radix_sort && spec.bits.known() && !sorts_whole_keys(spec)) {
    return "// If your call never has another bit range.\n";
  }
  if (spec.algorithm == Algorithm::segmented_reduce) {
    return "// If your call never has another initial value than 0.\n";
  }
  return spec.algorithm == Algorithm::segmented_radix_sort || is_direct_radix_sort(spec)
             ? "// If your call never leaves out bits of the keys.\n"
             : "";
}

struct AdviceRule {
  std::string_view kind;
  Offer (*offer)(const CallSpec&);
};

constexpr auto rules_for_cpp = std::to_array<AdviceRule>({
    {"tight_bits", tight_bits},
    {"other_count", other_count},
    {"narrower_key", narrower_key},
    {"radix_sort", radix_sort},
    {"radix_sort_on_tight_bits", radix_sort_on_tight_bits},
    {"merge_sort", merge_sort},
    {"own_sort", own_sort},
    {"sort_and_gather", sort_and_gather},
    {"segmented_sort", segmented_sort},
    {"segmented_radix_sort", segmented_radix_sort},
    {"own_segmented_sort", own_segmented_sort},
    {"sum_by_threads", sum_by_threads},
    {"sum_by_calls", sum_by_calls},
});
constexpr auto rules_for_python = std::to_array<AdviceRule>({
    {"own_call_in_python", own_call_in_python},
    {"narrower_key_in_python", narrower_key_in_python},
});
constexpr std::string_view kept_scratch = "kept_scratch";

}  // namespace

Alternatives alternatives_to(const CallSpec& spec) {
  using Rules = std::span<const AdviceRule>;
  Alternatives found;
  for (const AdviceRule& rule :
       spec.language == Language::cpp ? Rules(rules_for_cpp) : Rules(rules_for_python)) {
    try {
      if (Offer offer = spec.has_callers_arrays.need() ? rule.offer(spec) : std::nullopt) {
        offer->kind = rule.kind;
        offer->code.insert(0, offer->novelty != same_call ? condition_to_replace(spec) : "");
        if (offer->novelty != same_call && spec.has_struct_values) {
          offer->code.insert(0, "// If your values are trivially copyable.\n");
        }
        found.offered.push_back(std::move(*offer));
      }
    } catch (const UnknownField& unknown) {
      found.unknowns.insert(unknown.what());
    }
  }
  return found;
}

std::optional<Alternative> with_kept_scratch(const CallSpec& spec) {
  if (spec.language != Language::cpp || !spec.allocates_scratch) {
    return std::nullopt;
  }
  return Alternative{
      .change = spec.library.known() == Library::thrust
                    ? "put an allocator in the policy, for scratch that you keep"
                    : "use scratch that you keep, in place of allocating it each time",
      .code = code::kept_scratch(spec),
      .kind = kept_scratch};
}

std::vector<std::string_view> alternative_kinds() {
  std::vector<std::string_view> kinds{kept_scratch};
  std::ranges::transform(rules_for_cpp, std::back_inserter(kinds), &AdviceRule::kind);
  return kinds;
}

}  // namespace cubscope
