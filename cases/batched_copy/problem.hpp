#pragma once

#include "cases/segmented.hpp"

namespace cubscope {

/// Each segment is a buffer. They arrive in the opposite order, so no one copy can do the job.
class BatchedCopyProblem : public Problem {
 public:
  static constexpr const char* family = "batched_copy";
  using Items = TypeList<std::uint32_t, std::uint8_t>;

  BatchedCopyProblem(const Params& params, Workspace& workspace);
  void check(Executor executor, Verdict& verdict) const override;

  Array input;
  Segments buffers;
  Array offsets;
  Array output;
};

}  // namespace cubscope
