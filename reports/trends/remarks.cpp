#include "reports/trends/remarks.hpp"

#include <fmt/format.h>

#include "reports/model/units.hpp"

// Says why a time got its verdict, and what else changed beside it.

namespace cubscope {
namespace {

std::string how_to_get_rounds(const TimeRatio& times, Origin origin, int rounds) {
  return origin == Origin::cubscope && !times.counts_runs
             ? fmt::format("--rounds {}", rounds)
             : fmt::format("a folder of {} runs", rounds);
}

std::string allowance_of(const TimeRatio& times) {
  return fmt::format("{:.{}g}%", 100 * times.allowance, times.allowance < 0.995 ? 2 : 4);
}

std::string describe_basis(const TimeRatio& times, const Tolerance& tolerance) {
  switch (times.basis) {
    case Basis::size:
      return fmt::format("{:g}% or more counts whatever the spread", 100 * tolerance.gross);
    case Basis::allowance:
      return fmt::format("past the {} allowed between processes", allowance_of(times));
    case Basis::pairs:
      return "slower in each pair of rounds of the same order";
    default:
      return times.speed == Speed::slower && times.interval && times.interval->low <= 1
                 ? "past the spread of the base; the new rounds spread more"
                 : "";
  }
}

std::string describe_doubt(Doubt doubt) {
  switch (doubt) {
    case Doubt::median:
      return "too slow to pass";
    case Doubt::mean:
      return "some rounds are too slow to pass";
    case Doubt::latest_run:
      return "the latest run is too slow to pass";
    case Doubt::base:
      return "only the base's last run is as slow, and it may have been disturbed";
    default:
      return "";
  }
}

}  // namespace

void add_clause(std::string& remark, const std::string& clause) {
  remark += remark.empty() || clause.empty() ? clause : "; " + clause;
}

std::string how_to_settle(const TimeRatio& times, Origin origin) {
  if (times.doubt == Doubt::base) {
    return "another run of the base should settle it";
  }
  return times.rounds_needed
             ? how_to_get_rounds(times, origin, *times.rounds_needed) + " a side should settle it"
             : "100 rounds would not settle it; try a quieter machine or another threshold";
}

std::string remark_on(const TimeRatio& times, const Contest& contest, Origin origin) {
  std::string remark = describe_doubt(times.doubt);
  if (times.speed != Speed::inconclusive) {
    remark = describe_basis(times, contest.tolerance);
  } else if (contest.excuse.from_failure != 0 && times.doubt == Doubt::none) {
    remark = "the rise in allocating may be noise";
  } else if (contest.excuse.from_gain != 0 && times.doubt == Doubt::none && times.ratio() < 1) {
    remark = "the fall in allocating may be noise";
  } else if (times.may_be_the_host) {
    remark = "no more than a busier host can do to a call that blocks";
  } else if (!times.interval && times.doubt == Doubt::none) {
    remark = fmt::format("within the {} allowed to single rounds; use {}", allowance_of(times),
                         how_to_get_rounds(times, origin, 5));
  } else {
    add_clause(remark, how_to_settle(times, origin));
  }
  if (times.doubt != Doubt::none && contest.excuse.from_doubt < 0) {
    add_clause(remark, "the fall in allocating may be noise");
  }
  if (times.outliers != 0) {
    add_clause(remark, counted(times.outliers, "outlying round"));
  }
  return remark;
}

void add_what_else_changed(std::string& remark, const Measurement& base,
                           const Measurement& latest) {
  if (base.timing_mode != latest.timing_mode) {
    add_clause(remark,
               fmt::format("timed as {}, and now as {}", base.timing_mode, latest.timing_mode));
  }
  if (latest.timing_mode == "observed" && base.iterations != latest.iterations) {
    add_clause(remark,
               fmt::format("{}, and now {}", counted(base.iterations, "call"), latest.iterations));
  }
  if (latest.timing_mode == "observed" && base.cpu_time != latest.cpu_time) {
    add_clause(remark, fmt::format("allocating took {}, and now {}", format_time(base.cpu_time),
                                   format_time(latest.cpu_time)));
  }
  if (scratch_grew(base, latest)) {
    add_clause(remark, fmt::format("scratch of {}, and now {}",
                                   format_bytes(static_cast<double>(base.temporary_bytes)),
                                   format_bytes(static_cast<double>(latest.temporary_bytes))));
  }
  if (base.was_throttled() || latest.was_throttled()) {
    add_clause(remark, "throttled");
  }
}

bool scratch_grew(const Measurement& base, const Measurement& latest) {
  return latest.temporary_bytes > base.temporary_bytes &&
         latest.temporary_bytes - base.temporary_bytes >= base.temporary_bytes / 2;
}

}  // namespace cubscope
