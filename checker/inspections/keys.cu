#include <utility>

#include "checker/inspections/keys.hpp"
#include "gpu/loops.cuh"
#include "gpu/number.hpp"
#include "validators/contents.hpp"
#include "validators/permutation.hpp"

namespace cubscope {
namespace {

bool same_type(const Operand& in, const Operand& out) {
  return in.type.identity == out.type.identity;
}

cudaError_t compare_numbers(const void* object, checked::UserCode::Work work,
                            cudaStream_t /*stream*/) {
  const Inspection& inspection = *static_cast<const Inspection*>(object);
  const KeyType type = key_type_of(inspection.call.keys_in.type).value_or(KeyType::u8);
  if (inspection.call.descending) {
    std::swap(work.left, work.right);
  }
  const Array left{"", type, const_cast<void*>(work.left), work.count};
  const Array right{"", type, const_cast<void*>(work.right), work.count};
  for_each_index(inspection.executor, work.count, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    static_cast<bool*>(work.results)[i] = Number::at(left, i) < Number::at(right, i);
  });
  return cudaSuccess;
}

/// For each key but the last, whether the comparator puts it before the next, or else after.
Array compare_neighbours(Inspection& inspection, Items keys, bool before) {
  const Array answers = inspection.allocate("", KeyType::u8, keys.size - 1);
  inspection.apply(inspection.compare, keys.at(before ? 0 : 1), keys.at(before ? 1 : 0),
                   answers.data, answers.size);
  return answers;
}

/// Tracing takes several times as long as the call's own sort.
constexpr std::size_t most_traced_items = std::size_t{1} << 20;

struct TracedKey {
  std::uint64_t key;
  std::uint32_t segment;
  std::uint32_t item;

  CUBSCOPE_HOST_DEVICE bool operator<(const TracedKey& other) const {
    if (segment != other.segment) {
      return segment < other.segment;
    }
    return key != other.key ? key < other.key : item < other.item;
  }
};

/// Merges runs of `width` in pairs: each key's place follows from a search of the other run.
void merge_runs(Executor executor, const TracedKey* from, TracedKey* to, std::size_t count,
                std::size_t width) {
  for_each_index(executor, count, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    const std::size_t other = (i ^ width) & ~(width - 1);
    std::size_t low = other;
    for (std::size_t high = other + width < count ? other + width : count; low < high;) {
      const std::size_t middle = (low + high) / 2;
      if (from[middle] < from[i]) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    to[(i & ~width) + (low - other)] = from[i];
  });
}

const TracedKey* sort_by_bytes(Inspection& inspection, Array keys, std::size_t count) {
  const Segments segments = inspection.segments;
  auto* from = inspection.allocate("", KeyType::u8, 2 * count * sizeof(TracedKey)).as<TracedKey>();
  TracedKey* to = from + count;
  for_each_index(inspection.executor, count, [=] CUBSCOPE_HOST_DEVICE(std::size_t item) {
    const Segments::Place place = segments.locate(item);
    // A segment goes by its first item, since there may be any number of empty ones.
    from[item] = {keys.raw(place.index), static_cast<std::uint32_t>(item - place.offset),
                  static_cast<std::uint32_t>(item)};
  });
  for (std::size_t width = 1; width < count; width *= 2) {
    merge_runs(inspection.executor, from, to, count, width);
    std::swap(from, to);
  }
  return from;
}

std::optional<std::size_t> first_of(Hits hits) {
  return hits.any() ? std::optional(hits.first) : std::nullopt;
}

bool rises_strictly(Executor executor, Array values) {
  const auto falls_or_stays = [=]
      CUBSCOPE_HOST_DEVICE(std::size_t i) { return values.raw(i) >= values.raw(i + 1); };
  return values.present() && !find_all(executor, values.size - 1, falls_or_stays).any();
}

}  // namespace

std::optional<std::size_t> find_nan(const Inspection& inspection, Array keys, bool only_negative) {
  if (!keys.present() || !is_float(keys.type)) {
    return std::nullopt;
  }
  const Segments segments = inspection.segments;
  const auto nan_at = [=] CUBSCOPE_HOST_DEVICE(std::size_t item) {
    const std::size_t i = segments.locate(item).index;
    const std::uint64_t raw = keys.raw(i);
    return Hits::at(i, is_nan(keys.type, raw) && (!only_negative || raw > sign_bit(keys.type)));
  };
  const auto nans = fold<Hits>(inspection.executor, segments.items_in(keys.size), nan_at);
  return nans.any() ? std::optional(nans.first) : std::nullopt;
}

checked::UserCode standard_order(const Inspection& inspection) {
  const Call& call = inspection.call;
  const bool is_of_one_type =
      key_type_of(call.keys_in.type) &&
      (!present(call.second_keys) || same_type(call.keys_in, call.second_keys));
  return is_of_one_type ? checked::UserCode{&inspection, compare_numbers, [] { return true; }}
                        : checked::UserCode{};
}

Inversions find_inversions(Inspection& inspection, Items keys) {
  if (keys.size < 2) {
    return {};
  }
  const bool has_functor = static_cast<bool>(inspection.compare);
  const Array inverted = has_functor ? compare_neighbours(inspection, keys, false) : Array{};
  const Array numbers = keys.numbers();
  const bool descending = inspection.call.descending;
  const auto is_inverted = [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return has_functor ? inverted.raw(i) != 0
                       : Number::at(numbers, descending ? i : i + 1) <
                             Number::at(numbers, descending ? i + 1 : i);
  };
  const Hits hits = find_all(inspection.executor, keys.size - 1, is_inverted);
  return {hits.count, hits.first};
}

Findings check_gaps(Inspection& inspection) {
  const Call& call = inspection.call;
  const auto* before = static_cast<const std::uint8_t*>(call.keys_in.data);
  const Items after = inspection.result(call.keys_out);
  const std::size_t size = after.type.size;
  // Nothing says that the buffers reach past the segments.
  std::size_t items = size_of(call.items);
  for (const std::uint8_t* data : {before, static_cast<const std::uint8_t*>(after.data)}) {
    const Allocation allocation = inspection.platform.locate(data);
    const bool is_known = allocation.kind == Allocation::Kind::usable;
    items = std::min(
        items, is_known ? (allocation.end() - reinterpret_cast<std::uintptr_t>(data)) / size : 0);
  }
  constexpr std::size_t most_gaps = 8;
  for (const Extents::Span gap : inspection.segment_list.gaps(items, most_gaps)) {
    const std::size_t bytes = (gap.end - gap.begin) * size;
    if (first_difference(
            inspection.executor, {"", KeyType::u8, after.at(gap.begin), bytes},
            {"", KeyType::u8, const_cast<std::uint8_t*>(before) + (gap.begin * size), bytes})) {
      return {make_note(Rule::surprise,
                        concat("items [", gap.begin, ", ", gap.end,
                               ") lie in no segment. Items in gaps are not copied, so ", after.name,
                               " does not have them."),
                        "if they are needed, copy the input to the output first.")};
    }
  }
  return {};
}

SortInput::SortInput(Inspection& inspection, Items key_items) {
  const Call& call = inspection.call;
  if (same_type(call.keys_in, call.keys_out)) {
    keys = key_items.words();
  }
  if (same_type(call.values_in, call.values_out) &&
      inspection.result(call.values_out).words().present()) {
    values = inspection.input(call.values_in).words();
  }
  if (!keys.present() || !has_address(call.keys_out)) {
    inspection.skip_validation(keys.present() ? call.keys_out : call.keys_in);
  }
  if (present(call.values_in) && !values.present()) {
    inspection.skip_validation(has_address(call.values_out) ? call.values_in : call.values_out);
  }
}

Pairs SortInput::output(Inspection& inspection) const {
  const Call& call = inspection.call;
  return {inspection.result(call.keys_out).words(),
          values.present() ? inspection.result(call.values_out).words() : Array{}};
}

Findings SortInput::check_kept(Inspection& inspection) const {
  const auto [keys_out, values_out] = output(inspection);
  const Segments segments = inspection.segments;
  const bool values_known = values.present() && values_out.present();
  if (keys.present() && keys_out.present()) {
    return check_permutation(inspection.executor,
                             {keys, values_known ? values : Array{}, 0, segments},
                             {keys_out, values_out, 0, segments});
  }
  return values_known ? check_permutation(inspection.executor, {values, {}, 0, segments},
                                          {values_out, {}, 0, segments})
                      : Findings{};
}

/// Both the input and the output are sorted by their keys' bytes, which pairs off their items. The
/// sort is the checker's own, so that CUB is not its own judge.
Origins trace_origins(Inspection& inspection, Pairs input, Pairs output) {
  const Segments segments = inspection.segments;
  const std::size_t count = segments.items_in(input.keys.size);
  if (count > most_traced_items) {
    inspection.skip_validation(
        "the order of its ties is followed past 2^20 items only by values that ascend");
    return {};
  }
  const TracedKey* before = sort_by_bytes(inspection, input.keys, count);
  const TracedKey* after = sort_by_bytes(inspection, output.keys, count);
  const std::size_t first = inspection.extents.segments.value_or(Extents::Span{}).begin;
  // It is indexed as the output is, whose segments start at `first`.
  Array positions = inspection.allocate("", KeyType::u32, output.keys.size - first);
  positions = {"", KeyType::u32, positions.as<std::uint32_t>() - first, output.keys.size};
  const auto pair_off = [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    const std::size_t from = segments.locate(before[i].item).index;
    const std::size_t to = segments.locate(after[i].item).index;
    positions.set_raw(to, before[i].item);
    return Hits::at(to, input.values.present() && input.values.raw(from) != output.values.raw(to));
  };
  return {positions, first_of(fold<Hits>(inspection.executor, count, pair_off))};
}

std::optional<std::size_t> find_swapped_tie(Inspection& inspection, Pairs input, Pairs output) {
  const Executor executor = inspection.executor;
  const Array rising = compare_neighbours(
      inspection, inspection.result(inspection.call.keys_out, output.keys.size), true);
  // Ties that are alike in every byte have no order to keep.
  const auto ties_and_differs = [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return rising.raw(i) == 0 &&
           (output.keys.raw(i) != output.keys.raw(i + 1) ||
            (output.values.present() && output.values.raw(i) != output.values.raw(i + 1)));
  };
  if (!find_all(executor, rising.size, ties_and_differs).any()) {
    return {};
  }
  // Values that rise, as row numbers do, tell where each item came from.
  const Origins origins = rises_strictly(executor, input.values)
                              ? Origins{output.values}
                              : trace_origins(inspection, input, output);
  const Array positions = origins.positions;
  if (!positions.present() || origins.swapped) {
    return origins.swapped;
  }
  const auto is_swapped = [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return rising.raw(i) == 0 && positions.raw(i) > positions.raw(i + 1);
  };
  return first_of(find_all(executor, rising.size, is_swapped));
}

Finding explain_swap(const char* keys, std::size_t index) {
  return make_finding(
      Rule::stability,
      concat(keys, '[', index, "] and a key that it ties with have changed places."),
      "mend this call's other findings.");
}

}  // namespace cubscope
