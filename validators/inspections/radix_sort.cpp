#include "validators/bit_coverage.hpp"
#include "validators/inspections/inspection.hpp"
#include "validators/inspections/keys.hpp"
#include "validators/order.hpp"

// The sorts that order keys by their bits: radix, segmented radix and segmented.

namespace cubscope {
namespace {

/// As in a large sort on sm_90.
int passes(BitRange range) { return (range.end - range.begin + 7) / 8; }

Findings check_range(const Inspection& inspection, Array keys, BitRange range) {
  const std::uint64_t varying = varying_bits(inspection.executor, keys, inspection.segments);
  if ((varying & ~range.mask()) != 0) {
    return check_bit_coverage(inspection.executor, keys, range, inspection.segments);
  }
  // Below this, a sort takes the time of its launch.
  constexpr std::size_t worth_tuning = 512;
  const BitRange tight = tight_range(varying);
  if (varying == 0 || keys.size < worth_tuning || 2 * passes(tight) > passes(range)) {
    return {};
  }
  return {make_note(
      Rule::slow_shape,
      concat("the keys differ only in bits ", to_string(tight), " of ", to_string(range), ", so ",
             passes(range) - passes(tight), " of ", passes(range), " passes change nothing."),
      concat("if that always holds, pass begin_bit = ", tight.begin, " and end_bit = ", tight.end,
             '.'))};
}

}  // namespace

Expectation inspect_radix_sort(Inspection& inspection) {
  const Call& call = inspection.call;
  const bool has_bit_order = !call.decomposed && key_type_of(call.keys_in.type);
  const SortInput input(inspection, inspection.input(call.keys_in));
  if (!input.keys.present() && !input.values.present()) {
    return {};
  }
  Ordering ordering{.descending = call.descending, .segments = inspection.segments};
  Expectation expectation;
  bool order_is_known = has_bit_order;

  if (has_bit_order && call.has_bits) {
    ordering.bits = {call.begin_bit, call.end_bit};
    expectation.findings = check_range(inspection, input.keys, ordering.bits);
  }
  if (const std::optional<std::size_t> nan = find_nan(inspection, input.keys, call.has_bits)) {
    order_is_known = has_bit_order && call.has_bits;
    expectation.findings.push_back(make_note(
        Rule::surprise,
        concat(describe_element(inspection.executor, input.keys, *nan),
               call.has_bits
                   ? " has its sign bit set, so it sorts below -inf; other NaNs sort above +inf."
                   : ": where a NaN goes depends on the length of its segment, and it can leave "
                     "other keys out of order."),
        call.has_bits ? "clear the sign of NaNs first, if all are to end up together."
                      : "remove NaNs first, or use DeviceSegmentedRadixSort."));
    if (!order_is_known) {
      return expectation;
    }
  }

  expectation.check_result = [&inspection, input, ordering, order_is_known] {
    Findings findings = input.check_kept(inspection);
    if (order_is_known) {
      const Array keys = inspection.result(inspection.call.keys_out).numbers();
      append(findings, check_order(inspection.executor, keys, ordering));
      if (const Array positions = input.positions(inspection);
          findings.empty() && positions.present()) {
        findings = check_stability(inspection.executor, keys, positions, ordering);
      }
    }
    return findings;
  };
  return expectation;
}

}  // namespace cubscope
