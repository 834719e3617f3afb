#include "probe/runtime/input_watch.hpp"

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

InputWatch::InContext& InputWatch::in(CUcontext context) {
  std::unique_ptr<InContext>& found = contexts_[context];
  if (!found) {
    found = std::make_unique<InContext>(InContext{InputCopies(file_)});
  }
  return *found;
}

void InputWatch::before_launch(const Sighting& sighting, CUcontext context, CUstream stream) {
  if (copies_ && sighting.has_input && !is_captured(stream)) {
    const std::scoped_lock lock(mutex_);
    const RelaxedCapture relaxed;
    in(context).copies.consider(sighting.call, stream);
  }
}

void InputWatch::after_launch(const Sighting& sighting, CUcontext context, CUstream stream) {
  if (!surveys_ || !sighting.keys_after) {
    return;
  }
  StackRecord& record = *sighting.call->record;
  if (const std::optional<KeyType> type = record.types.key; type && !is_captured(stream)) {
    const std::scoped_lock lock(mutex_);
    const RelaxedCapture relaxed;
    std::optional<KeySurveys>& surveys = in(context).surveys;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel's argument.
    const Array keys{"keys", *type, reinterpret_cast<void*>(*sighting.keys_after),
                     sighting.call->size()};
    (surveys ? *surveys : surveys.emplace()).launch(record, keys, stream);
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
  if (auto node = contexts_.extract(context)) {
    ended_.push_back(std::move(node.mapped()));
  }
}

}  // namespace cubscope
