#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "bench/plan/registry.hpp"
#include "core/key_type.hpp"

// How a family describes a variant's call as text, so that it can be compiled for types or policies
// that the build lacks. docs/adding-a-case.md has an example.

namespace cubscope {

/// `function(scratch, bytes, operands..., stream)`, in C++17.
struct Call {
  /// Of at most 8 bytes.
  struct Operand {
    std::string type;
    std::string name;
  };

  std::set<std::string> headers;
  std::vector<Operand> operands;
  std::string function;
  /// Declarations such as "using Key = float;", that may stand in a namespace or in a class.
  std::vector<std::string> types;
  std::string definitions;  ///< Of all else that no header has.

  /// The operands' names, between commas.
  [[nodiscard]] std::string arguments() const;
  /// Adds to the types.
  void alias(const char* name, KeyType type);
};

/// What a call gets in one trial.
struct Binding {
  std::map<std::string, std::uint64_t> words;  ///< The bits of each operand, by its name.
  LaunchTraits traits;
  std::shared_ptr<const void> host_data;  ///< What a word points at, if nothing else owns that.
};

inline std::uint64_t word_of(const void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

struct OnDemand {
  std::function<Call(const Params&)> call;
  std::function<Binding(Problem&, Trial&)> bind;
  /// The values of the axis `type` that the variant is built for. Empty for all.
  std::vector<std::string> built_types;
};

/// Defining one at namespace scope lets a variant of `P`'s family be compiled on demand.
template <class P>
struct RegisterOnDemand {
  RegisterOnDemand(const std::string& variant, Call (*call)(const Params&),
                   Binding (*bind)(P&, Trial&), const Axis& built_types = {}) {
    const auto bind_typed = [bind](Problem& problem, Trial& trial) {
      return bind(static_cast<P&>(problem), trial);
    };
    Registry::global().add_on_demand(
        P::family, variant,
        std::make_shared<const OnDemand>(call, bind_typed, built_types.choices));
  }

  /// For a variant that is never built.
  RegisterOnDemand(const VariantSpec& unbuilt, Call (*call)(const Params&),
                   Binding (*bind)(P&, Trial&))
      : RegisterOnDemand(unbuilt.name, call, bind) {
    Registry::global().add_unbuilt_variant(P::family, unbuilt);
  }
};

}  // namespace cubscope
