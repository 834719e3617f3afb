#include "validators/bit_coverage.hpp"

#include "gpu/loops.cuh"

namespace cubscope {
namespace {

/// The first of the keys that differ from their segment's first in the `outside` bits.
struct Uncovered {
  std::size_t index = SIZE_MAX;
  std::size_t segment_begin = 0;

  CUBSCOPE_HOST_DEVICE void add(Uncovered other) { *this = other.index < index ? other : *this; }
};

}  // namespace

KeyFacts survey_keys(Executor executor, Array keys, Segments segments) {
  const auto facts_of = [=] CUBSCOPE_HOST_DEVICE(std::size_t item) {
    const Segments::Place place = segments.locate(item);
    const std::size_t before = place.offset == 0 ? place.index : place.index - 1;
    return KeyFacts::of(keys.type, keys.raw(before), keys.raw(place.index));
  };
  return fold<KeyFacts>(executor, segments.items_in(keys.size), facts_of);
}

BitRange needed_range(Executor executor, Array keys, bool descending) {
  return tight_range(survey_keys(executor, keys).needed_bits(keys.type, descending));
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
    const std::size_t begin = place.index - place.offset;
    return ((keys.ordered(place.index) ^ keys.ordered(begin)) & outside) != 0
               ? Uncovered{place.index, begin}
               : Uncovered{};
  };
  const auto first = fold<Uncovered>(executor, segments.items_in(keys.size), uncovered);
  if (first.index == SIZE_MAX) {
    return {};
  }
  const BitRange needed = tight_range(survey_keys(executor, keys, segments).varying);
  return {make_finding(Rule::bit_range,
                       concat(describe_element(executor, keys, first.index), " differs from ",
                              describe_element(executor, keys, first.segment_begin),
                              " outside bits ", to_string(range), '.'),
                       concat("pass begin_bit = ", needed.begin, " and end_bit = ", needed.end,
                              "; bits count from 0 and end_bit is exclusive."),
                       Severity::warning)};
}

}  // namespace cubscope
