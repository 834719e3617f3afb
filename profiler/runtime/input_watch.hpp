#pragma once

#include <cuda.h>

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "profiler/runtime/input_copies.hpp"
#include "profiler/runtime/key_surveys.hpp"

namespace cubscope {

/// All that a profile does with users' data, in each context. It leaves alone a stream that is
/// being captured, since the program may count on its graph's shape. Throws `CudaError`.
class InputWatch {
 public:
  InputWatch(const TableFile& file, bool surveys, bool copies)
      : file_(file), surveys_(surveys), copies_(copies) {}

  /// Before any work is queued in `context`. Loading the probe's kernels waits for all that is
  /// queued, and that may be waiting for the host. It does not throw.
  void prepare(CUcontext context);
  void before_launch(const LaunchData& launch_data, CUcontext context, CUstream stream);
  void after_launch(const LaunchData& launch_data, CUcontext context, CUstream stream);

  /// Saving copies can take a while.
  void collect(bool saves_copies);
  void context_ends(CUcontext context);

 private:
  struct InContext {
    InputCopies copies;
    std::optional<KeySurveys> surveys;
  };

  const TableFile& file_;
  bool surveys_;
  bool copies_;
  std::atomic<CUcontext> last_prepared_ = nullptr;
  std::mutex mutex_;
  std::map<CUcontext, std::unique_ptr<InContext>> contexts_;
  std::vector<std::unique_ptr<InContext>> ended_;  ///< Their memory went with the context.
};

}  // namespace cubscope
