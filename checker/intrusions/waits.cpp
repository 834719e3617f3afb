#include "checker/intrusions/waits.hpp"

#include <algorithm>
#include <future>
#include <thread>

#include "gpu/driver_api.hpp"

namespace cubscope {

bool StreamWaits::for_any_work(cudaStream_t stream) {
  // A benchmark holds its stream thousands of times, so each wait in vain makes the next shorter.
  constexpr std::chrono::microseconds least_patience(500);
  const std::chrono::microseconds patience = patience_;
  const bool has_ended = platform_.wait_for(stream, patience);
  patience_ =
      has_ended ? std::min(patience * 2, most_patience) : std::max(patience / 8, least_patience);
  return has_ended;
}

bool StreamWaits::for_call(Executor executor, bool is_known_to_end) {
  if (!is_known_to_end && !for_any_work(executor.stream())) {
    return false;
  }
  executor.synchronize();
  return true;
}

bool comes_to_rest(Platform& platform, CUcontext context) {
  auto* const make_current = CUBSCOPE_DRIVER(cuCtxSetCurrent);
  std::packaged_task<bool()> wait([=, &platform] {
    const CheckingScope checking(platform, true);
    return make_current(context) == CUDA_SUCCESS && cudaDeviceSynchronize() == cudaSuccess;
  });
  std::future<bool> has_ended = wait.get_future();
  std::thread(std::move(wait)).detach();
  return has_ended.wait_for(std::chrono::seconds(5)) == std::future_status::ready &&
         has_ended.get();
}

}  // namespace cubscope
