#include <algorithm>

#include "gpu/loops.cuh"
#include "gpu/number.hpp"
#include "probe/inspections/inspection.hpp"

namespace cubscope {
namespace {

/// A call's indices, and which of them it uses.
struct Map {
  Array indices;
  Array flags;

  [[nodiscard]] CUBSCOPE_HOST_DEVICE bool is_used(std::size_t i) const {
    return !flags.present() || !(Number::at(flags, i) == Number{});
  }
  [[nodiscard]] CUBSCOPE_HOST_DEVICE Whole at(std::size_t i) const {
    return Number::at(indices, i).whole;
  }
};

/// The indices whose item in `array` starts within the addresses, or else outside them.
Hits find_indices(Executor executor, Map map, const Buffer& array, Whole begin, Whole end,
                  bool within) {
  const Whole first = array.first_item;
  const Whole stride = array.stride;
  return find_all(executor, map.indices.size, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    const Whole address = first + (map.at(i) * stride);
    return map.is_used(i) && (begin <= address && address < end) == within;
  });
}

std::string describe_indices(Executor executor, Map map, Hits hits) {
  return concat(describe_element(executor, map.indices, hits.first), " (one of ", hits.count, ')');
}

Findings check_bounds(const Inspection& inspection, Map map, const Buffer& array) {
  const Allocation allocation = inspection.platform.locate(array.address());
  if (allocation.kind != Allocation::Kind::usable) {
    return {};
  }
  const Hits outside = find_indices(inspection.executor, map, array, allocation.begin,
                                    allocation.end() - array.stride + 1, false);
  if (!outside.any()) {
    return {};
  }
  return {make_finding(
      Rule::precondition,
      concat(describe_indices(inspection.executor, map, outside),
             " is out of range: the allocation of ", array.name(), " has ",
             (allocation.end() - array.first_item) / array.stride, " items from there on."),
      "keep every index within the array; use gather_if or scatter_if to leave some out.")};
}

Findings check_keeps_clear(const Inspection& inspection, Map map, const Buffer& array,
                           const Buffer& other) {
  if (other.size != Buffer::Size::exact || array.in_part || other.in_part ||
      (!array.written && !other.written)) {
    return {};
  }
  const Hits inside = find_indices(inspection.executor, map, array,
                                   Whole{other.begin} - array.stride + 1, other.end(), true);
  if (!inside.any()) {
    return {};
  }
  return {
      make_finding(Rule::overlap,
                   concat(describe_indices(inspection.executor, map, inside), " names an item of ",
                          array.name(), " that is part of ", other.name(), '.'),
                   overlap_fix(inspection.call))};
}

/// Where `plain[i]` differs from `indexed[map[i]]`.
Hits find_mismatches(Executor executor, Map map, Items plain, Items indexed) {
  const auto size = static_cast<std::ptrdiff_t>(plain.type.size);
  return find_all(executor, map.indices.size, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    bool differs = false;
    for (std::ptrdiff_t byte = 0; byte < size && map.is_used(i); ++byte) {
      differs = differs || plain.data[(static_cast<std::ptrdiff_t>(i) * size) + byte] !=
                               indexed.data[(static_cast<std::ptrdiff_t>(map.at(i)) * size) + byte];
    }
    return differs;
  });
}

Findings check_moves(Inspection& inspection, Map map, Items input) {
  const Items output = inspection.result(inspection.call.values_out);
  const bool gathers = inspection.call.primitive == Primitive::gather;
  const Hits wrong = gathers ? find_mismatches(inspection.executor, map, output, input)
                             : find_mismatches(inspection.executor, map, input, output);
  if (!wrong.any()) {
    return {};
  }
  const std::string indices = describe_indices(inspection.executor, map, wrong);
  if (gathers) {
    return {make_finding(Rule::value,
                         concat(output.name, " does not have the item that ", indices, " names."),
                         "mend this call's other findings.")};
  }
  return {make_warning(
      Rule::precondition,
      concat(indices,
             " occurs more than once, with different items, of which any one may be kept."),
      "give each index once; to combine the items, sort by index and use reduce_by_key.")};
}

}  // namespace

Expectation inspect_indexed(Inspection& inspection) {
  const Call& call = inspection.call;
  const Map map{inspection.input(call.indices).numbers(), inspection.input(call.flags).numbers()};
  if (!map.indices.present() || is_float(map.indices.type) ||
      (present(call.flags) && !map.flags.present())) {
    return inspection.overlook(map.indices.present() && present(call.flags) ? call.flags
                                                                            : call.indices);
  }
  Findings findings;
  const std::vector<Buffer> buffers = buffers_of(call, {});
  for (const Buffer& array : buffers) {
    if (array.size == Buffer::Size::indexed) {
      append(findings, check_bounds(inspection, map, array));
      for (const Buffer& other : buffers) {
        append(findings, check_keeps_clear(inspection, map, array, other));
      }
    }
  }
  inspection.extents.indices_are_checked = true;
  if (!findings.empty()) {
    inspection.overlook("its arguments have an error");
    return {findings};
  }
  if (!is_copied_as_it_is(call) ||
      (call.primitive == Primitive::gather && !has_address(call.values_in))) {
    return inspection.overlook(has_address(call.values_out) ? call.values_in : call.values_out);
  }
  const Items input = inspection.view(call.values_in, size_of(call.items));
  if (!input.readable()) {
    return inspection.overlook(call.values_in);
  }
  return {{}, [&inspection, map, input] { return check_moves(inspection, map, input); }};
}

}  // namespace cubscope
