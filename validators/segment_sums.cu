#include "validators/exact_sum.cuh"
#include "validators/prefix.cuh"
#include "validators/sums.hpp"

namespace cubscope {
namespace {

/// The sum since the latest segment began.
struct Running {
  ExactSum real;
  std::uint64_t whole = 0;
  bool restarts = false;

  CUBSCOPE_HOST_DEVICE void add(const Running& later) {
    if (later.restarts) {
      *this = later;
    } else {
      real.add(later.real);
      whole += later.whole;
    }
  }
};

struct FirstWrong {
  std::size_t index = SIZE_MAX;
  Running right;

  CUBSCOPE_HOST_DEVICE void add(const FirstWrong& other) {
    *this = other.index < index ? other : *this;
  }
};

struct Judge {
  Array output;
  Summation summation;

  CUBSCOPE_HOST_DEVICE FirstWrong operator()(std::size_t i, const Running& right) const {
    const bool admitted = is_float(output.type)
                              ? right.real.admits(float_at(output, i), output.type, summation)
                              : output.raw(i) == (right.whole & low_bits(bit_width(output.type)));
    return admitted ? FirstWrong{} : FirstWrong{i, right};
  }

  [[nodiscard]] Findings explain(Executor executor, const FirstWrong& wrong) const {
    if (wrong.index == SIZE_MAX) {
      return {};
    }
    const KeyType type = output.type;
    return wrong_sum(executor, output, wrong.index,
                     is_float(type)
                         ? wrong.right.real.describe(type, summation)
                         : key_to_string(type, wrong.right.whole & low_bits(bit_width(type))));
  }
};

FirstWrong judge_running_sums(Executor executor, Array input, Segments segments, Judge judge,
                              bool totals_only) {
  const auto term = [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return Running{is_float(input.type) ? ExactSum::of(float_at(input, i)) : ExactSum{},
                   input.raw(i), segments.locate(i).offset == 0};
  };
  const auto visit = [=] CUBSCOPE_HOST_DEVICE(std::size_t i, const Running&, const Running& sum) {
    if (!totals_only) {
      return judge(i, sum);
    }
    const Segments::Place place = segments.locate(i);
    return place.offset + 1 == segments.length(place.segment) ? judge(place.segment, sum)
                                                              : FirstWrong{};
  };
  return fold_prefixes<FirstWrong, Running>(executor, input.size, term, visit);
}

}  // namespace

Findings check_segment_sums(Executor executor, Array input, Segments segments, Array output,
                            Summation summation) {
  const Judge judge{output, summation};
  FirstWrong wrong = judge_running_sums(executor, input, segments, judge, true);
  wrong.add(fold<FirstWrong>(executor, segments.count, [=] CUBSCOPE_HOST_DEVICE(std::size_t s) {
    return segments.length(s) == 0 ? judge(s, {}) : FirstWrong{};
  }));
  return judge.explain(executor, wrong);
}

Findings check_inclusive_sums(Executor executor, Array input, Segments segments, Array output,
                              Summation summation) {
  const Judge judge{output, summation};
  return judge.explain(executor, judge_running_sums(executor, input, segments, judge, false));
}

}  // namespace cubscope
