#include <cmath>

#include "gpu/prefix.cuh"
#include "validators/folds.hpp"

// Every shape of result is read off one segmented scan. Its state, a `Partial`, holds the exact or
// compensated sum and the extremum of the run so far, and `Judge` compares the output with it
// wherever a result is due: at each item for a scan, and else at the last of each run.

namespace cubscope {
namespace {

using Operation = Arithmetic::Operation;
using Shape = Arithmetic::Shape;

/// The items since the last start of a run or segment.
struct Partial {
  Whole whole = 0;
  double sum = 0;
  double rounding = 0;   ///< What `sum` has lost.
  double magnitude = 0;  ///< The sum of the absolute values.
  double squares = 0;
  double peak = 0;  ///< The largest magnitude that `sum` has had.
  std::size_t length = 0;
  std::size_t starts = 0;  ///< Of all the runs so far.
  std::uint64_t best_rank = UINT64_MAX;
  std::size_t best_index = SIZE_MAX;

  CUBSCOPE_HOST_DEVICE void add(const Partial& later) {
    const std::size_t all_starts = starts + later.starts;
    // A run starts in the later part, so only the count of starts carries over.
    if (later.starts != 0) {
      *this = later;
      starts = all_starts;
      return;
    }
    whole += later.whole;
    // Knuth's two-sum, which gives exactly what this addition rounds away.
    const double total = sum + later.sum;
    const double part = total - sum;
    rounding += (sum - (total - part)) + (later.sum - part) + later.rounding;
    sum = total;
    magnitude += later.magnitude;
    squares += later.squares;
    peak = std::fmax(std::fmax(peak, later.peak), std::fabs(total));
    length += later.length;
    if (later.best_rank < best_rank ||
        (later.best_rank == best_rank && later.best_index < best_index)) {
      best_rank = later.best_rank;
      best_index = later.best_index;
    }
  }
};

CUBSCOPE_HOST_DEVICE double least_normal(KeyType type) {
  return Number::of(type, std::uint64_t{1} << (digits(type) - 1)).real;
}

/// Both halves of `fold_prefixes`: with one argument an item's term, and with three the verdict on
/// the result that ends at that item.
struct Judge {
  Arithmetic arithmetic;
  Array output;
  bool indices;

  [[nodiscard]] CUBSCOPE_HOST_DEVICE std::size_t size() const {
    return arithmetic.segments.items_in(arithmetic.items.size);
  }

  /// Also true for the end. A total has no start, so that an exact one can be added in any order.
  [[nodiscard]] CUBSCOPE_HOST_DEVICE bool starts_at(std::size_t item) const {
    if (item == size()) {
      return true;
    }
    return arithmetic.continues.present()
               ? arithmetic.continues.raw(item) == 0
               : arithmetic.shape != Shape::total && arithmetic.segments.locate(item).offset == 0;
  }

  CUBSCOPE_HOST_DEVICE Partial operator()(std::size_t item) const {
    const std::size_t index = arithmetic.segments.locate(item).index;
    const Number number = Number::at(arithmetic.items, index);
    const std::uint64_t rank = arithmetic.items.ordered(index);
    const double real = number.approximate();
    return {number.whole,
            real,
            0,
            std::fabs(real),
            real * real,
            0,
            1,
            starts_at(item) ? 1U : 0U,
            arithmetic.operation == Operation::max ? ~rank : rank,
            index};
  }

  [[nodiscard]] CUBSCOPE_HOST_DEVICE Defects on_float_sum(std::size_t slot,
                                                          const Partial& partial) const {
    const double initial = arithmetic.initial.approximate();
    const double magnitude = partial.magnitude + std::fabs(initial);
    const Number expected = Number::of_real(partial.sum + partial.rounding + initial);
    const double actual = Number::at(output, slot).real;
    const KeyType coarser =
        digits(output.type) < digits(arithmetic.accumulator) ? output.type : arithmetic.accumulator;
    if (!std::isfinite(magnitude)) {
      return Defects::of(&Defects::unjudged, slot, expected);
    }
    // Each addition in a chain rounds once, or flushes a denormal to zero. docs/validators.md
    // derives the rest.
    const auto length = static_cast<double>(partial.length);
    const auto error_of = [&](KeyType type, double items_per_link, double size) {
      return ((256 + (length / items_per_link)) * std::ldexp(size, -digits(type))) +
             ((length + 1) * least_normal(type));
    };
    const auto chain = [&](double size) {
      return error_of(arithmetic.accumulator,
                      static_cast<double>(arithmetic.summation.items_per_link), size);
    };
    // Both the squares and twice the magnitude can be past a double.
    const double in_accumulator =
        std::fmin(chain(partial.peak + std::sqrt(partial.squares) + std::fabs(initial)),
                  2 * chain(magnitude));
    const double in_output = output.type == arithmetic.accumulator
                                 ? 0
                                 : std::ldexp(std::fabs(expected.real), -digits(output.type)) +
                                       least_normal(output.type);
    const double allowance = in_accumulator + in_output;
    const double worst = std::fmax(allowance, error_of(coarser, 128, magnitude));
    if (!std::isfinite(actual)) {
      const double largest = std::fmin(Number::limit(output.type, true).real,
                                       Number::limit(arithmetic.accumulator, true).real);
      return Defects::of(magnitude + worst > largest ? &Defects::overflowed : &Defects::wrong, slot,
                         expected, allowance);
    }
    const double error = std::fabs(actual - expected.real);
    return error <= allowance ? Defects{}
                              : Defects::of(error <= worst ? &Defects::doubtful : &Defects::wrong,
                                            slot, expected, allowance);
  }

  [[nodiscard]] CUBSCOPE_HOST_DEVICE Defects on_extremum(std::size_t slot, const Partial& partial,
                                                         std::size_t begin) const {
    if (std::isnan(partial.magnitude)) {
      return Defects::of(&Defects::unjudged, slot, {});
    }
    if (partial.length == 0 && !arithmetic.has_initial) {
      return {};
    }
    if (partial.length == 0) {
      return Defects::on_value(output, slot, arithmetic.initial);
    }
    if (indices) {
      return Defects::on_integer(output, slot, partial.best_index - begin);
    }
    const Number best = Number::at(arithmetic.items, partial.best_index);
    const bool initial_wins = arithmetic.has_initial &&
                              (arithmetic.operation == Operation::max ? best < arithmetic.initial
                                                                      : arithmetic.initial < best);
    if (initial_wins && arithmetic.initial_is_limit) {
      return Number::at(output, slot) == best ? Defects{}
                                              : Defects::of(&Defects::clamped, slot, best);
    }
    return Defects::on_value(output, slot, initial_wins ? arithmetic.initial : best);
  }

  /// `begin` is the index from which an extremum's position counts.
  [[nodiscard]] CUBSCOPE_HOST_DEVICE Defects on_result(std::size_t slot, const Partial& partial,
                                                       std::size_t begin = 0) const {
    if (arithmetic.operation != Operation::sum) {
      return on_extremum(slot, partial, begin);
    }
    return is_float(arithmetic.accumulator)
               ? on_float_sum(slot, partial)
               : Defects::on_integer(output, slot, partial.whole + arithmetic.initial.whole,
                                     arithmetic.accumulator);
  }

  CUBSCOPE_HOST_DEVICE Defects operator()(std::size_t item, const Partial& before,
                                          const Partial& through) const {
    const bool is_scan =
        arithmetic.shape == Shape::inclusive || arithmetic.shape == Shape::exclusive;
    if (!is_scan && !starts_at(item + 1)) {
      return {};
    }
    const Segments::Place place = arithmetic.segments.locate(item);
    Partial partial = through;
    if (arithmetic.shape == Shape::exclusive) {
      partial = through.length == 1 ? Partial{} : before;
    }
    const std::size_t group =
        arithmetic.shape == Shape::per_run ? through.starts - 1 : place.segment;
    return on_result(is_scan ? item : group, partial, place.index - place.offset);
  }
};

/// The results that no item leads to: a total, and those of empty segments.
Defects judge_rest(Executor executor, const Judge& judge, Partial total) {
  const Segments segments = judge.arithmetic.segments;
  const auto on_rest = [=] CUBSCOPE_HOST_DEVICE(std::size_t slot) {
    const bool has_items =
        segments.listed() && segments.items_before[slot] != segments.items_before[slot + 1];
    return has_items ? Defects{} : judge.on_result(slot, total);
  };
  return fold<Defects>(executor, segments.listed() ? segments.count : 1, on_rest);
}

}  // namespace

Defects judge_arithmetic(Executor executor, const Arithmetic& arithmetic, Array output,
                         bool indices) {
  const Judge judge{arithmetic, output, indices};
  // The allowance of a floating sum depends on the order of its items.
  const bool rounds = arithmetic.operation == Operation::sum && is_float(arithmetic.accumulator);
  if (arithmetic.shape == Shape::total && (!rounds || judge.size() == 0)) {
    return judge_rest(executor, judge, fold<Partial>(executor, judge.size(), judge));
  }
  auto defects = fold_prefixes<Defects, Partial>(executor, judge.size(), judge, judge);
  if (arithmetic.shape == Shape::per_segment) {
    defects.add(judge_rest(executor, judge, {}));
  }
  return defects;
}

bool looks_like_hashes(Executor executor, const Arithmetic& arithmetic) {
  const Array items = arithmetic.items;
  const Segments segments = arithmetic.segments;
  const int shift = bit_width(items.type) - 2;
  const auto top_bits = [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return BitUnion{std::uint64_t{1} << (items.raw(segments.locate(i).index) >> shift)};
  };
  constexpr std::uint64_t both_far_from_zero = 0b0110;
  const auto seen = fold<BitUnion>(executor, segments.items_in(items.size), top_bits);
  return (seen.bits & both_far_from_zero) == both_far_from_zero;
}

Findings check_extreme(Executor executor, Array keys, bool largest, Array value, Array index) {
  const Arithmetic search{
      .operation = largest ? Arithmetic::Operation::max : Arithmetic::Operation::min,
      .accumulator = keys.type,
      .items = keys};
  Findings findings =
      explain_wrong(executor, index, judge_arithmetic(executor, search, index, true).wrong);
  append(findings, explain_wrong(executor, value, judge_arithmetic(executor, search, value).wrong));
  return findings;
}

}  // namespace cubscope
