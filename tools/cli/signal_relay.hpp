#pragma once

#include <set>
#include <string>
#include <vector>

#include "bench/run/process.hpp"

namespace cubscope {

/// Gives a program each signal once. The program stays in this process's group, so that the
/// terminal and job control treat it as they would without us, and a signal to the group reaches it
/// directly. Only one that came to this process alone is passed on. Nothing in a signal says which
/// it was, so a witness, an idle process in the group, is asked whether it got it too.
class SignalRelay {
 public:
  /// Holds all signals from now on. Start the program next.
  explicit SignalRelay(const std::vector<std::string>& command);

  /// Deals with the signals that have come. After Ctrl-Z it returns once the job continues.
  void pass_on(const Process& program);

  [[nodiscard]] const std::set<int>& received() const { return received_; }

 private:
  void collect();
  /// What the witness got since it was last asked.
  std::set<int> ask_witness();

  BlockedSignals blocked_;
  Process witness_;
  std::vector<int> waiting_;
  std::set<int> received_;
};

}  // namespace cubscope
