#pragma once

#include <map>
#include <mutex>

#include "probe/rules/platform.hpp"

namespace cubscope {

/// The real GPU. This library has a CUDA runtime of its own, so nothing here sets or clears the
/// program's last error.
class CudaPlatform : public Platform {
 public:
  /// Whether this thread's CUDA calls are now the checker's, and not the program's.
  static bool checking();

  Allocation locate(const void* address) override;
  Capture capture_of(cudaStream_t stream) override;
  bool has_gpu() override;
  int generation() override;
  Executor executor_on(cudaStream_t stream) override;
  void set_checking(bool checking) override;

 private:
  std::mutex mutex_;
  /// By the id of their context, since a device that was reset has lost its pools. They last as
  /// long as it does.
  std::map<unsigned long long, cudaMemPool_t> pools_;
};

}  // namespace cubscope
