#include "profiler/runtime/input_watch.hpp"

#include "gpu/driver_api.hpp"

namespace cubscope {
namespace {

bool is_captured(CUstream stream) {
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  return CUBSCOPE_DRIVER(cuStreamIsCapturing)(stream, &status) != CUDA_SUCCESS ||
         status != CU_STREAM_CAPTURE_STATUS_NONE;
}

/// A capture on any other stream would otherwise be broken by an allocation here.
class RelaxedCapture {
 public:
  RelaxedCapture() { exchange(); }
  RelaxedCapture(const RelaxedCapture&) = delete;
  RelaxedCapture& operator=(const RelaxedCapture&) = delete;
  ~RelaxedCapture() { exchange(); }

 private:
  void exchange() { check_release(cudaThreadExchangeStreamCaptureMode(&other_)); }

  cudaStreamCaptureMode other_ = cudaStreamCaptureModeRelaxed;
};

}  // namespace

void InputWatch::prepare(CUcontext context) {
  if (context == nullptr || context == last_prepared_) {
    return;
  }
  const std::scoped_lock lock(mutex_);
  if (std::unique_ptr<InContext>& held = contexts_[context]; !held) {
    held = std::make_unique<InContext>(InContext{InputCopies(file_)});
    try {
      // With eager loading, the first call of the probe's runtime loads them all.
      const RelaxedCapture relaxed;
      if (surveys_) {
        held->surveys.emplace();
      }
    } catch (const CudaError& error) {
      // The calls that were not surveyed show in the counts.
      check_release(error.status());
    }
  }
  last_prepared_ = context;
}

void InputWatch::before_launch(const LaunchData& launch_data, CUcontext context, CUstream stream) {
  if (copies_ && launch_data.has_input && !is_captured(stream)) {
    const std::scoped_lock lock(mutex_);
    const RelaxedCapture relaxed;
    contexts_.at(context)->copies.consider(launch_data.call, stream);
  }
}

void InputWatch::after_launch(const LaunchData& launch_data, CUcontext context, CUstream stream) {
  if (!surveys_ || !launch_data.keys_after) {
    return;
  }
  StackRecord& record = *launch_data.call->record;
  if (const std::optional<KeyType> type = record.types.key; type && !is_captured(stream)) {
    const std::scoped_lock lock(mutex_);
    const RelaxedCapture relaxed;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel's argument.
    const Array keys{"keys", *type, reinterpret_cast<void*>(*launch_data.keys_after),
                     launch_data.call->size()};
    if (std::optional<KeySurveys>& surveys = contexts_.at(context)->surveys) {
      surveys->launch(record, keys, stream);
    }
  }
}

void InputWatch::collect(bool saves_copies) {
  const std::scoped_lock lock(mutex_);
  for (auto& [context, held] : contexts_) {
    if (std::optional<KeySurveys>& surveys = held->surveys) {
      surveys->collect();
    }
    if (saves_copies) {
      held->copies.collect();
    }
  }
}

void InputWatch::context_ends(CUcontext context) {
  collect(true);
  const std::scoped_lock lock(mutex_);
  last_prepared_ = nullptr;
  if (auto node = contexts_.extract(context)) {
    ended_.push_back(std::move(node.mapped()));
  }
}

}  // namespace cubscope
