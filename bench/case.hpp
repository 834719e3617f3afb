#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "bench/plan/registry.hpp"
#include "core/key_type.hpp"
#include "core/text.hpp"

// All that a family or a variant needs to include. docs/adding-a-case.md walks through both.

namespace cubscope {

/// Defining one at namespace scope registers the family of `P`, a class derived from `Problem`.
template <class P>
struct RegisterFamily {
  explicit RegisterFamily(FamilySpec spec) {
    Registry::global().add_family(P::family, std::move(spec),
                                  [](const Params& params, Workspace& workspace) {
                                    return std::make_unique<P>(params, workspace);
                                  });
  }
};

/// Defining one at namespace scope registers a variant in the family of `P`.
template <class P>
struct RegisterVariant {
  RegisterVariant(VariantSpec spec, void (*run)(P&, Trial&)) {
    const auto run_typed = [run](Problem& problem, Trial& trial) {
      run(static_cast<P&>(problem), trial);
    };
    Registry::global().add_variant(P::family, {std::move(spec), run_typed});
  }
};

/// The element types that a family or a variant is compiled for. The first is the default.
template <class... Types>
struct TypeList {
  static Axis axis() { return Axis::types({key_type_of<Types>()...}); }

  /// Calls `visitor` with a zero of the C++ type that `type` names. Declines other types.
  template <class Visitor>
  static void visit(KeyType type, Visitor visitor) {
    if (!((type == key_type_of<Types>() && (visitor(Types{}), true)) || ...)) {
      throw Declined(concat("not compiled for ", name_of(type)));
    }
  }
};

/// Objects to more than `limit` items; `why` ends the sentence.
inline Objection limit_items(double items, std::size_t limit, const char* why) {
  if (items <= static_cast<double>(limit)) {
    return std::nullopt;
  }
  return concat("takes at most ", limit, " items, ", why);
}

inline Objection limit_to_int_count(double items) {
  return limit_items(items, INT32_MAX, "as its count is an int");
}

/// Keeps a host variant's whole trial, with generation and validation, to a few seconds.
inline Objection limit_host_items(double items, std::size_t limit = std::size_t{1} << 26) {
  return limit_items(items, limit, "to keep one thread's run short");
}

}  // namespace cubscope
