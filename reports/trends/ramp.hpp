#pragma once

#include <cstddef>
#include <vector>

namespace cubscope {

/// The indices from `begin` up to `end`.
struct Stretch {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
};

/// A level up to `from`, a straight line to `to`, and another level from there. It is a step if
/// those are neighbours, and a line if they are the ends.
struct Ramp {
  std::size_t from = 0;
  std::size_t to = 0;
  double before = 0;
  double after = 0;
  double gain = 0;  ///< The squared error that it saves over one level.
};

/// Least-squares fits to parts of a series, each in constant time.
class RampFitter {
 public:
  explicit RampFitter(const std::vector<double>& values);

  /// The squared error of one level.
  [[nodiscard]] double error(Stretch stretch) const;

  /// `from` is below `to`, and both are in the stretch.
  [[nodiscard]] Ramp fit(Stretch stretch, std::size_t from, std::size_t to) const;

  /// Leaves two values at least on each side; its gain is 0 if the stretch is too short for that.
  [[nodiscard]] Ramp best_step(Stretch stretch) const;

  /// Moves each end in turn to where it fits best, starting from a line and from the best step.
  [[nodiscard]] Ramp best_ramp(Stretch stretch) const;

 private:
  [[nodiscard]] Ramp improve(Stretch stretch, Ramp ramp) const;

  // Of the values before each index.
  std::vector<double> sums_{0};
  std::vector<double> squares_{0};
  std::vector<double> times_index_{0};
};

}  // namespace cubscope
