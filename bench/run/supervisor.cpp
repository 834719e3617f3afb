#include "bench/run/supervisor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <utility>

#include "bench/plan/plan.hpp"
#include "bench/run/configuration_runner.hpp"
#include "bench/run/device_code.hpp"
#include "bench/run/nvtx_range.hpp"
#include "bench/run/options.hpp"
#include "bench/run/process.hpp"
#include "bench/timing/bandwidth.hpp"
#include "bench/timing/gpu.hpp"
#include "reports/files/json.hpp"
#include "reports/model/results.hpp"

// Both ends of the pipe between a run and its workers. A worker runs configurations and sends each
// result; the supervisor collects them, and replaces a worker that fails or hangs.

namespace cubscope {
namespace {

// Far beyond the caches, and long enough on a GPU that the launch costs under 1%.
constexpr std::size_t gpu_bandwidth_bytes = std::size_t{2} << 30;
constexpr std::size_t host_bandwidth_bytes = std::size_t{128} << 20;

std::unique_ptr<Gpu> open_gpu(int device, Context& context) {
  if (context.no_gpu_reason) {
    return nullptr;
  }
  try {
    context.gpu_count = count_gpus();
    auto gpu = std::make_unique<Gpu>(device);
    GpuInfo info = gpu->info();
    info.code = device_code();
    context.gpu = std::move(info);
    return gpu;
  } catch (const std::exception& error) {
    if (!context.gpu) {
      context.no_gpu_reason = error.what();
    }
    return nullptr;
  }
}

void measure_ceilings(std::span<const Configuration> configurations, const Gpu* gpu,
                      Context& context) {
  const auto runs_in = [&](Space space) {
    return std::ranges::any_of(configurations, [&](const Configuration& configuration) {
      return configuration.variant->space == space && !configuration.invalid;
    });
  };
  const NvtxRange range("bandwidth");
  // An empty plan asks about the GPU alone.
  if (gpu != nullptr && !context.gpu_bandwidth &&
      (configurations.empty() || runs_in(Space::device))) {
    const std::size_t bytes = std::min(gpu_bandwidth_bytes, gpu->executor().available_bytes() / 4);
    context.gpu_bandwidth = measure_bandwidth(gpu, bytes);
  }
  if (!context.host_bandwidth && runs_in(Space::host)) {
    context.host_bandwidth = measure_bandwidth(nullptr, host_bandwidth_bytes);
  }
}

/// The body of a worker process. Its first message has only the context, to which the first worker
/// of a run adds the GPU and the bandwidths; each later one has the next configuration's entry.
/// It stops after a failure, which may have damaged this process or its CUDA context.
void work(std::span<const Configuration> configurations, const RunOptions& options, Context context,
          const std::function<void(const Results&)>& send) {
  const std::unique_ptr<Gpu> gpu = open_gpu(options.device, context);
  if (!options.profile) {
    measure_ceilings(configurations, gpu.get(), context);
  }
  send({context});

  for (const Configuration& configuration : configurations) {
    const Outcome outcome = run_configuration(configuration, options, context, gpu.get());
    Results message{context, {outcome.entry}};
    for (const Finding& finding : outcome.findings) {
      message.findings.push_back({configuration.name, finding});
    }
    send(message);
    if (message.has_failure()) {
      return;
    }
  }
}

using Event = Process::Event;

/// Starting CUDA can take far longer than a small configuration.
constexpr Seconds time_to_start_or_exit{120};

std::string cause_of_end(Process& worker) {
  const Process::Ending ending = worker.end();
  return ending.describe() +
         (ending.signal == SIGKILL ? ", as when the host runs out of memory" : "");
}

class Supervisor {
 public:
  Supervisor(const Plan& plan, const RunOptions& options, const Context& context,
             const std::function<bool(const Results&)>& goes_on)
      : plan_(plan), options_(options), goes_on_(goes_on), results_{context} {}

  SupervisedRun run() && {
    std::optional<int> signal;
    while (!signal && !is_stopped_ && !results_.context.complete) {
      run_worker();
      signal = interrupts_.take();
    }
    return {std::move(results_), signal};
  }

 private:
  /// Follows one worker until it ends, hangs or is interrupted.
  void run_worker() {
    const auto remaining = std::span(plan_).subspan(results_.entries.size());
    Process worker([&](const Process::Send& send) {
      work(remaining, options_, results_.context,
           [&](const Results& message) { send(to_json(message, JsonLayout::one_line)); });
    });

    bool started = false;
    bool finished = false;
    Process::News news{Event::lines};
    while (news.event == Event::lines && !is_stopped_) {
      const bool busy = started && !finished;
      news = worker.receive(busy ? options_.timeout : time_to_start_or_exit, interrupts_);
      for (const std::string& line : news.lines) {
        const Results message = results_from_json(line);
        absorb(message);
        started = true;
        finished = message.has_failure() || results_.entries.size() == plan_.size();
      }
      if (!news.lines.empty()) {
        report_progress();
      }
    }
    if (news.event == Event::interrupted || finished || is_stopped_) {
      return;
    }

    const bool hung = news.event == Event::timed_out;
    if (!started) {
      throw std::runtime_error(
          fmt::format("the worker {} while starting up", hung ? "hung" : cause_of_end(worker)));
    }
    const Configuration& culprit = plan_.at(results_.entries.size());
    results_.entries.push_back(
        hung ? culprit.entry(Status::timeout, fmt::format("no result within {:g} s (--timeout)",
                                                          options_.timeout.count()))
             : culprit.entry(Status::crashed, "the worker " + cause_of_end(worker)));
    report_progress();
  }

  void absorb(const Results& message) {
    results_.context = message.context;
    std::ranges::copy(message.entries, std::back_inserter(results_.entries));
    std::ranges::copy(message.findings, std::back_inserter(results_.findings));
  }

  void report_progress() {
    results_.context.complete = results_.entries.size() == plan_.size();
    is_stopped_ = !goes_on_(results_);
  }

  const Plan& plan_;
  const RunOptions& options_;
  const std::function<bool(const Results&)>& goes_on_;
  bool is_stopped_ = false;
  Results results_;
  Interrupts interrupts_;
};

}  // namespace

SupervisedRun supervise(const Plan& plan, const RunOptions& options, const Context& context,
                        const std::function<void(const Results&)>& on_progress) {
  return supervise_while(plan, options, context, [&](const Results& so_far) {
    on_progress(so_far);
    return true;
  });
}

SupervisedRun supervise_while(const Plan& plan, const RunOptions& options, const Context& context,
                              const std::function<bool(const Results&)>& goes_on) {
  return Supervisor(plan, options, context, goes_on).run();
}

}  // namespace cubscope
