#include <cmath>
#include <map>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>

#include "reports/files/foreign.hpp"
#include "reports/model/merge.hpp"

// Reads Google Benchmark's JSON into our results.

namespace cubscope {
namespace {

double microseconds_per_unit(const Json& row) {
  static const std::map<Json, double> units{{"ns", 1e-3}, {"us", 1}, {"ms", 1e3}, {"s", 1e6}};
  const Json& unit = member_of(row, "time_unit");
  const auto found = units.find(unit);
  expect(found != units.end(), "ns, us, ms or s as the time_unit", unit);
  return found->second;
}

/// "BM_sort/n:1024/8" has the family BM_sort and the axes n and arg2.
Entry entry_named(const std::string& name) {
  Entry entry{.name = name, .status = Status::ok};
  std::istringstream parts(name);
  std::getline(parts, entry.family, '/');
  entry.variant = entry.family;
  for (std::string part; std::getline(parts, part, '/');) {
    const std::size_t colon = part.find(':');
    entry.params.push_back({colon == std::string::npos ? concat("arg", entry.params.size() + 1)
                                                       : part.substr(0, colon),
                            part.substr(colon + 1)});
  }
  return entry;
}

/// The rows of one benchmark.
class Rows {
 public:
  void add(const Json& row) {
    if (member_of(row, "run_type") == "aggregate") {
      const Json& aggregate = member_of(row, "aggregate_name");
      if (aggregate == "median" || (aggregate == "mean" && aggregate_ == nullptr)) {
        aggregate_ = &row;
      }
      return;
    }
    const auto index = read_member<std::optional<int>>(row, "repetition_index");
    if (index && !indices_.insert(*index).second) {
      throw std::runtime_error("duplicate name: two benchmarks have it");
    }
    repetitions_.push_back(&row);
  }

  /// Nothing for a fit of complexity, which is no time.
  [[nodiscard]] std::optional<Entry> entry(const std::string& name) const {
    if (repetitions_.empty() && aggregate_ == nullptr) {
      return std::nullopt;
    }
    Entry entry = entry_named(name);
    std::vector<const Json*> timed;
    for (const Json* row : repetitions_.empty() ? std::vector{aggregate_} : repetitions_) {
      if (read_member_or<bool>(*row, "error_occurred")) {
        entry.status = Status::crashed;
        entry.reason = read_member_or<std::string>(*row, "error_message");
        return entry;
      }
      if (read_member_or<bool>(*row, "skipped")) {
        entry.reason = read_member_or<std::string>(*row, "skip_message");
      } else {
        timed.push_back(row);
      }
    }
    if (!timed.empty()) {
      // UseManualTime() is how a benchmark reports the time between a GPU's events.
      const bool is_manual = (name + '/').find("/manual_time/") != std::string::npos;
      entry.measurement = measure(timed, is_manual ? "manual" : "host");
      entry.reason = entry.measurement ? "" : "it took no time, so its work was optimised away";
    }
    entry.status = entry.measurement ? Status::ok : Status::skipped;
    return entry;
  }

 private:
  static double microseconds_of(const Json& row) {
    return read_member<double>(row, "real_time") * microseconds_per_unit(row);
  }

  /// Repetitions share a process, so they are the samples of one round.
  static std::optional<Measurement> measure(const std::vector<const Json*>& rows,
                                            const char* timing_mode) {
    constexpr double a_picosecond = 1e-6;
    Round round;
    for (const Json* row : rows) {
      if (const double time = round.samples.emplace_back(microseconds_of(*row));
          std::abs(time) >= a_picosecond) {
        check_time("real_time", time);
      }
    }
    round.median = median(round.samples);
    if (round.median < a_picosecond) {
      return std::nullopt;
    }
    const Json& last = *rows.back();
    Measurement measured{.real_time = microseconds_of(last),
                         .items_per_second = read_member_or<double>(last, "items_per_second"),
                         .bytes_per_second = read_member_or<double>(last, "bytes_per_second"),
                         .timing_mode = timing_mode,
                         .rounds = {round}};
    summarise_rounds(measured);
    measured.interval = median_interval(round.samples);
    return measured;
  }

  std::vector<const Json*> repetitions_;
  std::set<int> indices_;
  const Json* aggregate_ = nullptr;
};

Context decode_context(const Json& json) {
  Context context{.complete = true, .origin = Origin::google_benchmark};
  if (!json.is_null()) {
    context.date = read_member_or<std::string>(json, "date");
    context.executable = read_member_or<std::string>(json, "executable");
    context.build.build_type = read_member_or<std::string>(json, "library_build_type");
    context.host.host_name = read_member_or<std::string>(json, "host_name");
    context.host.num_cpus = read_member_or<int>(json, "num_cpus");
    // From --benchmark_context=commit=...
    context.build.commit = read_member_or<std::string>(json, "commit");
  }
  return context;
}

}  // namespace

Results decode_google_benchmark(const Json& document) {
  Results results;
  reading([] { return "context"; },
          [&] { results.context = decode_context(member_of(document, "context")); });

  std::vector<std::string> names;
  std::map<std::string, Rows> rows;
  for_each_element(member_of(document, "benchmarks"), [&](const Json& row) {
    const std::string name = read_member_or(row, "run_name", read_member<std::string>(row, "name"));
    if (!rows.contains(name)) {
      names.push_back(name);
    }
    rows[name].add(row);
  });
  for (const std::string& name : names) {
    reading([&] { return concat('"', name, '"'); },
            [&] {
              if (std::optional<Entry> entry = rows.at(name).entry(name)) {
                results.entries.push_back(std::move(*entry));
              }
            });
  }
  return results;
}

}  // namespace cubscope
