#include "bench/timing/timer.hpp"

#include "bench/timing/cuda_handles.hpp"
#include "bench/timing/gpu.hpp"
#include "bench/timing/stopwatch.hpp"
#include "bench/timing/stream_gate.hpp"

namespace cubscope {
namespace {

double time_call(const Action& launch) {
  const Stopwatch stopwatch;
  launch();
  return stopwatch.microseconds();
}

class HostTimer final : public Timer {
 public:
  Sample time(const Action& prepare, const Action& launch) override {
    prepare();
    const double microseconds = time_call(launch);
    return {microseconds, microseconds, TimingMode::host};
  }
};

class GpuTimer final : public Timer {
 public:
  GpuTimer(const Gpu& gpu, Cache cache, bool blocks) : gpu_(gpu), cache_(cache), blocks_(blocks) {}

  Sample time(const Action& prepare, const Action& launch) override {
    // One timeout may be a host that was descheduled; several mean that the launch waits.
    constexpr int attempts_to_hold = 3;
    for (int attempt = 0; !blocks_ && attempt < attempts_to_hold; ++attempt) {
      const Sample sample = time_once(prepare, launch, TimingMode::held);
      if (!gate_.timed_out()) {
        return sample;
      }
    }
    blocks_ = true;
    return time_once(prepare, launch, TimingMode::blocking);
  }

  std::optional<Clocks> clocks() override {
    gpu_.clock_monitor().observe(clocks_);
    return clocks_;
  }

 private:
  Sample time_once(const Action& prepare, const Action& launch, TimingMode mode) {
    const Executor executor = gpu_.executor();
    prepare();
    if (cache_ == Cache::cold) {
      gpu_.flush_cache();
    }
    if (mode == TimingMode::held) {
      gate_.hold(executor.stream());
    } else {
      executor.synchronize();
    }
    check_cuda(cudaEventRecord(start_.get(), executor.stream()), "recording an event");
    const double call_microseconds = time_call(launch);
    check_launch("launching");
    check_cuda(cudaEventRecord(stop_.get(), executor.stream()), "recording an event");
    gate_.open();
    executor.synchronize();

    float milliseconds = 0;
    check_cuda(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()), "reading events");
    watch_clock();
    return {milliseconds * 1e3, call_microseconds, mode};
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
  bool blocks_;
  StreamGate gate_;
  Event start_ = make_event();
  Event stop_ = make_event();
  std::optional<Clocks> clocks_;
  Stopwatch since_reading_;
};

}  // namespace

std::unique_ptr<Timer> make_host_timer() { return std::make_unique<HostTimer>(); }

std::unique_ptr<Timer> make_gpu_timer(const Gpu& gpu, Cache cache, bool blocks) {
  return std::make_unique<GpuTimer>(gpu, cache, blocks);
}

}  // namespace cubscope
