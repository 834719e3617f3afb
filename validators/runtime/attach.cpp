#include <cstdio>
#include <cstdlib>
#include <exception>

#include "validators/calls/checker.hpp"
#include "validators/runtime/block_mail.hpp"
#include "validators/runtime/cuda_platform.hpp"
#include "validators/runtime/observer.hpp"

// The entry point of the library that checked programs load.

namespace cubscope {
namespace {

void print(const std::string& text) { std::fprintf(stderr, "%s\n", text.c_str()); }

/// The checker of this process. It is never destroyed, since destructors may call CUB too.
class Process {
 public:
  explicit Process(const Settings& settings)
      : ledger_(ledger_path_ != nullptr ? Ledger(ledger_path_) : Ledger()),
        checker_(platform_, ledger_, settings,
                 [this](const Finding& finding) {
                   if (runs_alone()) {
                     print(to_string(finding));
                   }
                 }),
        mail_([this](const Finding& finding, std::uint64_t count) {
          checker_.report(finding, count);
        }),
        observer_(platform_, checker_.stream_order(), mail_) {
    ledger_.count_process();
    if (!observer_.active()) {
      ledger_.count_unobserved();
    }
  }

  cudaError_t check(const Call& call) {
    const cudaError_t status = checker_.check(call);
    observer_.adjust();
    return status;
  }

  void finish() {
    mail_.collect();
    if (runs_alone()) {
      std::fputs(ledger_.closing_words().c_str(), stderr);
    }
  }

 private:
  /// Under `cubscope check` that command does the printing, wherever this process's output goes.
  [[nodiscard]] bool runs_alone() const { return ledger_path_ == nullptr; }

  const char* ledger_path_ = std::getenv(variables::ledger);
  CudaPlatform platform_;
  Ledger ledger_;
  Checker checker_;
  BlockMail mail_;
  Observer observer_;
};

Process* process = nullptr;

checked::CheckCall attach() {
  try {
    const Settings settings = Settings::from_environment();
    if (!settings.enabled) {
      return nullptr;
    }
    process = new Process(settings);
    std::atexit([] { process->finish(); });
    return [](const Call& call) { return process->check(call); };
  } catch (const std::exception& error) {
    print(concat("cubscope: this program runs unchecked: ", error.what()));
    return nullptr;
  }
}

}  // namespace
}  // namespace cubscope

extern "C" cubscope::checked::CheckCall cubscope_attach_v1() {
  static const cubscope::checked::CheckCall check = cubscope::attach();
  return check;
}
