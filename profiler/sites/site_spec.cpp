#include "profiler/sites/site_spec.hpp"

#include <algorithm>
#include <bit>

// Turns a site's records into the facts that advice may rely on. A field stays unknown unless they
// show it for every call; those about keys need a survey of each.

namespace cubscope {
namespace {

Language language_of(const ObservedSite& observed) {
  const FrameworkCall& call = observed.attribution.framework;
  const Algorithm algorithm = observed.total.algorithm;
  if (algorithm == Algorithm::row_sort || algorithm == Algorithm::top_k) {
    return Language::torch;
  }
  // Its radix sort is that of a flat array, which is the caller's or a copy of it.
  if (algorithm == Algorithm::radix_sort && !call.in_package &&
      (call.function == "cupy.sort" || call.function == "cupy.argsort")) {
    return Language::cupy;
  }
  return observed.attribution.is_in_package ? Language::other_package : Language::cpp;
}

/// And not an operator that sorts on its way, nor a package.
bool is_called_by_user(const FrameworkCall& call) {
  constexpr auto functions = std::to_array<std::string_view>(
      {"torch.sort", "torch.argsort", "torch.topk", "cupy.sort", "cupy.argsort"});
  return !call.lines.empty() && !call.in_package &&
         std::ranges::count(functions, call.function) != 0;
}

std::optional<Buffers> buffers_of(const StackRecord& total) {
  return total.buffers.least == total.buffers.most
             ? std::optional(static_cast<Buffers>(total.buffers.least))
             : std::nullopt;
}

/// Without debug information, a call of Thrust that was inlined leaves no frame.
std::optional<Library> library_of(const ObservedSite& observed) {
  const Site& site = observed.site;
  if (!observed.attribution.thrust_call.empty() || site.api.starts_with("thrust::")) {
    return Library::thrust;
  }
  switch (observed.total.algorithm) {
    case Algorithm::segmented_radix_sort:
    case Algorithm::segmented_sort:
    case Algorithm::segmented_reduce:
      return Library::cub;
    case Algorithm::radix_sort:
      // Thrust's always has a DoubleBuffer.
      if (buffers_of(observed.total) == Buffers::separate) {
        return Library::cub;
      }
      [[fallthrough]];
    default:
      return site.place.line != 0 ? std::optional(Library::cub) : std::nullopt;
  }
}

/// Thrust's radix sort works on a copy of a range that is not contiguous, such as a reversed one.
/// It makes that with other kernels, under a function that may have been inlined.
std::optional<bool> has_callers_arrays(const ObservedSite& observed, const CallSpec& spec) {
  if (spec.language != Language::cpp) {
    return spec.language == Language::cupy ||
           (spec.language == Language::torch && observed.attribution.framework.can_be_rerouted);
  }
  if (spec.algorithm != Algorithm::radix_sort || spec.library.known() == Library::cub) {
    return true;
  }
  constexpr auto whole_sorts = std::to_array<std::string_view>(
      {"sort", "stable_sort", "sort_by_key", "stable_sort_by_key", "smart_sort"});
  if (observed.has_other_calls) {
    return false;
  }
  return std::ranges::count(whole_sorts, observed.attribution.thrust_function) != 0
             ? std::optional(true)
             : std::nullopt;
}

bool allocates_scratch(const ObservedSite& observed) {
  // All that an algorithm of Thrust allocates is scratch.
  const bool is_thrusts_own =
      !observed.attribution.thrust_call.empty() && observed.total.allocating != 0;
  // A caller of cudaMallocAsync has a pool already, whose order of streams ours does not keep.
  return !observed.attribution.bars_policy && !observed.total.allocates_in_stream &&
         (observed.frees_its_scratch || is_thrusts_own);
}

std::optional<BitRange> bits_of(const StackRecord& total, KeyType key) {
  if (total.bits.empty()) {
    return BitRange{0, bit_width(key)};
  }
  if (total.sorted_bits != total.made_calls * (total.bits.most - total.bits.least)) {
    return std::nullopt;
  }
  return BitRange{static_cast<int>(total.bits.least), static_cast<int>(total.bits.most)};
}

/// A comparator is code that the probe cannot read, so its results must speak for it. One with
/// state may look its keys up, as an argsort's does, and their order then says nothing.
std::optional<bool> observed_direction(const StackRecord& total) {
  const KeyFacts& keys = total.keys;
  const bool is_shown = total.types.comparator == Comparator::stateless &&
                        total.surveyed_calls == total.calls && !keys.has(KeyFacts::minus_zero) &&
                        keys.has(KeyFacts::rise) != keys.has(KeyFacts::fall);
  return is_shown ? std::optional(keys.has(KeyFacts::fall)) : std::nullopt;
}

void describe_keys(CallSpec& spec, const StackRecord& total, KeyType key) {
  spec.bits = bits_of(total, key);
  spec.order_is_observed =
      spec.algorithm == Algorithm::merge_sort && total.types.comparator != Comparator::by_value;
  spec.descending = spec.order_is_observed ? observed_direction(total) : total.types.descending;
  if (!is_float(key)) {
    spec.has_nan = false;
  }
  if (total.surveyed_calls != total.calls || !spec.descending.known()) {
    return;
  }
  spec.has_nan = total.keys.has(KeyFacts::nan);
  spec.needed_bits = total.keys.needed_bits(key, spec.descending.need());
  if (!is_float(key)) {
    spec.magnitude_bits = static_cast<int>(std::bit_width(total.keys.magnitude));
  }
}

}  // namespace

CallSpec spec_of(const ObservedSite& observed) {
  const StackRecord& total = observed.total;
  const OperandTypes& types = total.types;
  CallSpec spec{total.algorithm, language_of(observed)};
  spec.library = library_of(observed);
  // Otherwise it may be that of a step, such as the reduction within a count.
  if (observed.site.place.line != 0 && !observed.attribution.api.empty()) {
    spec.name = observed.attribution.api;
  }
  spec.is_users_line =
      spec.language == Language::cpp || is_called_by_user(observed.attribution.framework);
  spec.allocates_scratch = allocates_scratch(observed);
  spec.has_callers_arrays = has_callers_arrays(observed, spec);
  spec.buffers = spec.library.known() == Library::thrust ? Buffers::in_place : buffers_of(total);
  spec.has_values = types.value_name.front() != 0;
  if (!spec.has_values || types.value.bytes != 0) {
    spec.value_bytes = types.value.bytes;
  }
  spec.has_struct_values = observed.has_struct_values;
  if (types.count_bits != 0) {
    spec.count_bits = types.count_bits;
  }
  if (!total.counts.empty()) {
    spec.most_items = total.counts.most;
  }
  spec.key = types.key;
  if (types.key) {
    spec.is_plain_sum = types.is_sum && !total.has_initial_value;
    describe_keys(spec, total, *types.key);
  }
  return spec;
}

}  // namespace cubscope
