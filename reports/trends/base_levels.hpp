#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "reports/trends/current_level.hpp"
#include "reports/trends/folders.hpp"

// What a rolling base holds each configuration and site to.

namespace cubscope {

struct BaseLevel {
  Measurement measurement;  ///< With the rounds of the runs at the current level.
  RunSpread spread;
  std::string since;  ///< The commit or file at which it last changed, if it has.
};

class BaseLevels {
 public:
  BaseLevels(const RollingBase& base, const ToleranceOptions& options);

  /// Null if no run timed it.
  [[nodiscard]] const BaseLevel* find(const std::string& name) const;

  /// The sum of the sites has levels of its own, since sites come and go.
  [[nodiscard]] std::optional<BaseLevel> of_sum(
      const std::function<bool(const std::string&)>& is_left_out) const;

  /// Sentences on the runs that it rests on, and on those that it does not.
  [[nodiscard]] std::vector<std::string> notes() const;

 private:
  using Measurements = std::vector<std::optional<Measurement>>;  ///< One for each run.

  [[nodiscard]] CurrentLevel level_of(const Measurements& series, double least_noise) const;
  [[nodiscard]] BaseLevel pooled(const Measurements& series, CurrentLevel level) const;
  [[nodiscard]] std::string label_of(std::size_t run) const;

  const RollingBase& base_;
  ToleranceOptions options_;
  bool is_last_run_suspect_ = false;  ///< It is slower in most things, as a busy runner is.
  std::map<std::string, BaseLevel> levels_;
};

}  // namespace cubscope
