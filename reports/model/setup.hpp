#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "reports/model/context.hpp"

// The parts of a context that bear on times.

namespace cubscope {

/// The GPU's model, or "no GPU".
std::string gpu_name(const Context& context);

/// A sentence for a run whose code the driver compiled from another architecture's PTX.
std::optional<std::string> jit_remark(const Context& context);

/// What it means that two runs differ in a fact. Each implies those before it.
enum class Bearing : std::uint8_t {
  worth_knowing,
  divides_runs,  ///< Their times cannot be parts of one run.
  bars_gate,     ///< One being slower says nothing of the code.
};

struct SetupFact {
  std::string what;
  std::string value;  ///< Empty if the file does not say.
  Bearing bearing = Bearing::worth_knowing;
};

/// The same facts in the same order for every context. None of them identifies a machine.
std::vector<SetupFact> setup_facts(const Context& context);

struct Difference {
  std::string what;
  std::string base;
  std::string latest;
  Bearing bearing = Bearing::worth_knowing;

  /// "the cache differs (cold and warm)"
  [[nodiscard]] std::string describe() const;
};

/// Leaves out what only one of them states. It says that the host or the card differs, but does
/// not name them.
std::vector<Difference> differences(const Context& base, const Context& latest);

struct RunOrder {
  std::vector<std::size_t> oldest_first;
  bool by_date = true;  ///< Otherwise some have none, and they stay in the order given.
};

RunOrder order_of_runs(const std::vector<Context>& runs);

}  // namespace cubscope
