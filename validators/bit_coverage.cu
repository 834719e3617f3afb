#include "validators/bit_coverage.hpp"

#include "validators/loops.cuh"

namespace cubscope {
namespace {

struct BitUnion {
  std::uint64_t bits = 0;

  CUBSCOPE_HOST_DEVICE void add(BitUnion other) { bits |= other.bits; }
};

}  // namespace

std::uint64_t varying_bits(Executor executor, Array keys) {
  const auto against_first = [=]
      CUBSCOPE_HOST_DEVICE(std::size_t i) { return BitUnion{keys.ordered(i) ^ keys.ordered(0)}; };
  return fold<BitUnion>(executor, keys.size, against_first).bits;
}

Findings check_bit_coverage(Executor executor, Array keys, BitRange range) {
  const int width = bit_width(keys.type);
  if (range.begin < 0 || range.begin > range.end || range.end > width) {
    return {make_finding(
        Rule::bit_range,
        concat("bits ", to_string(range), " are no range of a ", name_of(keys.type), " key."),
        concat("keep 0 <= begin_bit <= end_bit <= ", width, '.'))};
  }
  const std::uint64_t outside = ~range.mask();
  const Hits uncovered = find_all(executor, keys.size, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return ((keys.ordered(i) ^ keys.ordered(0)) & outside) != 0;
  });
  if (!uncovered.any()) {
    return {};
  }
  const BitRange needed = tight_range(varying_bits(executor, keys));
  return {make_finding(
      Rule::bit_range,
      concat(describe_element(executor, keys, uncovered.first), " differs from ",
             describe_element(executor, keys, 0), " outside bits ", to_string(range), '.'),
      concat("pass begin_bit = ", needed.begin, " and end_bit = ", needed.end,
             "; bits count from 0 and end_bit is exclusive."),
      Severity::warning)};
}

}  // namespace cubscope
