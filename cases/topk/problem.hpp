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
  using Index = std::uint32_t;

  TopKProblem(const Params& params, Workspace& workspace);
  void check(Executor executor, Verdict& verdict) const override;

  TopKShape shape;
  Array input;
  Array values;
  Array indices;
};

inline double topk_items(const Params& params) {
  return params.number("rows") * params.number("n");
}

}  // namespace cubscope
