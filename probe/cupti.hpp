#pragma once

#include <cupti.h>

// CUPTI is not linked, since a second copy beside the program's own would fight it for the driver.

namespace cubscope {

struct Cupti {
  decltype(&cuptiActivityEnable) enable_activity;
  decltype(&cuptiActivityFlushAll) flush_activity;
  decltype(&cuptiActivityGetNextRecord) next_record;
  decltype(&cuptiActivityRegisterCallbacks) register_buffers;
  decltype(&cuptiEnableCallback) enable_callback;
  decltype(&cuptiFinalize) finalize;
  decltype(&cuptiGetCallbackName) callback_name;
  decltype(&cuptiGetGraphNodeId) graph_node_id;
  decltype(&cuptiGetResultString) result_string;
  decltype(&cuptiGetTimestamp) timestamp;
  decltype(&cuptiSubscribe) subscribe;
  decltype(&cuptiUnsubscribe) unsubscribe;
  /// The major version of the CUDA that it came with. It knows no function of a later one.
  int cuda_major;

  [[nodiscard]] const char* name_of(CUptiResult status) const;
  /// Null past the last that this CUPTI knows, which need not be the last of its header here.
  [[nodiscard]] const char* driver_function(CUpti_CallbackId id) const;
};

/// The copy that is loaded already, or else one beside the program's CUDA, or else a toolkit's.
/// Throws `std::runtime_error` with the cause.
const Cupti& cupti();

}  // namespace cubscope
