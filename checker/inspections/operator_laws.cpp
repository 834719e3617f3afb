#include <algorithm>
#include <cmath>
#include <cstring>
#include <ranges>
#include <span>
#include <string>
#include <utility>

#include "checker/inspections/initial_value.hpp"
#include "checker/inspections/laws.hpp"
#include "gpu/number.hpp"

// CUB applies an operator to partial results too, so it must be associative, and for a reduction
// commutative. Both are tried on triples of items that the call itself may combine, converted to
// the accumulator's type. A difference that rounding could explain is no breach.

namespace cubscope {
namespace {

using Indices = std::vector<std::size_t>;

/// Accumulators on the host.
struct Column {
  checked::Type type;
  std::vector<std::uint8_t> bytes;

  [[nodiscard]] std::size_t size() const { return bytes.size() / type.size; }
  [[nodiscard]] const std::uint8_t* at(std::size_t i) const { return &bytes[i * type.size]; }
  [[nodiscard]] Number number(std::size_t i) const {
    return Number::at(key_type_of(type).value_or(KeyType::u8), at(i));
  }
};

/// Where three items follow each other in one segment and run. Only on such need a scan's operator
/// be associative.
struct Triples {
  Indices a;
  Indices b;
  Indices c;

  void add(std::size_t first, std::size_t second, std::size_t third) {
    a.push_back(first);
    b.push_back(second);
    c.push_back(third);
  }
};

Triples choose_triples(const Inspection& inspection, std::size_t size, Array continues) {
  constexpr std::size_t most = 256;
  const Call& call = inspection.call;
  const Segments segments = inspection.segment_list.view();
  // The last item of an exclusive scan has no effect, and need not be set.
  const std::size_t items = segments.items_in(size) - (call.exclusive ? 1 : 0);

  Triples triples;
  Indices followers;
  for (const std::size_t item : spread_indices(items < 3 ? 0 : items - 2, most)) {
    const Segments::Place last = segments.locate(item + 2);
    if (last.offset >= 2) {
      triples.add(last.index - 2, last.index - 1, last.index);
      followers.insert(followers.end(), {last.index - 1, last.index});
    }
  }
  // Keep those that lie in one run.
  if (continues.present()) {
    const Items flags{
        "", {checked::Kind::boolean, 1}, continues.as<std::uint8_t>(), continues.size};
    const std::vector<std::uint8_t> follows = inspection.sample(flags, followers);
    const Triples all = std::exchange(triples, {});
    for (std::size_t i = 0; i < all.a.size(); ++i) {
      if (follows[2 * i] != 0 && follows[(2 * i) + 1] != 0) {
        triples.add(all.a[i], all.b[i], all.c[i]);
      }
    }
  }
  if (description_of(call).outputs == Extent::one) {
    // It combines items from anywhere, and neighbours are often equal.
    const Indices spread = spread_indices(items, most);
    for (std::size_t i = 0; i + 2 < spread.size(); ++i) {
      triples.add(spread[i], spread[spread.size() - 1 - i], spread[i + 1]);
    }
  }
  return triples;
}

/// The items at `indices`, as the call converts them for its operator.
Column accumulators_at(const Inspection& inspection, Items items, const Indices& indices) {
  const Column sampled{items.type, inspection.sample(items, indices)};
  Column converted{inspection.call.accumulator, {}};
  const std::optional<KeyType> type = key_type_of(converted.type);
  if (!type || type == key_type_of(items.type)) {
    return {converted.type, sampled.bytes};
  }
  converted.bytes.resize(indices.size() * converted.type.size);
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const Number number = sampled.number(i).as(*type);
    auto raw = static_cast<std::uint64_t>(number.whole);
    if (converted.type.kind == checked::Kind::boolean) {
      raw = sampled.number(i) == Number{} ? 0 : 1;
    } else if (number.floating) {
      raw =
          *type == KeyType::f32 ? raw_bits(static_cast<float>(number.real)) : raw_bits(number.real);
    }
    std::memcpy(&converted.bytes[i * converted.type.size], &raw, converted.type.size);
  }
  return converted;
}

// A struct or an unsigned integer may hold floats that the checker cannot see, as a bfloat16 often
// lies in a uint16_t. An operator on those is associative only within rounding. A lane is the bytes
// of one such float.

double magnitude(KeyType as, const std::uint8_t* lane) {
  return std::abs(Number::at(as, lane).real);
}

/// Small integers read as denormal or tiny floats, and small negative ones as NaN.
bool is_ordinary(KeyType as, const std::uint8_t* lane) {
  const double least = as == KeyType::f16 ? 0x1p-14 : 0x1p-80;
  return magnitude(as, lane) == 0 || magnitude(as, lane) >= least;
}

/// `holds` gets the offset of each lane in which the two differ.
bool in_unlike_lanes(KeyType as, std::size_t size, const std::uint8_t* one,
                     const std::uint8_t* other, auto holds) {
  for (std::size_t at = 0; at < size; at += byte_width(as)) {
    if (std::memcmp(one + at, other + at, byte_width(as)) != 0 &&
        !(is_ordinary(as, one + at) && is_ordinary(as, other + at) && holds(at))) {
      return false;
    }
  }
  return true;
}

/// The floating types of which an item of this type could be made.
std::vector<KeyType> hidden_floats(const checked::Type& type) {
  std::vector<KeyType> types;
  for (const KeyType as : {KeyType::bf16, KeyType::f16, KeyType::f32, KeyType::f64}) {
    const bool is_carrier = type.kind == checked::Kind::unsigned_integer ||
                            (type.kind == checked::Kind::signed_integer && type.size == 2);
    if (type.kind == checked::Kind::plain ? type.size % byte_width(as) == 0
                                          : is_carrier && type.size == byte_width(as)) {
      types.push_back(as);
    }
  }
  return types;
}

/// Whether two items of `size` bytes, read as floats, differ by no more than the rounding of the
/// operands that led to them.
bool differ_by_rounding(KeyType as, std::size_t size, const std::uint8_t* one,
                        const std::uint8_t* other,
                        const std::vector<const std::uint8_t*>& operands) {
  return in_unlike_lanes(as, size, one, other, [&](std::size_t at) {
    double scale = magnitude(as, one + at) + magnitude(as, other + at);
    for (const std::uint8_t* operand : operands) {
      scale += magnitude(as, operand + at);
    }
    // Enough for an operator that truncates, twice on each side.
    const double allowance = std::ldexp(scale, 2 - digits(as));
    return std::isinf(scale) ||
           std::abs(Number::at(as, one + at).real - Number::at(as, other + at).real) <= allowance;
  });
}

/// Floats may differ by the rounding of anything that went into them, and by much more.
bool agree(const Column& first, const Column& second, std::size_t i,
           std::span<const Column* const> operands) {
  const std::optional<KeyType> type = key_type_of(first.type);
  if (!type || !is_float(*type)) {
    return std::memcmp(first.at(i), second.at(i), first.type.size) == 0;
  }
  double scale = std::abs(first.number(i).real) + std::abs(second.number(i).real);
  for (const Column* operand : operands) {
    scale += std::abs(operand->number(i).real);
  }
  const double epsilon = std::ldexp(1.0, 1 - digits(*type));
  return !std::isfinite(scale) || std::abs(first.number(i).real - second.number(i).real) <=
                                      (std::sqrt(epsilon) * scale) + (8 * epsilon);
}

/// The first item on which the two disagree. None if they could be floats that agree.
std::optional<std::size_t> first_disagreement(const Column& first, const Column& second,
                                              const std::vector<const Column*>& operands) {
  const auto indices = std::views::iota(std::size_t{0}, first.size());
  const auto may_round = [&](KeyType as) {
    return std::ranges::all_of(indices, [&](std::size_t i) {
      std::vector<const std::uint8_t*> items(operands.size());
      std::ranges::transform(operands, items.begin(),
                             [&](const Column* one) { return one->at(i); });
      return differ_by_rounding(as, first.type.size, first.at(i), second.at(i), items);
    });
  };
  const auto found = std::ranges::find_if(
      indices, [&](std::size_t i) { return !agree(first, second, i, operands); });
  return found == indices.end() || std::ranges::any_of(hidden_floats(first.type), may_round)
             ? std::nullopt
             : std::optional(*found);
}

/// Whether each is the wrapping sum of its operands. Only a pair without a 0 tells.
bool adds(const Column& left, const Column& right, const Column& sums) {
  const std::optional<KeyType> type = key_type_of(sums.type);
  if (!type || is_float(*type) || sums.type.kind == checked::Kind::boolean) {
    return false;
  }
  bool telling = false;
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const Whole a = left.number(i).whole;
    const Whole b = right.number(i).whole;
    if (!(Number::of_whole(a + b).as(*type) == sums.number(i))) {
      return false;
    }
    telling = telling || (a != 0 && b != 0);
  }
  return telling;
}

/// The conversion to a 16-bit float is not followed.
bool needs_rounding(const Call& call, Items items) {
  const std::optional<KeyType> type = key_type_of(call.accumulator);
  return type && is_short_float(*type) && type != key_type_of(items.type);
}

Column combine(const Inspection& inspection, const Column& left, const Column& right) {
  return {left.type, inspection.apply(inspection.combine, left.bytes, right.bytes, left.size(),
                                      left.type.size)};
}

}  // namespace

bool differ_as_floats(const checked::Type& type, const std::uint8_t* one,
                      const std::uint8_t* other) {
  return std::ranges::any_of(hidden_floats(type), [&](KeyType as) {
    return in_unlike_lanes(as, type.size, one, other, [](std::size_t /*at*/) { return true; });
  });
}

Findings check_absorption(Inspection& inspection, Items items) {
  const Call& call = inspection.call;
  const std::optional<Number> initial = initial_number(call);
  if (!initial || !(*initial == Number{}) || !key_type_of(call.accumulator) ||
      needs_rounding(call, items)) {
    return {};
  }
  const Segments segments = inspection.segment_list.view();
  Indices indices = spread_indices(segments.items_in(items.size) - (call.exclusive ? 1 : 0), 256);
  for (std::size_t& index : indices) {
    index = segments.locate(index).index;
  }
  if (indices.empty()) {
    return {};
  }
  const Column sampled = accumulators_at(inspection, items, indices);
  std::ranges::rotate(indices, indices.begin() + 1);
  const Column others = accumulators_at(inspection, items, indices);
  const Column from_zero =
      combine(inspection, {sampled.type, std::vector<std::uint8_t>(sampled.bytes.size())}, sampled);
  const Column paired = combine(inspection, sampled, others);
  bool any_is_nonzero = false;
  bool only_chooses = true;
  for (std::size_t i = 0; i < sampled.size(); ++i) {
    if (!(from_zero.number(i) == Number{})) {
      return {};
    }
    any_is_nonzero = any_is_nonzero || !(sampled.number(i) == Number{});
    only_chooses = only_chooses &&
                   (paired.number(i) == sampled.number(i) || paired.number(i) == others.number(i));
  }
  // An extremum from 0 may be meant as a bound, unless no item could ever pass it.
  const bool may_be_meant = only_chooses && call.accumulator.kind != checked::Kind::boolean;
  return any_is_nonzero ? Findings{explain_absorption(*initial, may_be_meant)} : Findings{};
}

OperatorReport check_operator(const Inspection& inspection, Items items, Array continues) {
  const Call& call = inspection.call;
  const std::optional<KeyType> type = key_type_of(call.accumulator);
  const Triples triples = choose_triples(inspection, items.size, continues);
  if (triples.a.empty() || needs_rounding(call, items)) {
    return {};
  }
  const auto op = [&](const Column& left, const Column& right) {
    return combine(inspection, left, right);
  };
  const Column a = accumulators_at(inspection, items, triples.a);
  const Column b = accumulators_at(inspection, items, triples.b);
  const Column c = accumulators_at(inspection, items, triples.c);
  const Column ab = op(a, b);
  const Column bc = op(b, c);
  const Column ab_c = op(ab, c);
  const Column a_bc = op(a, bc);
  const bool must_commute = description_of(call).outputs == Extent::one || is_segmented(call);
  const Column ba = must_commute ? op(b, a) : ab;

  const auto item = [&](const Indices& indices, const Column& column, std::size_t i) {
    return concat(items.name, '[', indices[i], ']',
                  type ? " = " + to_string(column.number(i)) : "");
  };
  const auto differ = [&](const char* first, const Column& one, const char* second,
                          const Column& other, std::size_t i) {
    return type ? concat(first, " = ", to_string(one.number(i)), " but ", second, " = ",
                         to_string(other.number(i)))
                : concat(first, " differs from ", second);
  };
  if (const auto i = first_disagreement(ab_c, a_bc, {&a, &b, &c, &ab, &bc})) {
    return {{make_warning(Rule::operator_law,
                          concat("the operator is not associative: ",
                                 differ("op(op(a, b), c)", ab_c, "op(a, op(b, c))", a_bc, *i),
                                 ", where a is ", item(triples.a, a, *i), ", b is ",
                                 item(triples.b, b, *i), " and c is ", item(triples.c, c, *i), '.'),
                          "CUB also applies it to two partial results. Do the work on each item "
                          "in a transform iterator, and let the operator only combine.")}};
  }
  if (const auto i = first_disagreement(ab, ba, {&a, &b})) {
    return {{make_warning(
        Rule::operator_law,
        concat("the operator is not commutative: ", differ("op(a, b)", ab, "op(b, a)", ba, *i),
               ", where a is ", item(triples.a, a, *i), " and b is ", item(triples.b, b, *i), '.'),
        "break ties the same way in either order, or take the last item of "
        "DeviceScan::InclusiveScan, which keeps the order.")}};
  }
  return {{}, adds(a, b, ab) && adds(b, c, bc) && adds(ab, c, ab_c)};
}

}  // namespace cubscope
