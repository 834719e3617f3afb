#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "bench/run/interrupts.hpp"
#include "bench/timing/stopwatch.hpp"
#include "profiler/advice/alternatives.hpp"
#include "profiler/sites/copy_weights.hpp"

// Advice for a call of PyTorch or CuPy. Its lines are run as they are printed, beside the
// framework's own call, by python/cubscope/_advice.py in the program's own Python.

namespace cubscope {

class PythonTrial {
 public:
  /// Nothing if the site cannot be measured, and a note then says why. `observed` outlives it.
  static std::optional<PythonTrial> of(ObservedSite& observed);

  [[nodiscard]] const std::string& interpreter() const { return observed_->interpreter; }

  /// A line of JSON for each copy, the costliest first.
  [[nodiscard]] std::vector<std::string> samples(int device) const;

  /// `answers` are those to the first of its samples. `why` says why there are no more.
  void conclude(const std::vector<std::string>& answers, const std::string& why, int rounds);

 private:
  /// Of one alternative, over the samples that were measured.
  struct Outcome {
    double before_us = 0;  ///< These two are of the first.
    double after_us = 0;
    double saved_us = 0;
    bool swaps_ties = false;
    bool differs = false;
  };

  PythonTrial(ObservedSite& observed, CallSpec spec)
      : observed_(&observed), spec_(std::move(spec)) {}

  [[nodiscard]] std::string with_arguments(const std::string& code, const SavedCopy& copy) const;
  void advise(const std::vector<Outcome>& outcomes, double covered_us);

  ObservedSite* observed_;
  CallSpec spec_;
  std::vector<WeighedCopy> copies_;
  std::vector<Alternative> alternatives_;
};

struct PythonSetup {
  std::optional<std::filesystem::path> package;  ///< The folder of `import cubscope`.
  std::filesystem::path folder;                  ///< For temporary files.
  int device = 0;
  int rounds = 1;
  Seconds limit{};
};

/// Measures and concludes them all. Gives the signal that cut that short, if any.
std::optional<int> run_python_trials(std::vector<PythonTrial>& trials, const PythonSetup& setup,
                                     const Interrupts& interrupts);

}  // namespace cubscope
