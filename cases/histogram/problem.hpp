#pragma once

#include "bench/case.hpp"

namespace cubscope {

/// The bins cover three quarters of an integer type's range, or [0.25, 0.75); other samples are
/// dropped. Every level is exact in the samples' type, so no sample's bin depends on rounding.
class HistogramProblem : public Problem {
 public:
  static constexpr const char* family = "histogram";
  using Samples =
      TypeList<std::uint32_t, std::uint8_t, std::int8_t, std::int16_t, std::int32_t, float>;

  HistogramProblem(const Params& params, Workspace& workspace);
  void check(Executor executor, Verdict& verdict) const override;

  bool even;
  Array samples;
  Array levels;  ///< One more than the bins, of the samples' type.
  Array counts;
};

}  // namespace cubscope
