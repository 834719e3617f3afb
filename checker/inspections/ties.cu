#include <utility>

#include "checker/inspections/keys.hpp"
#include "checker/inspections/ties.hpp"
#include "gpu/loops.cuh"

// Both the input and the output are sorted by their keys' bytes, which pairs off their items. The
// sort is the checker's own, so that CUB is not its own judge.

namespace cubscope {
namespace {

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
  const auto ties_and_differs = [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return rising.raw(i) == 0 &&
           (output.keys.raw(i) != output.keys.raw(i + 1) ||
            (output.values.present() && output.values.raw(i) != output.values.raw(i + 1)));
  };
  if (!find_all(executor, rising.size, ties_and_differs).any()) {
    return {};
  }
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
