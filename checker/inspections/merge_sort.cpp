#include <algorithm>

#include "checker/inspections/inspection.hpp"
#include "checker/inspections/keys.hpp"
#include "checker/inspections/laws.hpp"

// Sorts by a comparator. It must be a strict weak ordering; the output then has the input's pairs,
// no key before the one it follows, and if the sort is stable, ties in their old order. The user's
// comparator is the only judge of order, so without one that may be run again nothing is validated.

namespace cubscope {
namespace {

/// A comparator that fails only on some keys would pass for a fault of CUB's, so it is tried again
/// on those around the wrong one.
Findings blame_comparator_first(const Inspection& inspection, Items keys, std::size_t index,
                                Finding finding) {
  std::vector<std::size_t> indices = spread_indices(keys.size, sampled_keys);
  const std::size_t first = index - std::min(index, sampled_keys / 2);
  for (std::size_t i = first; i < std::min(first + sampled_keys, keys.size); ++i) {
    indices.push_back(i);
  }
  const Findings laws = check_comparator(inspection, keys, indices);
  return laws.empty() ? Findings{std::move(finding)} : laws;
}

Findings check_comparator_order(Inspection& inspection, Items keys) {
  const Inversions inversions = find_inversions(inspection, keys);
  if (inversions.count == 0) {
    return {};
  }
  return blame_comparator_first(
      inspection, keys, inversions.first,
      make_finding(Rule::order,
                   concat(keys.name, '[', inversions.first, "] and the next key (",
                          inversions.count, " such pairs) are out of order."),
                   "mend this call's other findings."));
}

}  // namespace

Expectation inspect_merge_sort(Inspection& inspection) {
  const Call& call = inspection.call;
  if (!inspection.compare || call.keys_in.type.identity != call.keys_out.type.identity ||
      !has_address(call.keys_out)) {
    return inspection.skip_validation(has_address(call.keys_out) ? call.keys_in : call.keys_out);
  }
  const Items keys = inspection.input(call.keys_in);
  if (!keys.readable()) {
    return inspection.skip_validation(call.keys_in);
  }
  std::vector<std::size_t> indices = spread_indices(keys.size, sampled_keys);
  if (const std::optional<std::size_t> nan = find_nan(inspection, keys.numbers())) {
    indices.push_back(*nan);
  }
  const SortInput input(inspection, keys);
  const auto check = [&inspection, input] {
    const Items sorted = inspection.result(inspection.call.keys_out);
    Findings findings = check_comparator_order(inspection, sorted);
    // A broken comparator also loses items.
    if (std::ranges::count(findings, Rule::operator_law, &Finding::rule) == 0) {
      append(findings, input.check_kept(inspection));
    }
    if (findings.empty() && inspection.call.stable && input.keys.present()) {
      if (const auto swapped = find_swapped_tie(inspection, input, input.output(inspection))) {
        return blame_comparator_first(inspection, sorted, *swapped,
                                      explain_swap(sorted.name, *swapped));
      }
    }
    return findings;
  };
  return {check_comparator(inspection, keys, indices), check};
}

}  // namespace cubscope
