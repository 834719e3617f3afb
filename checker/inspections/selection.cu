#include "checker/inspections/inspection.hpp"
#include "checker/inspections/placement.hpp"
#include "gpu/loops.cuh"
#include "gpu/number.hpp"
#include "validators/permutation.hpp"

// Selections and partitions. The flags, or the predicate's answers, give each item a label before
// the call. Each output must then have the items of its label, in their order, and the counts must
// be theirs. CUB's partition writes the rejected from the back; a split that is not stable may
// leave each part in any order.

namespace cubscope {
namespace {

/// As in `Extents::counts`.
enum Label : std::uint8_t { selected, second, rejected };

Findings check_bools(Executor executor, Items flags) {
  const Array bytes = flags.numbers();
  if (flags.type.kind != checked::Kind::boolean) {
    return {};
  }
  const Hits odd = find_all(executor, bytes.size,
                            [=] CUBSCOPE_HOST_DEVICE(std::size_t i) { return bytes.raw(i) > 1; });
  if (!odd.any()) {
    return {};
  }
  return {make_warning(
      Rule::surprise,
      concat(describe_element(executor, bytes, odd.first), ", though a bool is 0 or 1 (", odd.count,
             " such flags). Compiled code may add up the bytes as they are, and so get the "
             "count and the positions wrong."),
      "store only 0 and 1, or pass the flags as unsigned char, which CUB converts.")};
}

CUBSCOPE_HOST_DEVICE bool is_set(Array flags, std::size_t i) {
  return flags.present() && !(Number::at(flags, i) == Number{});
}

Array label_items(Inspection& inspection, Array flags, Array second_flags) {
  const Array labels = inspection.allocate("", KeyType::u8, flags.size);
  for_each_index(inspection.executor, labels.size, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    const Label otherwise = is_set(second_flags, i) ? second : rejected;
    labels.set_raw(i, is_set(flags, i) ? selected : otherwise);
  });
  return labels;
}

Findings check_parts(Inspection& inspection, Items input, Array labels) {
  const Call& call = inspection.call;
  const auto check = [&](const Operand& out, Part part) {
    return check_placement(inspection, input, out, part);
  };
  Findings findings = check_counts(inspection);
  append(findings, check(call.values_out, {labels, selected}));
  if (description_of(call).keeps_rejects_at_back) {
    append(findings, check(call.values_out, {labels, rejected, true}));
  }
  append(findings, check(call.second_out, {labels, second}));
  append(findings, check(call.rejected_out, {labels, rejected}));
  return findings;
}

/// Without the predicate, all that is known of a partition is that it keeps its items.
Expectation expect_permutation(Inspection& inspection) {
  const Call& call = inspection.call;
  const bool keeps_all =
      description_of(call).keeps_rejects_at_back || call.primitive == Primitive::split;
  if (!keeps_all || call.values_in.type.identity != call.values_out.type.identity) {
    return {};
  }
  const Array input = inspection.input(call.values_in).words();
  const Array output = inspection.result(call.values_out).words();
  if (!input.present() || !output.present()) {
    return {};
  }
  return {{}, [&inspection, input, output] {
            return check_permutation(inspection.executor, {input}, {output});
          }};
}

PairSet set_of_part(Executor executor, Array input, Part part) {
  const auto term = [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return part.labels.raw(i) == part.label ? PairSet::of(input, {}, i) : PairSet{};
  };
  return fold<PairSet>(executor, input.size, term);
}

PairSet set_of_first(Executor executor, Array items, std::size_t count) {
  const auto term = [=] CUBSCOPE_HOST_DEVICE(std::size_t i) { return PairSet::of(items, {}, i); };
  return fold<PairSet>(executor, count, term);
}

/// The selected items and then the others, in their order if the call is stable.
Findings check_split(Inspection& inspection, Array input, Array labels) {
  const Executor executor = inspection.executor;
  Findings findings = check_counts(inspection);
  Items rest = inspection.result(inspection.call.values_out);
  for (const Label label :
       input.present() ? std::vector{selected, rejected} : std::vector<Label>()) {
    const PairSet expected = set_of_part(executor, input, {labels, label});
    append(findings, inspection.call.stable
                         ? check_placement(executor, input, rest.words(), {labels, label})
                         : check_same_pairs(set_of_first(executor, rest.words(), expected.count),
                                            expected, rest.name));
    rest.data = rest.at(expected.count);
  }
  return findings;
}

}  // namespace

Expectation inspect_selection(Inspection& inspection) {
  const Call& call = inspection.call;
  const Items flags = inspection.input(call.flags);
  const Array second_flags = inspection.input(call.second_flags).numbers();
  if (!flags.numbers().present() || (present(call.second_flags) && !second_flags.present())) {
    inspection.skip_validation(flags.numbers().present() ? call.second_flags : call.flags);
    return expect_permutation(inspection);
  }
  if (const Findings odd = check_bools(inspection.executor, flags); !odd.empty()) {
    inspection.skip_validation("a flag is no bool");
    return {odd};
  }
  const Array labels = label_items(inspection, flags.numbers(), second_flags);
  const std::size_t first_count = count_part(inspection.executor, {labels, selected});
  const std::size_t second_count =
      second_flags.present() ? count_part(inspection.executor, {labels, second}) : 0;
  inspection.extents.counts = {first_count, second_count, labels.size - first_count - second_count};

  const Items input = inspection.input(call.values_in);
  if (!input.words().present()) {
    inspection.skip_validation(call.values_in);
  }
  return {{}, [&inspection, input, labels] {
            const bool is_split = inspection.call.primitive == Primitive::split &&
                                  has_address(inspection.call.values_out);
            return is_split ? check_split(inspection, input.words(), labels)
                            : check_parts(inspection, input, labels);
          }};
}

}  // namespace cubscope
