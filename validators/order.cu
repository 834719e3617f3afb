#include "validators/order.hpp"

#include "gpu/loops.cuh"

// A segment is in order if each two neighbours are, so every key is compared with the one before
// it.

namespace cubscope {
namespace {

/// The indices i at which `test(i)` holds, among those that follow another in their segment.
template <class Test>
Hits find_in_segments(Executor executor, Array keys, Ordering ordering, Test test) {
  const auto hit = [=] CUBSCOPE_HOST_DEVICE(std::size_t item) {
    const Segments::Place place = ordering.segments.locate(item, ordering.segment_length);
    return Hits::at(place.index, place.offset != 0 && test(place.index));
  };
  return fold<Hits>(executor, ordering.segments.items_in(keys.size), hit);
}

/// Never decreases along a sorted segment, whatever the direction.
CUBSCOPE_HOST_DEVICE std::uint64_t rank(Array keys, std::size_t i, Ordering ordering) {
  const std::uint64_t bits = keys.ordered(i);
  return (ordering.descending ? ~bits : bits) & ordering.bits.mask();
}

std::string describe(Ordering ordering, KeyType type) {
  const bool on_all_bits = (low_bits(bit_width(type)) & ~ordering.bits.mask()) == 0;
  return concat(ordering.descending ? "descending" : "ascending", " order",
                on_all_bits ? "" : " on bits " + to_string(ordering.bits));
}

}  // namespace

Findings check_order(Executor executor, Array keys, Ordering ordering) {
  const Hits inversions =
      find_in_segments(executor, keys, ordering, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
        return rank(keys, i - 1, ordering) > rank(keys, i, ordering);
      });
  if (!inversions.any()) {
    return {};
  }
  return {make_finding(
      Rule::order,
      concat(describe_element(executor, keys, inversions.first), " follows ",
             fetch_text(executor, keys, inversions.first - 1), ", against ",
             describe(ordering, keys.type), " (", inversions.count, " of ", keys.size, " keys)."),
      "check the direction, the bit range and the count; after a DoubleBuffer sort, read "
      "Current().")};
}

Findings check_stability(Executor executor, Array keys, Array positions, Ordering ordering) {
  const Hits swaps =
      find_in_segments(executor, keys, ordering, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
        return rank(keys, i - 1, ordering) == rank(keys, i, ordering) &&
               positions.raw(i - 1) > positions.raw(i);
      });
  if (!swaps.any()) {
    return {};
  }
  return {make_finding(
      Rule::stability,
      concat(describe_element(executor, keys, swaps.first), " came from position ",
             fetch_text(executor, positions, swaps.first), " but follows its equal from position ",
             fetch_text(executor, positions, swaps.first - 1), " (", swaps.count, " of ", keys.size,
             " keys)."),
      "use a radix sort or one of the Stable* calls where ties must keep their order.")};
}

}  // namespace cubscope
