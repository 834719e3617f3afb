#include "bench/timing/timer.hpp"

#include <utility>

#include "bench/timing/gpu.hpp"
#include "bench/timing/stopwatch.hpp"
#include "bench/timing/stream_gate.hpp"
#include "gpu/cuda_handles.hpp"
#include "gpu/graph_capture.hpp"

// Takes one sample of a launch: by the host's clock, or between two events on the GPU.

namespace cubscope {
namespace {

double time_call(const Action& call) {
  const Stopwatch stopwatch;
  call();
  return stopwatch.microseconds();
}

class HostTimer final : public Timer {
 public:
  explicit HostTimer(Action launch) : launch_(std::move(launch)) {}

  Sample time(const Action& prepare) override {
    prepare();
    const double microseconds = time_call(launch_);
    return {microseconds, microseconds, TimingMode::host};
  }

 private:
  Action launch_;
};

class GpuTimer final : public Timer {
 public:
  GpuTimer(const Gpu& gpu, Cache cache, TimingMode mode, Action launch)
      : gpu_(gpu),
        cache_(cache),
        launch_(std::move(launch)),
        wants_graph_(mode == TimingMode::graph),
        mode_(wants_graph_ ? TimingMode::held : mode) {}

  Sample time(const Action& prepare) override {
    // One timeout may be a host that was descheduled; several mean that the launch waits.
    constexpr int attempts_to_hold = 3;
    for (int attempt = 0; mode_ != TimingMode::blocking && attempt < attempts_to_hold; ++attempt) {
      const Sample sample = time_once(prepare);
      if (!gate_.timed_out()) {
        // Not before now: in a capture, a launch that waits would get errors.
        if (std::exchange(wants_graph_, false)) {
          try_graph();
        }
        return sample;
      }
    }
    mode_ = TimingMode::blocking;
    return time_once(prepare);
  }

  std::optional<Clocks> clocks() override {
    gpu_.clock_monitor().observe(clocks_);
    return clocks_;
  }

 private:
  [[nodiscard]] cudaStream_t stream() const { return gpu_.executor().stream(); }

  void try_graph() {
    graph_ = capture_graph(stream(), [&] { queue_between_events(cudaEventRecordExternal); });
    if (graph_) {
      mode_ = TimingMode::graph;
    }
  }

  /// Returns how long the host spent in the launch.
  double queue_between_events(unsigned flags) {
    check_cuda(cudaEventRecordWithFlags(start_.get(), stream(), flags), "recording an event");
    const double call_microseconds = time_call(launch_);
    check_launch("launching");
    check_cuda(cudaEventRecordWithFlags(stop_.get(), stream(), flags), "recording an event");
    return call_microseconds;
  }

  double queue_graph() {
    return time_call(
        [&] { check_cuda(cudaGraphLaunch(graph_.get(), stream()), "launching a graph"); });
  }

  Sample time_once(const Action& prepare) {
    prepare();
    if (cache_ == Cache::cold) {
      gpu_.flush_cache();
    }
    if (mode_ == TimingMode::blocking) {
      gpu_.executor().synchronize();
    } else {
      gate_.hold(stream());
    }
    const double call_microseconds =
        mode_ == TimingMode::graph ? queue_graph() : queue_between_events(cudaEventRecordDefault);
    gate_.open();
    gpu_.executor().synchronize();

    float milliseconds = 0;
    check_cuda(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()), "reading events");
    watch_clock();
    return {milliseconds * 1e3, call_microseconds, mode_};
  }

  /// A reading costs more than a small kernel, and NVML refreshes it only now and then.
  void watch_clock() {
    constexpr Seconds period{0.02};
    if (since_reading_.elapsed() > period) {
      gpu_.clock_monitor().observe(clocks_);
      since_reading_ = {};
    }
  }

  const Gpu& gpu_;
  Cache cache_;
  Action launch_;
  bool wants_graph_;
  TimingMode mode_;
  StreamGate gate_;
  Event start_ = make_event();
  Event stop_ = make_event();
  GraphExec graph_;
  std::optional<Clocks> clocks_;
  Stopwatch since_reading_;
};

}  // namespace

std::unique_ptr<Timer> make_timer(const Gpu* gpu, Cache cache, TimingMode mode, Action launch) {
  if (gpu == nullptr) {
    return std::make_unique<HostTimer>(std::move(launch));
  }
  return std::make_unique<GpuTimer>(*gpu, cache, mode, std::move(launch));
}

}  // namespace cubscope
