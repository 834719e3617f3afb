#pragma once

#include "cases/segmented.hpp"

namespace cubscope {

/// Each value is its key's position in the input, which makes stability visible.
class SegmentedSortProblem : public Problem {
 public:
  static constexpr const char* family = "segmented_sort";
  using Keys = TypeList<std::uint32_t, std::uint64_t>;
  using AllKeys =
      TypeList<std::uint32_t, std::uint64_t, float, std::uint16_t, __half, __nv_bfloat16>;
  /// The others are compiled on demand.
  using EveryKey =
      TypeList<std::uint32_t, std::uint64_t, float, std::uint16_t, std::int32_t, std::int64_t,
               double, std::uint8_t, std::int8_t, std::int16_t, __half, __nv_bfloat16>;
  using Value = std::uint32_t;

  SegmentedSortProblem(const Params& params, Workspace& workspace);
  void check(Executor executor, Verdict& verdict) const override;

  /// Calls `visitor(keys_in, keys_out)` or `visitor(keys_in, keys_out, values_in, values_out)`.
  template <class Types = Keys, class Visitor>
  void visit(Visitor visitor) const {
    Types::visit(keys_in.type, [&]<class Key>(Key) {
      if (values_in.present()) {
        visitor(keys_in.as<const Key>(), keys_out.as<Key>(), values_in.as<const Value>(),
                values_out.as<Value>());
      } else {
        visitor(keys_in.as<const Key>(), keys_out.as<Key>());
      }
    });
  }

  /// With more segments `cub::DeviceSegmentedSort` sorts them into classes by length, and waits for
  /// their counts.
  [[nodiscard]] LaunchTraits traits_of_cubs_sort() const {
    return {.blocks = segments.count > 500};
  }

  Array keys_in;
  Array keys_out;
  Array values_in;
  Array values_out;
  Segments segments;
  Array offsets;
  bool descending;  ///< Only for a captured call.
  /// Cleared by a variant that does not promise it.
  bool stable = true;
};

}  // namespace cubscope
