#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "core/finding.hpp"
#include "gpu/array.hpp"
#include "gpu/number.hpp"

// What a fold over an output collects about its wrong items, and the findings that say so.

namespace cubscope {

/// How many items of an output have some defect, and what the first of them should be.
struct Witness {
  std::size_t count = 0;
  std::size_t index = SIZE_MAX;
  Number expected;
  double allowance = 0;  ///< For rounding.

  CUBSCOPE_HOST_DEVICE void add(const Witness& other) {
    count += other.count;
    if (other.index < index) {
      index = other.index;
      expected = other.expected;
      allowance = other.allowance;
    }
  }
};

struct Defects {
  Witness wrong;
  Witness overflowed;  ///< Right, but for a type that was too narrow.
  Witness clamped;     ///< Finite, although all the items were infinite.
  Witness unjudged;    ///< A NaN or an infinity went into it, or no double holds it.
  Witness doubtful;  ///< Past the allowance for rounding, but within what the worst order could do.

  CUBSCOPE_HOST_DEVICE void add(const Defects& other) {
    wrong.add(other.wrong);
    overflowed.add(other.overflowed);
    clamped.add(other.clamped);
    unjudged.add(other.unjudged);
    doubtful.add(other.doubtful);
  }

  CUBSCOPE_HOST_DEVICE static Defects of(Witness Defects::* defect, std::size_t index,
                                         Number expected, double allowance = 0) {
    Defects defects;
    defects.*defect = {1, index, expected, allowance};
    return defects;
  }

  CUBSCOPE_HOST_DEVICE static Defects on_value(Array output, std::size_t index, Number expected) {
    return Number::at(output, index) == expected ? Defects{} : of(&Defects::wrong, index, expected);
  }

  /// For an integer that was computed in the type `accumulator`.
  CUBSCOPE_HOST_DEVICE static Defects on_integer(Array output, std::size_t index, Whole exact,
                                                 KeyType accumulator = KeyType::i64) {
    const Number expected = Number::of_whole(exact);
    const Number actual = Number::at(output, index);
    if (is_float(output.type)) {
      const double size = std::fabs(expected.approximate());
      // `as` does not round to 16 bits.
      const double step =
          is_short_float(output.type) ? std::ldexp(size, 1 - digits(output.type)) : 0;
      if (std::fabs(actual.real - expected.as(output.type).real) <= step) {
        return {};
      }
      const bool fits =
          expected.as(accumulator) == expected && size <= Number::limit(output.type, true).real;
      return of(fits ? &Defects::wrong : &Defects::overflowed, index, expected);
    }
    if (actual == expected) {
      return {};
    }
    // What a signed overflow leaves in the higher bits is up to the compiler.
    const KeyType narrower =
        bit_width(output.type) < bit_width(accumulator) ? output.type : accumulator;
    const bool wrapped = actual.as(narrower) == expected.as(narrower);
    return of(wrapped ? &Defects::overflowed : &Defects::wrong, index, expected);
  }
};

/// "d_out[3] = 7, but should be 9 (2 such items)"
inline std::string describe(Executor executor, Array output, const Witness& witness) {
  return concat(describe_element(executor, output, witness.index), ", but should be ",
                to_string(witness.expected),
                witness.count > 1 ? concat(" (", witness.count, " such items)") : "");
}

inline Findings explain_wrong(Executor executor, Array output, const Witness& wrong) {
  if (wrong.count == 0) {
    return {};
  }
  return {make_finding(Rule::value, describe(executor, output, wrong) + '.',
                       "mend this call's other findings, and check its arguments.")};
}

/// For outputs that hold counts or indices.
inline Findings explain_counts(Executor executor, Array output, const Defects& defects) {
  Findings findings = explain_wrong(executor, output, defects.wrong);
  if (defects.overflowed.count != 0) {
    findings.push_back(make_warning(Rule::overflow,
                                    concat(describe(executor, output, defects.overflowed),
                                           ": that does not fit ", name_of(output.type), '.'),
                                    concat("give ", output.name, " a wider type.")));
  }
  return findings;
}

}  // namespace cubscope
