#include "bench/run/supervisor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <stdexcept>
#include <utility>

#include "bench/run/process.hpp"
#include "bench/run/worker.hpp"
#include "reports/files/json.hpp"

namespace cubscope {
namespace {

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
             const std::function<void(const Results&)>& on_progress)
      : plan_(plan), options_(options), on_progress_(on_progress), results_{context} {}

  SupervisedRun run() && {
    std::optional<int> signal;
    while (!signal && !results_.context.complete) {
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
    while (news.event == Event::lines) {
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
    if (news.event == Event::interrupted || finished) {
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
    on_progress_(results_);
  }

  const Plan& plan_;
  const RunOptions& options_;
  const std::function<void(const Results&)>& on_progress_;
  Results results_;
  Interrupts interrupts_;
};

}  // namespace

SupervisedRun supervise(const Plan& plan, const RunOptions& options, const Context& context,
                        const std::function<void(const Results&)>& on_progress) {
  return Supervisor(plan, options, context, on_progress).run();
}

}  // namespace cubscope
