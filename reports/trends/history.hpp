#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "reports/model/merge.hpp"
#include "reports/trends/level_changes.hpp"

// Many runs as a trend for each configuration. docs/history.md gives the method.

namespace cubscope {

struct PastRun {
  std::string file;
  Context context;

  /// Its commit, or failing that its file's name.
  [[nodiscard]] std::string label() const;
};

/// One configuration on one kind of GPU.
struct Trend {
  std::string machine;
  std::string name;
  std::vector<std::size_t> runs;  ///< Those that timed it, as indices into `History::runs`.
  std::vector<double> times;
  std::vector<LevelChange> changes;  ///< Their indices are into `times`.
  /// These are runs, and are set only if none has timed it since.
  std::optional<std::size_t> failing_since;
  std::optional<std::size_t> missing_since;

  [[nodiscard]] bool has_news() const { return failing_since || missing_since || !changes.empty(); }
};

struct History {
  ToleranceOptions tolerance;
  bool by_date = true;        ///< Otherwise some have none, and runs stay in the order given.
  std::vector<PastRun> runs;  ///< The oldest first.
  std::vector<Trend> trends;  ///< By machine and name.

  [[nodiscard]] const PastRun& run_of(const Trend& trend, std::size_t point) const {
    return runs[trend.runs[point]];
  }
};

/// Keeps one time for each configuration of each run, so that many runs fit in memory.
class HistoryBuilder {
 public:
  void add(const NamedResults& run);
  History finish(const ToleranceOptions& tolerance) &&;

 private:
  struct Point {
    std::size_t run = 0;
    std::optional<double> time;  ///< None for a failure.
    std::optional<double> mean;  ///< Where `time` is NVBench's median.
  };

  struct Series {
    std::vector<Point> points;
    std::string family;
    Measurement latest;         ///< The last that was read, which tells the kind of time.
    bool is_reference = false;  ///< A host variant in a run on a GPU.
  };

  /// The machine, the configuration's name, and for other harnesses the program.
  using Key = std::tuple<std::string, std::string, std::string>;

  void put_in_order(History& history);

  std::vector<PastRun> runs_;
  std::map<Key, Series> series_;
};

}  // namespace cubscope
