#include <algorithm>
#include <array>
#include <cmath>

#include "checker/inspections/initial_value.hpp"
#include "checker/inspections/inspection.hpp"
#include "gpu/loops.cuh"
#include "validators/contents.hpp"
#include "validators/defects.hpp"

// Copies, fills and differences: each item of the output can be worked out by itself, and must be
// exactly that. Left unjudged are a copy that converts its items, a sequence that either of its two
// types would round or wrap, and an operator of the user's on floats.

namespace cubscope {
namespace {

Findings explain_item(const Items& output, std::optional<std::size_t> byte) {
  if (!byte) {
    return {};
  }
  return {make_finding(
      Rule::value,
      concat(output.name, '[', *byte / output.type.size, "] is not what it should be."),
      "mend this call's other findings, and check its arguments.")};
}

Findings check_bytes(Inspection& inspection, std::uint8_t* expected) {
  const Items output = inspection.result(inspection.call.values_out);
  const std::size_t bytes = output.size * output.type.size;
  return explain_item(output,
                      first_difference(inspection.executor, {"", KeyType::u8, output.data, bytes},
                                       {"", KeyType::u8, expected, bytes}));
}

Findings check_pattern(Inspection& inspection) {
  const Items output = inspection.result(inspection.call.values_out);
  const std::size_t size = output.type.size;
  const std::uint8_t* pattern = inspection.upload(inspection.call.initial, size);
  const Hits wrong =
      find_all(inspection.executor, output.size * size, [=] CUBSCOPE_HOST_DEVICE(std::size_t byte) {
        return output.data[byte] != pattern[byte % size];
      });
  return explain_item(output, wrong.any() ? std::optional(wrong.first) : std::nullopt);
}

Findings check_sequence(Inspection& inspection, Number initial) {
  const Array output = inspection.result(inspection.call.values_out).numbers();
  const Whole step = inspection.call.step;
  const auto judge = [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    const Number exact = step == 0 ? initial : Number::of_whole(initial.whole + (step * i));
    return Defects::on_value(output, i, exact.as(output.type));
  };
  return explain_wrong(inspection.executor, output,
                       fold<Defects>(inspection.executor, output.size, judge).wrong);
}

/// Whether every version of Thrust gives the same, in whichever of the two types it computes.
bool is_exact_in_both_types(const Call& call, Number initial) {
  const std::optional<KeyType> own = key_type_of(call.initial_type);
  const std::optional<KeyType> type = key_type_of(call.values_out.type);
  if (!own || !type || call.values_out.type.kind == checked::Kind::boolean ||
      is_short_float(*type)) {
    return false;
  }
  const Number span = Number::of_whole(Whole{call.step} * (size_of(call.items) - 1));
  const Number last = call.is_sequence ? Number::of_whole(initial.whole + span.whole) : initial;
  return std::ranges::all_of(std::array{initial, span, last}, [&](Number number) {
    return number.as(*own) == number && number.as(*type) == number &&
           (!call.is_sequence || !is_float(*type) ||
            std::abs(number.approximate()) <= std::ldexp(1.0, digits(*type)));
  });
}

}  // namespace

Expectation inspect_copy(Inspection& inspection) {
  const Call& call = inspection.call;
  if (!is_copied_as_it_is(call)) {
    return inspection.skip_validation(has_address(call.values_out) ? call.values_in
                                                                   : call.values_out);
  }
  // An input that the output keeps clear of needs no copy.
  const auto distance = std::abs(static_cast<const char*>(call.values_in.data) -
                                 static_cast<const char*>(call.values_out.data));
  const std::size_t count = size_of(call.items);
  const bool stays = !is_computed(call.values_in) &&
                     static_cast<std::size_t>(distance) >= count * call.values_out.stride;
  const Items input =
      stays ? inspection.view(call.values_in, count) : inspection.input(call.values_in);
  if (!input.readable()) {
    return inspection.skip_validation(call.values_in);
  }
  return {{}, [&inspection, input] { return check_bytes(inspection, input.data); }};
}

Expectation inspect_fill(Inspection& inspection) {
  const Call& call = inspection.call;
  const Operand& out = call.values_out;
  if (!call.is_sequence && has_address(out) && out.type.kind != checked::Kind::unknown &&
      out.type.identity == call.initial_type.identity) {
    return {{}, [&inspection] { return check_pattern(inspection); }};
  }
  const std::optional<Number> initial = initial_number(call);
  if (!initial || !has_address(out) || !is_exact_in_both_types(call, *initial)) {
    return inspection.skip_validation(out);
  }
  return {{}, [&inspection, initial] { return check_sequence(inspection, *initial); }};
}

Expectation inspect_difference(Inspection& inspection) {
  const Call& call = inspection.call;
  const Items input = inspection.combine && has_address(call.values_out)
                          ? inspection.input(call.values_in)
                          : Items{};
  if (!input.readable()) {
    return inspection.skip_validation(has_address(call.values_out) ? call.values_in
                                                                   : call.values_out);
  }
  if (!call.is_standard && is_float(input.numbers().type)) {
    return inspection.skip_validation(
        "the rounding of an operator of your own on floats is not known");
  }
  // The item without a neighbour stays as it is.
  const std::size_t size = input.type.size;
  auto* expected = inspection.allocate("", KeyType::u8, input.size * size).as<std::uint8_t>();
  inspection.executor.copy(expected, input.data, input.size * size);
  const std::size_t own = call.descending ? 0 : 1;
  inspection.apply(inspection.combine, input.at(own), input.at(1 - own), expected + (own * size),
                   input.size - 1);
  return {{}, [&inspection, expected] { return check_bytes(inspection, expected); }};
}

}  // namespace cubscope
