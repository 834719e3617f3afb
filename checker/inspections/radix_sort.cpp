#include <utility>

#include "checker/inspections/inspection.hpp"
#include "checker/inspections/keys.hpp"
#include "checker/inspections/sort_digest.hpp"
#include "probe/advice.hpp"
#include "validators/bit_coverage.hpp"
#include "validators/order.hpp"

// The sorts that order keys by their bits: radix, segmented radix and segmented. In each segment
// the output must have the input's pairs, in order on the call's bits, and with ties in their old
// order if the sort is stable. The order is left unjudged for a decomposer, for a NaN in a sort
// that compares, and where a range leaves a floating zero's place to the kernel.

namespace cubscope {
namespace {

/// What the rules of advice may rely on, of a call whose keys are numbers and were read.
CallSpec describe_sort(const Call& call, Array keys, const SortDigest& digest) {
  CallSpec spec;
  spec.key = keys.type;
  spec.bits =
      call.has_bits ? BitRange{call.begin_bit, call.end_bit} : BitRange{0, bit_width(keys.type)};
  spec.most_items = keys.size;
  spec.needed_bits = digest.needed_bits(keys.type, call.descending);
  return spec;
}

/// For a range that leaves out bits which the keys need. That can be deliberate, as when the low
/// bits hold an index, and then the result is in order all the same.
Findings check_range(Inspection& inspection, Array keys, Ordering ordering) {
  const Array sorted = inspection.result(inspection.call.keys_out).numbers();
  Findings findings =
      check_bit_coverage(inspection.executor, keys, ordering.bits, inspection.segments);
  const std::string given = to_string(std::exchange(ordering.bits, {}));
  if ((digest_sort(inspection.executor, sorted, {}, ordering).flaws & SortDigest::keys_fall) == 0) {
    for (Finding& finding : findings) {
      finding.severity = Severity::note;
      finding.message += " The result is in order on all bits this time.";
    }
  } else if (findings.empty()) {
    findings.push_back(make_warning(
        Rule::bit_range,
        concat("a descending sort takes a zero for -0, which differs from the other keys outside "
               "bits ",
               given, ", so the zeros are out of order."),
        ""));
  }
  for (Finding& finding : findings) {
    finding.fix = "widen the range; the one for all calls of this line follows at the end.";
  }
  return findings;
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

/// For a result that is sorted, and whose values do not tell whether its ties kept their order.
Findings check_ties(Inspection& inspection, const SortInput& input, Ordering ordering) {
  const Pairs output = input.output(inspection);
  const Origins origins = trace_origins(inspection, input, output);
  if (origins.swapped) {
    return {explain_swap(output.keys.name, *origins.swapped)};
  }
  return origins.positions.present()
             ? check_stability(inspection.executor, output.keys, origins.positions, ordering)
             : Findings{};
}

/// One reading passes most results. The validators run only to explain one, or to follow its ties.
Findings check_sorted(Inspection& inspection, const SortInput& input, const SortDigest& before,
                      Ordering ordering, bool order_is_known) {
  const bool stable = inspection.call.stable;
  const Pairs output = input.output(inspection);
  const SortDigest after = digest_sort(inspection.executor, output.keys, output.values, ordering);
  const bool passes = after.is_sort_of(before, stable);
  if (passes && !(stable && after.leaves_ties_open(before))) {
    return {};
  }
  Findings findings = passes ? Findings{} : input.check_kept(inspection);
  if (!order_is_known) {
    inspection.skip_validation("its bit range leaves the place of a zero open");
    return findings;
  }
  append(findings, passes ? Findings{} : check_order(inspection.executor, output.keys, ordering));
  if (!findings.empty() || !stable) {
    return findings;
  }
  return passes ? check_ties(inspection, input, ordering)
                : check_stability(inspection.executor, output.keys, output.values, ordering);
}

/// `spec` knows nothing of keys that have no `KeyType`, such as 128-bit integers.
Findings advise_on_segments(Inspection& inspection, Array keys, CallSpec spec) {
  const Call& call = inspection.call;
  const bool are_numbers = spec.key.known().has_value();
  // The search for a NaN is another pass over the keys, so it is made only if a note needs it.
  const auto comparison_will_do = [&] {
    if (!are_numbers) {
      return !call.has_bits ||
             call.end_bit - call.begin_bit == static_cast<int>(8 * call.keys_in.stride);
    }
    spec.has_nan = find_nan(inspection, keys).has_value();
    return compares_as_radix(spec);
  };
  return check_segment_lengths(call, inspection.segment_list, are_numbers && suits_own_sorts(spec),
                               comparison_will_do);
}

}  // namespace

Expectation inspect_radix_sort(Inspection& inspection) {
  const Call& call = inspection.call;
  const bool has_bit_order = !call.decomposed && key_type_of(call.keys_in.type);
  const SortInput input(inspection, inspection.input(call.keys_in));
  if (!input.keys.present() && !input.values.present()) {
    return {};
  }
  if (!has_bit_order) {
    inspection.skip_validation("the order that a decomposer gives is not known");
  }
  const Ordering ordering{
      .descending = call.descending,
      .bits = has_bit_order && call.has_bits ? BitRange{call.begin_bit, call.end_bit} : BitRange{},
      .segments = inspection.segments};
  const bool is_digested = has_bit_order && input.keys.present() && has_address(call.keys_out);
  const SortDigest before =
      is_digested ? digest_sort(inspection.executor, input.keys, input.values, ordering)
                  : SortDigest{};
  Expectation expectation;
  bool order_is_known = has_bit_order;

  // The bits that the keys need, against those that the call gives.
  const CallSpec spec = is_digested ? describe_sort(call, input.keys, before) : CallSpec{};
  bool omits_bits = false;
  if (is_digested && call.has_bits) {
    inspection.surveyed_sort = spec;
    omits_bits = omits_needed_bits(spec);
    // If it needs more for a zero's sake, where that goes depends on which kernel sorts it.
    order_is_known = !omits_bits || spec.needed_bits.need() == before.varying_bits;
  }
  if (is_segmented(call)) {
    inspection.shape_advice = advise_on_segments(inspection, input.keys, spec);
  }
  if (const std::optional<std::size_t> nan = find_nan(inspection, input.keys, call.has_bits)) {
    expectation.findings.push_back(explain_nan(inspection, input.keys, *nan));
    if (!call.has_bits) {
      inspection.skip_validation("a NaN leaves the order open");
      return expectation;
    }
  }

  expectation.check_result = [=, &inspection] {
    Findings findings = omits_bits ? check_range(inspection, input.keys, ordering) : Findings{};
    append(findings, is_digested ? check_sorted(inspection, input, before, ordering, order_is_known)
                                 : input.check_kept(inspection));
    append(findings, is_segmented(inspection.call) && input.keys.present() ? check_gaps(inspection)
                                                                           : Findings{});
    return findings;
  };
  return expectation;
}

}  // namespace cubscope
