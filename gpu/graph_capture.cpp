#include "gpu/graph_capture.hpp"

namespace cubscope {

GraphExec capture_graph(cudaStream_t stream, const std::function<void()>& queue) {
  check_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal),
             "starting a capture");
  bool queued = true;
  try {
    queue();
    check_launch("capturing");
  } catch (const std::exception&) {
    // A fault that is not the capture's doing comes again when the work runs on the stream.
    queued = false;
  }

  cudaGraph_t captured = nullptr;
  const cudaError_t status = cudaStreamEndCapture(stream, &captured);
  const Graph graph(captured);
  cudaGraphExec_t instantiated = nullptr;
  if (!queued || status != cudaSuccess ||
      cudaGraphInstantiate(&instantiated, graph.get()) != cudaSuccess) {
    // Left pending, the error would be blamed on the next launch.
    static_cast<void>(cudaGetLastError());
    return nullptr;
  }
  GraphExec ready(instantiated);
  check_cuda(cudaGraphUpload(ready.get(), stream), "uploading a graph");
  return ready;
}

}  // namespace cubscope
