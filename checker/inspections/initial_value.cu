#include <limits>

#include "checker/inspections/initial_value.hpp"
#include "gpu/loops.cuh"

namespace cubscope {
namespace {

bool is_integer(const checked::Type& type) {
  return type.kind == checked::Kind::signed_integer || type.kind == checked::Kind::unsigned_integer;
}

}  // namespace

std::optional<Number> initial_number(const Call& call) {
  const std::optional<KeyType> type = key_type_of(call.initial_type);
  return type && call.initial != nullptr ? std::optional(Number::at(*type, call.initial))
                                         : std::nullopt;
}

std::optional<Number> read_initial_number(Inspection& inspection) {
  const Array future = inspection.input(inspection.call.future_initial, 1).numbers();
  return future.present() ? Number::of(future.type, fetch_raw(inspection.executor, future, 0))
                          : initial_number(inspection.call);
}

Findings check_fractions(const Inspection& inspection, Array items) {
  const Call& call = inspection.call;
  const std::optional<KeyType> accumulator = key_type_of(call.accumulator);
  const bool returns_integer = call.values_out.returned && is_integer(call.values_out.type);
  if (!items.present() || !is_float(items.type) || !accumulator ||
      (!is_integer(call.accumulator) && !returns_integer)) {
    return {};
  }
  const Segments segments = inspection.segments;
  const auto fraction_at = [=] CUBSCOPE_HOST_DEVICE(std::size_t item) {
    const std::size_t i = segments.locate(item).index;
    const double value = Number::at(items, i).real;
    return Hits::at(i, std::trunc(value) != value);
  };
  const std::size_t count = segments.items_in(items.size) - (call.exclusive ? 1 : 0);
  const auto fractions = fold<Hits>(inspection.executor, count, fraction_at);
  if (!fractions.any()) {
    return {};
  }
  const std::string loss =
      is_integer(call.accumulator)
          ? concat("accumulates in ", accumulator == KeyType::i32 ? "int" : name_of(*accumulator),
                   ", which drops the fraction of ")
          : "returns an integer, as its initial value is one, and so drops the fraction of ";
  return {make_warning(
      Rule::overflow,
      concat("the call ", loss, describe_element(inspection.executor, items, fractions.first), " (",
             fractions.count, " such items)."),
      "give the initial value, and any functor, the items' type: 0.0f or 0.0, and not 0.")};
}

Findings check_precision(const Call& call) {
  if (key_type_of(call.values_in.type) != KeyType::f64 ||
      key_type_of(call.accumulator) != KeyType::f32 ||
      key_type_of(call.initial_type) != KeyType::f32) {
    return {};
  }
  return {make_warning(
      Rule::overflow,
      "the items are f64, but the call accumulates in f32, the type of the initial value.",
      "pass 0.0, and not 0.0f.")};
}

Finding explain_absorption(Number initial, bool may_be_meant) {
  return make_finding(
      Rule::operator_law,
      concat("the initial value ", to_string(initial),
             " absorbs every item, so the result does not depend on them."),
      "start from the operator's identity: 1 for a product, all bits set for an and, the type's "
      "largest value for a minimum and its lowest for a maximum.",
      may_be_meant ? Severity::note : Severity::warning);
}

Findings check_start_of_extremum(const Inspection& inspection, Array items) {
  const Call& call = inspection.call;
  const std::optional<Number> given = initial_number(call);
  const std::optional<KeyType> type = key_type_of(call.accumulator);
  if (!given || !type || !items.present()) {
    return {};
  }
  const Number initial = given->as(*type);
  const bool is_minimum = call.operation == checked::Operation::min;
  // numeric_limits::min() is the least positive float, and is often taken for the lowest.
  const bool is_tiny =
      initial.floating && 0 < initial.real && initial.real <= std::numeric_limits<float>::min();
  const bool is_unbeatable = initial == Number::limit(*type, !is_minimum);
  if (!is_tiny && !is_unbeatable && !(initial == Number{})) {
    return {};
  }
  const Segments segments = inspection.segments;
  const std::size_t count = segments.items_in(items.size);
  const auto is_absorbed = [=] CUBSCOPE_HOST_DEVICE(std::size_t item) {
    const Number value = Number::at(items, segments.locate(item).index);
    return is_minimum ? initial < value : value < initial;
  };
  return count != 0 && find_all(inspection.executor, count, is_absorbed).count == count
             ? Findings{explain_absorption(initial, !is_tiny && !is_unbeatable)}
             : Findings{};
}

}  // namespace cubscope
