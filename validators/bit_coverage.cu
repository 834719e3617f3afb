#include "validators/bit_coverage.hpp"

#include "core/bit_advice.hpp"
#include "gpu/loops.cuh"

namespace cubscope {
namespace {

CUBSCOPE_HOST_DEVICE std::uint64_t against_first(Array keys, Segments::Place place) {
  return keys.ordered(place.index) ^ keys.ordered(place.index - place.offset);
}

/// The first of the keys that differ from their segment's first in the `outside` bits.
struct Uncovered {
  std::size_t index = SIZE_MAX;
  std::size_t segment_begin = 0;

  CUBSCOPE_HOST_DEVICE void add(Uncovered other) { *this = other.index < index ? other : *this; }
};

}  // namespace

std::uint64_t varying_bits(Executor executor, Array keys, Segments segments) {
  const auto difference = [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return BitUnion{against_first(keys, segments.locate(i))};
  };
  return fold<BitUnion>(executor, segments.items_in(keys.size), difference).bits;
}

BitRange needed_range(Executor executor, Array keys, bool descending) {
  const auto is_zero = [=]
      CUBSCOPE_HOST_DEVICE(std::size_t i) { return keys.ordered(i) == ordered_bits(keys.type, 0); };
  const bool has_zero = find_all(executor, keys.size, is_zero).any();
  return tight_range(needed_bits(keys.type, varying_bits(executor, keys), has_zero, descending));
}

Findings check_bit_bounds(BitRange range, int width, std::string_view key) {
  if (range.begin >= 0 && range.begin <= range.end && range.end <= width) {
    return {};
  }
  return {make_finding(Rule::bit_range,
                       concat("bits ", to_string(range), " are no range of a ", key, " key."),
                       concat("keep 0 <= begin_bit <= end_bit <= ", width, '.'))};
}

Findings check_bit_coverage(Executor executor, Array keys, BitRange range, Segments segments) {
  const int width = bit_width(keys.type);
  Findings bounds = check_bit_bounds(range, width, name_of(keys.type));
  if (!bounds.empty() || range.end - range.begin == width) {
    return bounds;
  }
  const std::uint64_t outside = ~range.mask();
  const auto uncovered = [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    const Segments::Place place = segments.locate(i);
    return (against_first(keys, place) & outside) != 0
               ? Uncovered{place.index, place.index - place.offset}
               : Uncovered{};
  };
  const auto first = fold<Uncovered>(executor, segments.items_in(keys.size), uncovered);
  if (first.index == SIZE_MAX) {
    return {};
  }
  const BitRange needed = tight_range(varying_bits(executor, keys, segments));
  return {make_finding(Rule::bit_range,
                       concat(describe_element(executor, keys, first.index), " differs from ",
                              describe_element(executor, keys, first.segment_begin),
                              " outside bits ", to_string(range), '.'),
                       concat("pass begin_bit = ", needed.begin, " and end_bit = ", needed.end,
                              "; bits count from 0 and end_bit is exclusive."),
                       Severity::warning)};
}

}  // namespace cubscope
