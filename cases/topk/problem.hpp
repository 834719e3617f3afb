#pragma once

#include <cstdint>

#include "bench/case.hpp"
#include "validators/topk.hpp"

namespace cubscope {

/// The k largest of each row with their indices in it, in any order.
class TopKProblem : public Problem {
 public:
  static constexpr const char* family = "topk";
  using Keys = TypeList<float, std::uint32_t, std::int32_t>;
  using AllKeys = TypeList<float, std::uint32_t, std::int32_t, __half, __nv_bfloat16, std::uint64_t,
                           std::int64_t, double>;
  using Index = std::uint32_t;

  TopKProblem(const Params& params, Workspace& workspace);
  void check(Executor executor, Verdict& verdict) const override;

  TopKShape shape;
  Array input;
  Array values;
  Array indices;
  /// Set by a variant that also puts each row in descending order.
  bool sorted = false;
  /// Set by a variant that only reads: sums of the input's words, in place of a result.
  Array word_sums;
};

inline double topk_items(const Params& params) {
  return params.number("rows") * params.number("n");
}

}  // namespace cubscope
