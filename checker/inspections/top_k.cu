#include "checker/inspections/inspection.hpp"
#include "checker/inspections/keys.hpp"
#include "checker/inspections/placement.hpp"
#include "gpu/prefix.cuh"
#include "validators/multiset.hpp"

// Top-k. CUB promises no order of the results, nor which of the keys that tie at the threshold it
// takes. So the worst key taken sets the threshold: every pair that beats it must be taken, and
// those at it must be some of the input's.

namespace cubscope {
namespace {

/// A larger one is taken first.
CUBSCOPE_HOST_DEVICE std::uint64_t merit(Array keys, std::size_t i, bool takes_largest) {
  return takes_largest ? keys.ordered(i) : ~keys.ordered(i);
}

struct Least {
  std::uint64_t value = UINT64_MAX;

  CUBSCOPE_HOST_DEVICE void add(Least other) { value = other.value < value ? other.value : value; }
};

struct AroundThreshold {
  PairSet better;
  std::size_t ties = 0;

  CUBSCOPE_HOST_DEVICE void add(const AroundThreshold& other) {
    better.add(other.better);
    ties += other.ties;
  }
};

AroundThreshold split_at(Executor executor, Pairs pairs, std::uint64_t threshold,
                         bool takes_largest) {
  return fold<AroundThreshold>(executor, pairs.keys.size, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    const std::uint64_t own = merit(pairs.keys, i, takes_largest);
    return AroundThreshold{own > threshold ? PairSet::of(pairs.keys, pairs.values, i) : PairSet{},
                           own == threshold ? 1U : 0U};
  });
}

/// The values of the `count` keys whose merit is `threshold`.
Array values_of_ties(Inspection& inspection, Pairs pairs, std::uint64_t threshold,
                     std::size_t count) {
  const Array ties = inspection.allocate("", pairs.values.type, count);
  const bool takes_largest = inspection.call.descending;
  const auto is_tie = [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return WrappingSum{merit(pairs.keys, i, takes_largest) == threshold ? 1U : 0U};
  };
  const auto keep = [=]
      CUBSCOPE_HOST_DEVICE(std::size_t i, WrappingSum before, WrappingSum through) {
        if (through.value != before.value) {
          ties.set_raw(before.value, pairs.values.raw(i));
        }
        return WrappingSum{};
      };
  fold_prefixes<WrappingSum, WrappingSum>(inspection.executor, pairs.keys.size, is_tie, keep);
  return ties;
}

/// All that beats the worst key taken is taken, and the pairs with that key are the input's.
Findings check_taken(Inspection& inspection, Pairs input, Pairs output) {
  const Executor executor = inspection.executor;
  const bool takes_largest = inspection.call.descending;
  const auto worst =
      fold<Least>(executor, output.keys.size, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
        return Least{merit(output.keys, i, takes_largest)};
      });
  const AroundThreshold given = split_at(executor, input, worst.value, takes_largest);
  const AroundThreshold taken = split_at(executor, output, worst.value, takes_largest);
  if (taken.ties > given.ties) {
    return {make_finding(Rule::duplicate,
                         concat(output.keys.name, " has its worst key more often than the input."),
                         "mend this call's other findings.")};
  }
  if (output.values.present()) {
    const MultisetDifference ties =
        subtract(executor, {values_of_ties(inspection, input, worst.value, given.ties)},
                 {values_of_ties(inspection, output, worst.value, taken.ties)});
    if (ties.duplicated.count + ties.foreign.count != 0) {
      return {make_finding(
          Rule::value,
          concat(output.values.name, " gives the worst key values that it lacks in the input."),
          "mend this call's other findings.")};
    }
  }
  return check_same_pairs(taken.better, given.better, output.keys.name);
}

}  // namespace

Expectation inspect_top_k(Inspection& inspection) {
  const Call& call = inspection.call;
  const std::size_t k = std::min(size_of(call.items), size_of(call.second_items));
  if (call.decomposed || k == 0) {
    return inspection.skip_validation(k == 0 ? "it has no items"
                                             : "the order that a decomposer gives is not known");
  }
  const SortInput input(inspection, inspection.input(call.keys_in));
  if (!input.keys.present() || !has_address(call.keys_out)) {
    return inspection.skip_validation(call.keys_out);
  }
  return {{}, [&inspection, &call, input, k] {
            const Array values =
                input.values.present() ? inspection.result(call.values_out, k).words() : Array{};
            return check_taken(inspection, {input.keys, input.values},
                               {inspection.result(call.keys_out, k).words(), values});
          }};
}

}  // namespace cubscope
