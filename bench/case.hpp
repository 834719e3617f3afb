#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "bench/plan/registry.hpp"
#include "core/cub_bugs.hpp"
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

/// Defining one at namespace scope adds to the list of CUB's known bugs.
struct RegisterKnownBug {
  explicit RegisterKnownBug(KnownBug bug) { Registry::global().add_known_bug(std::move(bug)); }

  RegisterKnownBug(std::string names, const CubBug& bug)
      : RegisterKnownBug(
            {std::move(names),
             {CubBug::version_text(bug.first_version), CubBug::version_text(bug.last_version)},
             bug.cause,
             bug.fix}) {}
};

/// The element types that a family or a variant is compiled for. The first is the default.
template <class... Types>
struct TypeList {
  static Axis axis() { return Axis::types({key_type_of<Types>()...}); }

  /// Calls `visitor` with a zero of the C++ type that `type` names. Declines other types.
  template <class Visitor>
  static void visit(KeyType type, Visitor visitor) {
    require(type);
    static_cast<void>(((type == key_type_of<Types>() && (visitor(Types{}), true)) || ...));
  }

  /// Declines any other type.
  static void require(KeyType type) {
    if (((type != key_type_of<Types>()) && ...)) {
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

/// For a family that passes n to CUB as an int.
inline Objection declines_past_int(const Params& params) {
  return limit_to_int_count(params.number("n"));
}

/// A variant on the CPU that is there as a second opinion, and so takes only small sizes.
inline VariantSpec small_host_variant(const char* api) {
  return {
      .name = "host_std", .api = api, .space = Space::host, .declines = [](const Params& params) {
        return limit_host_items(params.number("n"), 1 << 20);
      }};
}

inline Axis item_count_axis(std::uint64_t min = 0) {
  return Axis::count("n", 1 << 20, min, "the number of items");
}

inline Axis values_axis() {
  return Axis::choice("values", {"none", "u32"}, "what moves with each key");
}

/// The elements of an array on the host.
template <class T>
std::span<T> items_of(Array array) {
  return {array.as<T>(), array.size};
}

}  // namespace cubscope
