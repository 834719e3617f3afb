#include "probe/inspections/inspection.hpp"
#include "probe/inspections/keys.hpp"
#include "probe/inspections/laws.hpp"
#include "probe/inspections/pair_hash.cuh"
#include "probe/inspections/placement.hpp"
#include "validators/defects.hpp"

// The calls that take sorted inputs. Each item's fate follows from its place among equal keys,
// which a search of both inputs tells.

namespace cubscope {
namespace {

using checked::Variety;

/// Numbers that are sorted by `<` or by `>`, and have no NaN.
struct SortedKeys {
  Array keys;
  bool descending = false;

  [[nodiscard]] CUBSCOPE_HOST_DEVICE std::uint64_t rank_key(Array array, std::size_t i) const {
    return descending ? ~array.ordered(i) : array.ordered(i);
  }

  /// How many keys come before `other[i]`, or else not after it.
  [[nodiscard]] CUBSCOPE_HOST_DEVICE std::size_t bound(Array other, std::size_t i,
                                                       bool with_ties) const {
    const std::uint64_t key = rank_key(other, i);
    std::size_t low = 0;
    for (std::size_t high = keys.size; low < high;) {
      const std::size_t middle = (low + high) / 2;
      const std::uint64_t here = rank_key(keys, middle);
      if (here < key || (with_ties && here == key)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
};

Hits find_inversions(Inspection& inspection, Items keys) {
  if (keys.size < 2) {
    return {};
  }
  const bool has_functor = inspection.call.compare.apply != nullptr;
  const Array inverted = has_functor ? compare_neighbours(inspection, keys, false) : Array{};
  const Array numbers = keys.numbers();
  const bool descending = inspection.call.descending;
  return find_all(inspection.executor, keys.size - 1, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return has_functor ? inverted.raw(i) != 0
                       : Number::at(numbers, descending ? i : i + 1) <
                             Number::at(numbers, descending ? i + 1 : i);
  });
}

bool can_be_ordered(const Call& call, Items keys) {
  return keys.size == 0 ||
         (call.compare.apply != nullptr ? keys.readable()
                                        : call.is_standard && keys.numbers().present());
}

Findings check_is_sorted(Inspection& inspection, Items keys, const char* which) {
  if (inspection.call.compare.apply != nullptr && keys.size != 0) {
    if (Findings laws = check_comparator(inspection, keys, spread_indices(keys.size, sampled_keys));
        !laws.empty()) {
      return laws;
    }
  }
  const Hits inversions = find_inversions(inspection, keys);
  if (!inversions.any()) {
    return {};
  }
  const auto key = [&](std::size_t i) {
    return keys.numbers().present() ? describe_element(inspection.executor, keys.numbers(), i)
                                    : concat(keys.name, '[', i, ']');
  };
  return {
      make_finding(Rule::precondition,
                   concat("the ", which, " is not sorted: ", key(inversions.first + 1), " follows ",
                          key(inversions.first), " (", inversions.count, " such places)."),
                   "sort it first, with the comparator that this call is given.")};
}

/// One input of a merge or a set operation.
struct SortedInput {
  SortedKeys sorted;
  Array values;
};

/// The pairs of `own` that the result has. Of a key that `other` has m times, the first m are
/// matched.
PairSet kept_from(Executor executor, SortedInput own, SortedKeys other, bool keeps_matched,
                  bool keeps_unmatched) {
  const auto term = [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    const Array keys = own.sorted.keys;
    bool is_kept = keeps_matched;
    if (keeps_matched != keeps_unmatched) {
      const std::size_t matches = other.bound(keys, i, true) - other.bound(keys, i, false);
      is_kept = (i - own.sorted.bound(keys, i, false) < matches) == keeps_matched;
    }
    return is_kept ? PairSet::of(keys, own.values, i) : PairSet{};
  };
  return fold<PairSet>(executor, own.sorted.keys.size, term);
}

PairSet expected_pairs(Executor executor, Variety variety, const SortedInput& first,
                       const SortedInput& second) {
  const bool is_merge = variety == Variety::none;
  const bool is_union = is_merge || variety == Variety::set_union;
  PairSet kept =
      kept_from(executor, first, second.sorted, is_union || variety == Variety::set_intersection,
                variety != Variety::set_intersection);
  kept.add(kept_from(executor, second, first.sorted, is_merge,
                     is_union || variety == Variety::set_symmetric_difference));
  return kept;
}

bool has_bit_order(const Inspection& inspection, Items first, Items second) {
  const auto is_plain = [&](Items keys) {
    return keys.size == 0 || (keys.numbers().present() && !find_nan(inspection, keys.numbers()));
  };
  return inspection.call.is_standard && first.type.identity == second.type.identity &&
         is_plain(first) && is_plain(second);
}

Defects judge_positions(const Inspection& inspection, SortedKeys sorted, Array needles,
                        Array output) {
  const Variety variety = inspection.call.variety;
  const auto judge = [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    const std::size_t position = sorted.bound(needles, i, variety != Variety::lower_bound);
    const bool is_there =
        variety == Variety::binary_search && position != sorted.bound(needles, i, false);
    return Defects::on_integer(
        output, i,
        variety == Variety::binary_search ? static_cast<std::size_t>(is_there) : position);
  };
  return fold<Defects>(inspection.executor, needles.size, judge);
}

Expectation expect_positions(Inspection& inspection, Items keys, Items wanted) {
  const Call& call = inspection.call;
  if (!has_bit_order(inspection, keys, wanted)) {
    return inspection.overlook("a search is followed only on numbers of one type, by < or >");
  }
  const auto check = [&inspection, sorted = SortedKeys{keys.numbers(), call.descending},
                      needles = wanted.numbers()] {
    const Array output = inspection.result(inspection.call.values_out, needles.size).numbers();
    if (!output.present()) {
      return inspection.overlook(inspection.call.values_out).findings;
    }
    return explain_counts(inspection.executor, output,
                          judge_positions(inspection, sorted, needles, output));
  };
  return {{}, check};
}

Expectation expect_combination(Inspection& inspection, Items first, Items second) {
  const Call& call = inspection.call;
  if (call.primitive == Primitive::set_operation && !has_bit_order(inspection, first, second)) {
    return inspection.overlook(
        "a set operation is followed only on numbers of one type, by < or >");
  }
  const auto fits = [](const Operand& out, Items items) {
    return has_address(out) && items.type.identity == out.type.identity &&
           (items.size == 0 || items.words().present());
  };
  if (!fits(call.keys_out, first) || !fits(call.keys_out, second)) {
    return inspection.overlook(call.keys_out);
  }
  Items first_values = inspection.input(call.values_in, first.size);
  Items second_values = inspection.input(call.second_values, second.size);
  const bool has_values = fits(call.values_out, first_values) &&
                          (!present(call.second_values) || fits(call.values_out, second_values));
  if (!has_values) {
    first_values = second_values = {};
    if (present(call.values_out)) {
      inspection.overlook(call.values_out);
    }
  }
  const PairSet expected = expected_pairs(
      inspection.executor, call.variety, {{first.words(), call.descending}, first_values.words()},
      {{second.words(), call.descending}, second_values.words()});
  if (present(call.count_out)) {
    inspection.extents.counts = {expected.count, 0, 0};
  }
  const auto check = [&inspection, &call, expected, has_values] {
    const Items keys = inspection.result(call.keys_out, expected.count);
    const Array values =
        has_values ? inspection.result(call.values_out, expected.count).words() : Array{};
    Findings findings = present(call.count_out) ? check_counts(inspection) : Findings{};
    append(findings, check_same_pairs(fold<PairSet>(inspection.executor, keys.size,
                                                    EveryPair{keys.words(), values}),
                                      expected, keys.name));
    if (const Hits inversions = find_inversions(inspection, keys); inversions.any()) {
      findings.push_back(make_finding(
          Rule::order,
          concat(keys.name, '[', inversions.first, "] and the next key are out of order."),
          "mend this call's other findings."));
    }
    return findings;
  };
  return {{}, check};
}

}  // namespace

Expectation inspect_sorted_ranges(Inspection& inspection) {
  const Call& call = inspection.call;
  const bool is_search = call.primitive == Primitive::search;
  const Items first = inspection.input(call.keys_in, size_of(call.items));
  const Items second = inspection.input(call.second_keys, size_of(call.second_items));
  if (!can_be_ordered(call, first) || (!is_search && !can_be_ordered(call, second))) {
    return inspection.overlook(first.readable() ? call.second_keys : call.keys_in);
  }
  Findings findings =
      check_is_sorted(inspection, first, is_search ? "range to search" : "first input");
  append(findings, is_search ? Findings{} : check_is_sorted(inspection, second, "second input"));
  if (!findings.empty()) {
    return {findings};
  }
  return is_search ? expect_positions(inspection, first, second)
                   : expect_combination(inspection, first, second);
}

}  // namespace cubscope
