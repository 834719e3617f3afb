#include <cstring>
#include <utility>

#include "checker/inspections/inspection.hpp"
#include "checker/inspections/keys.hpp"
#include "checker/inspections/laws.hpp"
#include "checker/inspections/placement.hpp"
#include "gpu/loops.cuh"
#include "validators/defects.hpp"
#include "validators/permutation.hpp"

// Merges, set operations and searches. Their inputs must be sorted by the call's comparator, which
// is checked first. Whether an item is kept, and where, then follows from its place among equal
// keys, which a search of both inputs tells. That needs numbers without a NaN, ordered by `<` or
// `>`. With any other comparator only a merge's result is judged.

namespace cubscope {
namespace {

using checked::Variety;

constexpr const char* searched_otherwise =
    "a search is followed only on numbers of one type, by < or >";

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

bool can_be_ordered(const Inspection& inspection, Items keys) {
  return keys.size == 0 ||
         (inspection.compare ? keys.readable()
                             : inspection.call.is_standard && keys.numbers().present());
}

Findings check_is_sorted(Inspection& inspection, Items keys, const char* which) {
  if (inspection.compare && keys.size != 0) {
    if (Findings laws = check_comparator(inspection, keys, spread_indices(keys.size, sampled_keys));
        !laws.empty()) {
      return laws;
    }
  }
  const Inversions inversions = find_inversions(inspection, keys);
  if (inversions.count == 0) {
    return {};
  }
  const auto key = [&](std::size_t i) { return keys.describe(inspection.executor, i); };
  return {
      make_finding(Rule::precondition,
                   concat("the ", which, " is not sorted: ", key(inversions.first + 1), " follows ",
                          key(inversions.first), " (", inversions.count, " such places)."),
                   "sort it first, with the comparator that this call is given.")};
}

/// The bytes of pointers to the items, which is what the comparator of a search takes.
std::vector<std::uint8_t> addresses_of(Items items, const std::vector<std::size_t>& indices) {
  std::vector<std::uint8_t> bytes(indices.size() * sizeof(void*));
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const void* address = items.at(indices[i]);
    std::memcpy(&bytes[i * sizeof(address)], static_cast<const void*>(&address), sizeof(address));
  }
  return bytes;
}

/// A search needs no more than this: the keys that come before a wanted one are the first keys. Its
/// comparator is given only one of each, which need not be alike.
Findings check_is_partitioned(Inspection& inspection, Items keys, Items wanted, bool keys_first) {
  const std::vector<std::size_t> sampled = spread_indices(keys.size, 1024);
  std::vector<std::size_t> of_keys;
  std::vector<std::size_t> of_wanted;
  for (const std::size_t one : spread_indices(wanted.size, sampled_keys)) {
    of_keys.insert(of_keys.end(), sampled.begin(), sampled.end());
    of_wanted.insert(of_wanted.end(), sampled.size(), one);
  }
  const std::vector<std::uint8_t> left = addresses_of(keys, of_keys);
  const std::vector<std::uint8_t> right = addresses_of(wanted, of_wanted);
  const std::vector<std::uint8_t> answers = inspection.apply(
      inspection.compare, keys_first ? left : right, keys_first ? right : left, of_keys.size(), 1);
  const auto comes_before = [&](std::size_t i) { return (answers[i] != 0) == keys_first; };
  for (std::size_t i = 1; i < answers.size(); ++i) {
    if (of_wanted[i] == of_wanted[i - 1] && comes_before(i) && !comes_before(i - 1)) {
      return {make_finding(Rule::precondition,
                           concat("the range to search is not sorted: ", keys.name, '[', of_keys[i],
                                  "] comes before ", wanted.name, '[', of_wanted[i], "], but ",
                                  keys.name, '[', of_keys[i - 1], "] does not."),
                           "sort it first, with the comparator that this call is given.")};
    }
  }
  return {};
}

/// One input of a merge or a set operation.
struct SortedInput {
  SortedKeys sorted;
  Array values;
};

/// What the result has of one input. Of a key that the other has m times, the first m are matched.
struct Share {
  bool keeps_matched;
  bool keeps_unmatched;
  int shift;  ///< A pair's rank among its ties changes by so many times m.
};

/// The pairs of `own` that the result must have. If it is stable, each has its rank among its ties.
PairSet kept_from(const Inspection& inspection, SortedInput own, SortedKeys other, Share share) {
  const bool stable = inspection.call.stable;
  const auto term = [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    const Array keys = own.sorted.keys;
    const std::size_t matches = other.bound(keys, i, true) - other.bound(keys, i, false);
    const std::size_t rank = i - own.sorted.bound(keys, i, false);
    if (!(rank < matches ? share.keeps_matched : share.keeps_unmatched)) {
      return PairSet{};
    }
    return stable ? PairSet::of(keys, own.values, i, rank + (share.shift * matches))
                  : PairSet::of(keys, own.values, i);
  };
  return fold<PairSet>(inspection.executor, own.sorted.keys.size, term);
}

/// Of the first input and of the second. A merge keeps all, and puts the second's ties last.
std::pair<Share, Share> shares_in(Variety variety) {
  switch (variety) {
    case Variety::set_union:
      return {{true, true, 0}, {false, true, 0}};
    case Variety::set_intersection:
      return {{true, false, 0}, {false, false, 0}};
    case Variety::set_difference:
      return {{false, true, -1}, {false, false, 0}};
    case Variety::set_symmetric_difference:
      return {{false, true, -1}, {false, true, -1}};
    default:
      return {{true, true, 0}, {true, true, 1}};
  }
}

PairSet expected_pairs(const Inspection& inspection, const SortedInput& first,
                       const SortedInput& second) {
  const auto [of_first, of_second] = shares_in(inspection.call.variety);
  PairSet kept = kept_from(inspection, first, second.sorted, of_first);
  kept.add(kept_from(inspection, second, first.sorted, of_second));
  return kept;
}

PairSet written_pairs(const Inspection& inspection, const SortedInput& output) {
  return kept_from(inspection, output, {}, {true, true, 0});
}

Findings check_in_order(Inspection& inspection, Items keys) {
  const Inversions inversions = find_inversions(inspection, keys);
  if (inversions.count == 0) {
    return {};
  }
  return {make_finding(
      Rule::order, concat(keys.name, '[', inversions.first, "] and the next key are out of order."),
      "mend this call's other findings.")};
}

Array joined(Inspection& inspection, Items first, Items second) {
  const std::size_t size = first.type.size;
  Items both{first.name, first.type, nullptr, first.size + second.size};
  both.data = inspection.allocate("", KeyType::u8, both.size * size).as<std::uint8_t>();
  inspection.executor.copy(both.data, first.data, first.size * size);
  inspection.executor.copy(both.at(first.size), second.data, second.size * size);
  return both.words();
}

/// By a comparator of the user's, a merge is a sort of its two inputs in a row.
Findings check_merged(Inspection& inspection, Pairs input) {
  const Call& call = inspection.call;
  const Items keys = inspection.result(call.keys_out, input.keys.size);
  const Pairs output{keys.words(), input.values.present()
                                       ? inspection.result(call.values_out, keys.size).words()
                                       : Array{}};
  Findings findings = check_permutation(inspection.executor, {input.keys, input.values},
                                        {output.keys, output.values});
  append(findings, check_in_order(inspection, keys));
  if (findings.empty() && call.stable) {
    if (const std::optional<std::size_t> swapped = find_swapped_tie(inspection, input, output)) {
      findings.push_back(explain_swap(keys.name, *swapped));
    }
  }
  return findings;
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
    return inspection.skip_validation(searched_otherwise);
  }
  const auto check = [&inspection, sorted = SortedKeys{keys.numbers(), call.descending},
                      needles = wanted.numbers()] {
    const Array output = inspection.result(inspection.call.values_out, needles.size).numbers();
    if (!output.present()) {
      return inspection.skip_validation(inspection.call.values_out).findings;
    }
    return explain_counts(inspection.executor, output,
                          judge_positions(inspection, sorted, needles, output));
  };
  return {{}, check};
}

Expectation expect_combination(Inspection& inspection, Items first, Items second) {
  const Call& call = inspection.call;
  const bool by_bits = has_bit_order(inspection, first, second);
  if (call.primitive == Primitive::set_operation && !by_bits) {
    return inspection.skip_validation(
        "a set operation is followed only on numbers of one type, by < or >");
  }
  const auto fits = [](const Operand& out, Items items) {
    return has_address(out) && items.type.identity == out.type.identity &&
           (items.size == 0 || items.words().present());
  };
  if (!fits(call.keys_out, first) || !fits(call.keys_out, second)) {
    return inspection.skip_validation(call.keys_out);
  }
  Items first_values = inspection.input(call.values_in, first.size);
  Items second_values = inspection.input(call.second_values, second.size);
  const bool has_values = fits(call.values_out, first_values) &&
                          (!present(call.second_values) || fits(call.values_out, second_values));
  if (!has_values) {
    first_values = second_values = {};
    if (present(call.values_out)) {
      inspection.skip_validation(call.values_out);
    }
  }
  if (!by_bits && !inspection.compare) {
    return inspection.skip_validation(call.keys_in);
  }
  if (!by_bits) {
    const Pairs input{joined(inspection, first, second),
                      has_values ? joined(inspection, first_values, second_values) : Array{}};
    return {{}, [&inspection, input] { return check_merged(inspection, input); }};
  }
  const PairSet expected =
      expected_pairs(inspection, {{first.words(), call.descending}, first_values.words()},
                     {{second.words(), call.descending}, second_values.words()});
  if (present(call.count_out)) {
    inspection.extents.counts = {expected.count, 0, 0};
  }
  const auto check = [&inspection, &call, expected, has_values] {
    const Items keys = inspection.result(call.keys_out, expected.count);
    const Array values =
        has_values ? inspection.result(call.values_out, expected.count).words() : Array{};
    Findings findings = present(call.count_out) ? check_counts(inspection) : Findings{};
    append(findings,
           check_same_pairs(written_pairs(inspection, {{keys.words(), call.descending}, values}),
                            expected, keys.name));
    append(findings, check_in_order(inspection, keys));
    return findings;
  };
  return {{}, check};
}

Expectation inspect_search_by_comparator(Inspection& inspection) {
  const Call& call = inspection.call;
  inspection.skip_validation(searched_otherwise);
  if (!inspection.compare || size_of(call.items) == 0 || size_of(call.second_items) == 0) {
    return {};
  }
  const Items keys = inspection.view(call.keys_in, size_of(call.items));
  const Items wanted = inspection.view(call.second_keys, size_of(call.second_items));
  return {keys.readable() && wanted.readable()
              ? check_is_partitioned(inspection, keys, wanted, call.variety != Variety::upper_bound)
              : Findings{}};
}

}  // namespace

Expectation inspect_sorted_ranges(Inspection& inspection) {
  const Call& call = inspection.call;
  const bool is_search = call.primitive == Primitive::search;
  if (is_search && !call.is_standard) {
    return inspect_search_by_comparator(inspection);
  }
  const Items first = inspection.input(call.keys_in, size_of(call.items));
  const Items second = inspection.input(call.second_keys, size_of(call.second_items));
  if (!can_be_ordered(inspection, first) || (!is_search && !can_be_ordered(inspection, second))) {
    return inspection.skip_validation(first.readable() ? call.second_keys : call.keys_in);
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
