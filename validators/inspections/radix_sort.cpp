#include "core/bit_advice.hpp"
#include "validators/bit_coverage.hpp"
#include "validators/inspections/inspection.hpp"
#include "validators/inspections/keys.hpp"
#include "validators/inspections/sort_digest.hpp"
#include "validators/order.hpp"

// The sorts that order keys by their bits: radix, segmented radix and segmented.

namespace cubscope {
namespace {

Findings check_range(const Inspection& inspection, Array keys, BitRange range,
                     std::uint64_t varying) {
  if ((varying & ~range.mask()) != 0) {
    return check_bit_coverage(inspection.executor, keys, range, inspection.segments);
  }
  // Below this, a sort takes the time of its launch.
  constexpr std::size_t worth_tuning = 512;
  const BitRange tight = tight_range(varying);
  if (varying == 0 || keys.size < worth_tuning || 2 * radix_passes(tight) > radix_passes(range)) {
    return {};
  }
  return {make_note(Rule::slow_shape,
                    concat("the keys differ only in bits ", to_string(tight), " of ",
                           to_string(range), ", so ", radix_passes(range) - radix_passes(tight),
                           " of ", radix_passes(range), " passes change nothing."),
                    concat("if that always holds, pass begin_bit = ", tight.begin,
                           " and end_bit = ", tight.end, '.'))};
}

Finding explain_nan(const Inspection& inspection, Array keys, std::size_t index) {
  const Call& call = inspection.call;
  return make_note(
      Rule::surprise,
      concat(describe_element(inspection.executor, keys, index),
             call.has_bits
                 ? " has its sign bit set, so it sorts below -inf; other NaNs sort above +inf."
                 : ": where a NaN goes depends on the length of its segment, and it can leave "
                   "other keys out of order."),
      call.has_bits ? "clear the sign of NaNs first, if all are to end up together."
                    : "remove NaNs first, or use DeviceSegmentedRadixSort.");
}

bool passes_at_a_glance(Inspection& inspection, const SortInput& input, const SortDigest& before,
                        Ordering ordering) {
  const Call& call = inspection.call;
  const Array keys = inspection.result(call.keys_out).words();
  const Array values =
      input.values.present() ? inspection.result(call.values_out).words() : Array{};
  return keys.present() &&
         digest_sort(inspection.executor, keys, values, ordering).is_sort_of(before, call.stable);
}

}  // namespace

Expectation inspect_radix_sort(Inspection& inspection) {
  const Call& call = inspection.call;
  const bool has_bit_order = !call.decomposed && key_type_of(call.keys_in.type);
  const SortInput input(inspection, inspection.input(call.keys_in));
  if (!input.keys.present() && !input.values.present()) {
    return {};
  }
  const Ordering ordering{
      .descending = call.descending,
      .bits = has_bit_order && call.has_bits ? BitRange{call.begin_bit, call.end_bit} : BitRange{},
      .segments = inspection.segments};
  const bool is_digested = has_bit_order && input.keys.present();
  const SortDigest before =
      is_digested ? digest_sort(inspection.executor, input.keys, input.values, ordering)
                  : SortDigest{};
  Expectation expectation;
  bool order_is_known = has_bit_order;

  if (is_digested && call.has_bits) {
    expectation.findings = check_range(inspection, input.keys, ordering.bits, before.varying_bits);
  }
  if (const std::optional<std::size_t> nan = find_nan(inspection, input.keys, call.has_bits)) {
    order_is_known = has_bit_order && call.has_bits;
    expectation.findings.push_back(explain_nan(inspection, input.keys, *nan));
    if (!order_is_known) {
      return expectation;
    }
  }

  expectation.check_result = [=, &inspection] {
    if (is_digested && passes_at_a_glance(inspection, input, before, ordering)) {
      return Findings{};
    }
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
