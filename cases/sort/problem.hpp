#pragma once

#include <cstddef>
#include <cstdint>

#include "bench/case.hpp"
#include "validators/order.hpp"

namespace cubscope {

/// A sort's arguments with their C++ types.
template <class KeyT, bool has_values, bool is_descending, class Count>
struct TypedSort {
  using Key = KeyT;
  using Value = std::uint32_t;
  static constexpr bool pairs = has_values;
  static constexpr bool descending = is_descending;

  const Key* keys_in;
  Key* keys_out;
  const Value* values_in;
  Value* values_out;
  Count n;
  int begin_bit;
  int end_bit;
};

/// Each value is its key's position in the input, which makes stability visible.
class SortProblem : public Problem {
 public:
  static constexpr const char* family = "sort";
  using Keys = TypeList<std::uint32_t, std::uint16_t, std::uint64_t, std::int32_t, float>;
  /// With the two that NumPy takes by default.
  using MoreKeys = TypeList<std::uint32_t, std::uint16_t, std::uint64_t, std::int32_t, float,
                            std::int64_t, double>;
  using AllKeys =
      TypeList<std::uint32_t, std::uint16_t, std::uint64_t, std::int32_t, float, std::int64_t,
               double, std::uint8_t, std::int8_t, std::int16_t, __half, __nv_bfloat16>;

  SortProblem(const Params& params, Workspace& workspace);
  void check(Executor executor, Verdict& verdict) const override;

  /// For variants that sort in place: each launch finds the input in the outputs.
  void start_from_outputs(Trial& trial) const;

  /// Calls `visitor` with this problem's `TypedSort`.
  template <class Types = Keys, class Visitor>
  void visit(Visitor visitor) const {
    if (keys_in.type != KeyType::u32) {
      Types::visit(keys_in.type, [&](auto key) { visit_as<decltype(key), false, int>(visitor); });
    } else if (ordering.descending) {
      visit_u32<true>(visitor);
    } else {
      visit_u32<false>(visitor);
    }
  }

  Array keys_in;
  Array values_in;
  /// A variant whose result ends up elsewhere points these at it.
  Array keys_out;
  Array values_out;
  Ordering ordering;

 private:
  template <bool descending, class Visitor>
  void visit_u32(Visitor& visitor) const {
    if (wide_count_) {
      visit_as<std::uint32_t, descending, std::size_t>(visitor);
    } else {
      visit_as<std::uint32_t, descending, int>(visitor);
    }
  }

  template <class Key, bool descending, class Count, class Visitor>
  void visit_as(Visitor& visitor) const {
    if (values_in.present()) {
      visitor(typed<Key, true, descending, Count>());
    } else {
      visitor(typed<Key, false, descending, Count>());
    }
  }

  template <class Key, bool pairs, bool descending, class Count>
  [[nodiscard]] TypedSort<Key, pairs, descending, Count> typed() const {
    return {keys_in.as<Key>(),
            keys_out.as<Key>(),
            values_in.as<std::uint32_t>(),
            values_out.as<std::uint32_t>(),
            static_cast<Count>(keys_in.size),
            ordering.bits.begin,
            ordering.bits.end};
  }

  bool wide_count_;
};

/// For variants that compare whole keys.
inline Objection declines_bit_range(const Params& params) {
  return params.text("bits") == "all" ? std::nullopt : Objection("takes no bit range");
}

}  // namespace cubscope
