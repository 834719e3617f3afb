#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/compile/compiler.hpp"
#include "bench/compile/on_demand.hpp"
#include "bench/plan/plan.hpp"

// From a call as text to a variant that a worker loads, and validates and times as any other.

namespace cubscope {

/// Null if its variant cannot be compiled on demand.
const OnDemand* on_demand_of(const Configuration& configuration);

/// What would keep it from running even so.
Objection objection_once_compiled(const Configuration& configuration);

/// Whether the build lacks its types, and nothing else keeps it from being compiled and run.
bool needs_compiling(const Configuration& configuration);

/// `statement` returns a `cudaError_t`, and may use the operands, `scratch`, `bytes` and `stream`.
Source source_of(const Call& call, const std::string& statement);
/// Of the call as it is.
Source source_of(const Call& call);

/// The same workload for the variant that is compiled from `source`, of the configuration's call.
Configuration compiled_as(Configuration configuration, const Source& source,
                          const Compiler& compiler);

struct CompiledPlan {
  std::optional<int> signal;
  std::vector<std::string> errors;  ///< One for each that is not compiled.
};

/// Compiles the configurations' own calls on all cores, and waits for that up to `limit`. Each
/// that is then ready becomes its compiled variant, and the others stay as they were.
CompiledPlan compile_in_place(const std::vector<Configuration*>& configurations, Compiler& compiler,
                              Seconds limit, const std::function<void()>& before_waiting);

}  // namespace cubscope
