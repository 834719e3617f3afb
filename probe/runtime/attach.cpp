#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <system_error>
#include <utility>

#include "probe/runtime/checker.hpp"
#include "probe/runtime/collective_monitor.hpp"
#include "probe/runtime/cuda_platform.hpp"
#include "probe/runtime/observer.hpp"

// The library's entry points. A program built with the flags loads it at its start. Under
// `cubscope check` the driver also loads it into any other program that uses CUDA, so that the
// summary can say what went unchecked.

namespace cubscope {
namespace {

void print(const std::string& text) { std::fprintf(stderr, "%s\n", text.c_str()); }

/// The checker of this process. It is never destroyed, since destructors may call CUB too.
class CheckedProcess {
 public:
  explicit CheckedProcess(const Settings& settings)
      : ledger_(open_ledger()),
        checker_(platform_, ledger_, settings,
                 [this](const Finding& finding) {
                   if (runs_alone_) {
                     print(to_string(finding));
                   }
                 }),
        collectives_(checker_, ledger_),
        observer_(platform_, checker_.stream_order(), collectives_, ledger_) {
    count_as_unchecked(1);
  }

  void accept_checked_code() {
    if (!std::exchange(has_checked_code_, true)) {
      count_as_unchecked(-1);
      collectives_.open();
      ledger_.count_process();
      if (!observer_.active()) {
        ledger_.count_unobserved();
      }
    }
  }

  void refuse_checked_code() {
    if (runs_alone_) {
      print("cubscope: this program runs unchecked: rebuild with this cubscope's flags");
    }
    ledger_.tally(Ledger::Tally::programs_to_rebuild, program_invocation_short_name);
  }

  cudaError_t check(const Call& call) {
    const cudaError_t status = checker_.check(call);
    observer_.adjust();
    return status;
  }

  void finish() {
    collectives_.collect();
    if (runs_alone_) {
      std::fputs(ledger_.closing_words().c_str(), stderr);
    }
  }

 private:
  /// A rank on another node inherits the variable, but cannot see the file.
  Ledger open_ledger() {
    if (const char* path = std::getenv(variables::ledger)) {
      try {
        Ledger shared(path);
        runs_alone_ = false;
        return shared;
      } catch (const std::system_error& error) {
        print(concat("cubscope: '", program_invocation_short_name,
                     "' prints its own findings, which are not in the summary: ", error.what()));
      }
    }
    return {};
  }

  void count_as_unchecked(int change) {
    ledger_.tally(Ledger::Tally::unchecked_programs, program_invocation_short_name, {}, change);
  }

  /// Otherwise `cubscope check` does the printing, wherever this process's output goes.
  bool runs_alone_ = true;
  bool has_checked_code_ = false;
  CudaPlatform platform_;
  Ledger ledger_;
  Checker checker_;
  CollectiveMonitor collectives_;
  Observer observer_;
};

/// Starting CUPTI may start the driver, which then comes back here.
std::recursive_mutex start_mutex;
bool has_started = false;
CheckedProcess* process = nullptr;

/// Null if the checker is off, or cannot start.
CheckedProcess* start() {
  const std::scoped_lock lock(start_mutex);
  try {
    if (!std::exchange(has_started, true)) {
      if (const Settings settings = Settings::from_environment(); settings.enabled) {
        process = new CheckedProcess(settings);
        std::atexit([] { process->finish(); });
      }
    }
  } catch (const std::exception& error) {
    print(concat("cubscope: this program runs unchecked: ", error.what()));
  }
  return process;
}

checked::CheckCall attach(bool has_this_layout) {
  const std::scoped_lock lock(start_mutex);
  if (start() == nullptr) {
    return nullptr;
  }
  if (!has_this_layout) {
    process->refuse_checked_code();
    return nullptr;
  }
  process->accept_checked_code();
  return [](const Call& call) { return process->check(call); };
}

}  // namespace
}  // namespace cubscope

extern "C" cubscope::checked::CheckCall cubscope_attach(int version, std::size_t call_bytes) {
  return cubscope::attach(version == cubscope::checked::layout_version &&
                          call_bytes == sizeof(cubscope::Call));
}

/// The name by which layout 1 asks.
extern "C" cubscope::checked::CheckCall cubscope_attach_v1() { return cubscope::attach(false); }

// NOLINTNEXTLINE(readability-identifier-naming): the driver's name.
extern "C" int InitializeInjection() {
  cubscope::start();
  return 1;
}
