#include <algorithm>

#include "checker/inspections/inspection.hpp"
#include "checker/rules/memory_rules.hpp"
#include "gpu/loops.cuh"
#include "gpu/number.hpp"

// Gathers and scatters. Each index in use must name an item of its array, that item must not be
// part of another argument if either is written, and a scatter keeps any one of the items for an
// index that repeats. An array's length is unknown, so its allocation stands in for it. The items
// are compared only where they are moved as they are.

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

/// The least and the greatest index that is used.
struct IndexRange {
  Whole least = Whole{1} << 100;
  Whole greatest = -(Whole{1} << 100);

  CUBSCOPE_HOST_DEVICE void add(const IndexRange& other) {
    least = other.least < least ? other.least : least;
    greatest = other.greatest > greatest ? other.greatest : greatest;
  }
};

IndexRange range_of(Executor executor, Map map) {
  return fold<IndexRange>(executor, map.indices.size, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return map.is_used(i) ? IndexRange{map.at(i), map.at(i)} : IndexRange{};
  });
}

/// The array's pointer may lie outside it, as `table - 1` does for indices that count from 1. So it
/// is the items that are looked up. Nothing if their memory is unknown.
std::optional<Findings> check_bounds(const Inspection& inspection, Map map, const Buffer& array) {
  const IndexRange used = range_of(inspection.executor, map);
  if (used.greatest < used.least) {
    return Findings{};
  }
  const auto address_of = [&](Whole index) {
    return static_cast<std::uintptr_t>(array.first_item + (index * array.stride));
  };
  const std::uintptr_t begin = address_of(used.least);
  const std::uintptr_t end = address_of(used.greatest + 1);
  Allocation allocation = inspection.platform.locate_range(begin, end);
  if (allocation.kind == Allocation::Kind::unknown) {
    return std::nullopt;
  }
  if (allocation.kind == Allocation::Kind::usable && begin < end && end <= allocation.end()) {
    return Findings{};
  }
  // To name the right culprit, go by the allocation that has more of the items.
  const auto outside_of = [&](const Allocation& one) {
    return find_indices(inspection.executor, map, array, one.begin,
                        Whole{one.end()} - array.stride + 1, false);
  };
  if (const Allocation at_base = inspection.platform.locate(array.address());
      at_base.kind == Allocation::Kind::usable &&
      outside_of(at_base).count <= outside_of(allocation).count) {
    allocation = at_base;
  }
  if (allocation.kind != Allocation::Kind::usable) {
    Buffer items = array;
    items.size = Buffer::Size::at_least;
    items.begin = begin;
    return check_addresses(inspection.platform, {items}, false).findings;
  }
  return Findings{make_finding(
      Rule::precondition,
      concat(describe_indices(inspection.executor, map, outside_of(allocation)),
             " is out of range: the allocation of ", array.name(), " has ",
             (allocation.end() - array.first_item) / array.stride, " items from there on."),
      "keep every index within the array; use gather_if or scatter_if to leave some out.")};
}

/// No index leads into `other`, whose bytes are known, if either of the two is written.
Findings check_keeps_clear(const Inspection& inspection, Map map, const Buffer& array,
                           const Buffer& other) {
  if (other.size != Buffer::Size::exact || other.in_part || (!array.written && !other.written)) {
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

/// Nothing if an array's memory is unknown.
std::optional<Findings> check_indices(const Inspection& inspection, Map map) {
  Findings findings;
  const std::vector<Buffer> buffers = buffers_of(inspection.call, {});
  for (const Buffer& array : buffers) {
    // A function that comes between may read only the items that exist.
    if (array.size != Buffer::Size::indexed || array.in_part) {
      continue;
    }
    const std::optional<Findings> bounds = check_bounds(inspection, map, array);
    if (!bounds) {
      return std::nullopt;
    }
    append(findings, *bounds);
    for (const Buffer& other : buffers) {
      append(findings, check_keeps_clear(inspection, map, array, other));
    }
  }
  return findings;
}

/// Where `plain[i]` differs from `indexed[map[i]]`; or, if it is left out, from any `before[i]`.
Hits find_mismatches(Executor executor, Map map, Items plain, Items indexed, Items before) {
  const auto size = static_cast<std::ptrdiff_t>(plain.type.size);
  return find_all(executor, map.indices.size, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    const std::ptrdiff_t own = static_cast<std::ptrdiff_t>(i) * size;
    const std::uint8_t* left_out = before.data != nullptr ? before.data : plain.data;
    const std::uint8_t* expected =
        map.is_used(i) ? indexed.data + (static_cast<std::ptrdiff_t>(map.at(i)) * size)
                       : left_out + own;
    bool differs = false;
    for (std::ptrdiff_t byte = 0; byte < size; ++byte) {
      differs = differs || plain.data[own + byte] != expected[byte];
    }
    return differs;
  });
}

bool is_repeated(Executor executor, Map map, std::size_t one) {
  const auto is_same = [=]
      CUBSCOPE_HOST_DEVICE(std::size_t i) { return map.is_used(i) && map.at(i) == map.at(one); };
  return find_all(executor, map.indices.size, is_same).count > 1;
}

Findings check_moves(Inspection& inspection, Map map, Items input, Items before) {
  const Items output = inspection.result(inspection.call.values_out);
  const bool gathers = inspection.call.primitive == Primitive::gather;
  const Hits wrong = gathers ? find_mismatches(inspection.executor, map, output, input, before)
                             : find_mismatches(inspection.executor, map, input, output, {});
  if (!wrong.any()) {
    return {};
  }
  // In a scatter, a mismatch is how an index that repeats shows.
  const std::string indices = describe_indices(inspection.executor, map, wrong);
  if (gathers || !is_repeated(inspection.executor, map, wrong.first)) {
    return {make_finding(Rule::value,
                         concat(output.name, " does not have the right item for ", indices, '.'),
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
  // The call itself reads these only where a flag is set.
  const auto can_read_all = [&](const Operand& in) {
    return !present(call.flags) || !is_computed(in);
  };
  constexpr const char* in_parts = "an iterator may be valid only where the stencil is set";
  if (!can_read_all(call.indices)) {
    return inspection.skip_validation(in_parts);
  }
  const Map map{inspection.input(call.indices).numbers(), inspection.input(call.flags).numbers()};
  if (!map.indices.present() || is_float(map.indices.type) ||
      (present(call.flags) && !map.flags.present())) {
    return inspection.skip_validation(map.indices.present() && present(call.flags) ? call.flags
                                                                                   : call.indices);
  }
  const std::optional<Findings> findings = check_indices(inspection, map);
  if (!findings || !findings->empty()) {
    inspection.skip_validation(findings ? "its arguments have an error" : in_unknown_memory);
    return {findings.value_or(Findings{})};
  }
  if (!is_copied_as_it_is(call) ||
      (call.primitive == Primitive::gather && !has_address(call.values_in))) {
    return inspection.skip_validation(has_address(call.values_out) ? call.values_in
                                                                   : call.values_out);
  }
  if (!can_read_all(call.values_in)) {
    return inspection.skip_validation(in_parts);
  }
  const Items input = inspection.view(call.values_in, size_of(call.items));
  if (!input.readable()) {
    return inspection.skip_validation(call.values_in);
  }
  const bool leaves_items = call.primitive == Primitive::gather && present(call.flags);
  const Items before = leaves_items ? inspection.input(call.values_out) : Items{};
  return {{}, [&inspection, map, input, before] {
            return check_moves(inspection, map, input, before);
          }};
}

}  // namespace cubscope
