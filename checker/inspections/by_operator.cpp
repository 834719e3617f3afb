#include "checker/inspections/initial_value.hpp"
#include "checker/inspections/laws.hpp"
#include "validators/contents.hpp"

// The result of a reduction or a scan by an operator of the user's, on a type without rounding. The
// laws were tried only on a sample, so a result that differs from the one in another order is laid
// to the operator. Only a scan's first result, which no order changes, can be plainly wrong.

namespace cubscope {
namespace {

std::uint8_t* room_for(Inspection& inspection, const Items& like, std::size_t count) {
  return inspection.allocate("", KeyType::u8, count * like.type.size).as<std::uint8_t>();
}

/// Combines the items pairwise until one is left, and then with the initial value.
std::uint8_t* reduce_again(Inspection& inspection, Items items) {
  const Call& call = inspection.call;
  const std::size_t size = items.type.size;
  std::uint8_t* rest = room_for(inspection, items, items.size + 1);
  inspection.executor.copy(rest, call.initial, size);
  inspection.executor.copy(rest + size, items.data, items.size * size);
  for (std::size_t count = items.size + 1; count > 1; count -= count / 2) {
    inspection.apply(inspection.combine, rest, rest + ((count - (count / 2)) * size), rest,
                     count / 2);
  }
  return rest;
}

/// Null if it cannot be read, or if its conversion is not known.
const std::uint8_t* initial_as_item(Inspection& inspection, const Items& items) {
  const Call& call = inspection.call;
  if (call.initial_type.identity == items.type.identity) {
    return call.initial != nullptr ? inspection.upload(call.initial, items.type.size)
                                   : inspection.input(call.future_initial, 1).data;
  }
  const std::optional<Number> initial = read_initial_number(inspection);
  if (!initial || !items.numbers().present() || items.type.kind == checked::Kind::boolean) {
    return nullptr;
  }
  const auto raw = static_cast<std::uint64_t>(initial->as(items.numbers().type).whole);
  return inspection.upload(&raw, items.type.size);
}

/// Null if that is not known.
const std::uint8_t* first_prefix(Inspection& inspection, const Items& items) {
  const Call& call = inspection.call;
  if (!call.exclusive && call.initial_type.size == 0) {
    return items.data;
  }
  const std::uint8_t* initial = initial_as_item(inspection, items);
  if (call.exclusive || initial == nullptr) {
    return initial;
  }
  std::uint8_t* first = room_for(inspection, items, 1);
  inspection.apply(inspection.combine, initial, items.data, first, 1);
  return first;
}

/// The index of the first result that is not as `again` has it, unless rounding could explain that.
std::optional<std::size_t> first_unlike(Inspection& inspection, const Items& output,
                                        std::uint8_t* again) {
  const std::size_t size = output.type.size;
  const std::optional<std::size_t> byte =
      first_difference(inspection.executor, {"", KeyType::u8, output.data, output.size * size},
                       {"", KeyType::u8, again, output.size * size});
  if (!byte) {
    return std::nullopt;
  }
  const std::size_t index = *byte / size;
  const std::vector<std::uint8_t> one = inspection.executor.read(output.at(index), size);
  const std::vector<std::uint8_t> other = inspection.executor.read(again + (index * size), size);
  if (differ_as_floats(output.type, one.data(), other.data())) {
    inspection.skip_validation("its operator may round, so there is no one right result");
    return std::nullopt;
  }
  return index;
}

Findings blame_operator(const Items& output, std::optional<std::size_t> index) {
  if (!index) {
    return {};
  }
  return {make_warning(
      Rule::operator_law,
      concat(output.name, '[', *index,
             "] differs from what the operator gives when applied in another order."),
      "make the operator associative on all the items, and for a reduction commutative too.")};
}

}  // namespace

ResultCheck expect_total_by_operator(Inspection& inspection, Items items) {
  return [&inspection, items] {
    const Items output = inspection.result(inspection.call.values_out, 1);
    return blame_operator(output,
                          first_unlike(inspection, output, reduce_again(inspection, items)));
  };
}

ResultCheck expect_prefixes_by_operator(Inspection& inspection, Items items) {
  const std::uint8_t* first = first_prefix(inspection, items);
  return [&inspection, items, first] {
    const Call& call = inspection.call;
    const Items output = inspection.result(call.values_out, items.size);
    if (first == nullptr) {
      inspection.skip_validation("its initial value cannot be read as an item");
    }
    // Each result must follow from the one before it in CUB's own output, so no scan is needed.
    std::uint8_t* again = room_for(inspection, items, items.size);
    inspection.executor.copy(again, first != nullptr ? first : output.data, items.type.size);
    inspection.apply(inspection.combine, output.at(0), items.at(call.exclusive ? 0 : 1),
                     again + items.type.size, items.size - 1);
    const std::optional<std::size_t> index = first_unlike(inspection, output, again);
    if (index != 0) {
      return blame_operator(output, index);
    }
    return Findings{make_finding(Rule::value,
                                 concat(output.name, "[0] is not what the scan starts with."),
                                 "mend this call's other findings, and check its arguments.")};
  };
}

}  // namespace cubscope
