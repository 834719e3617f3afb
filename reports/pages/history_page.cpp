#include "reports/pages/history_page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>

#include "reports/charts/charts.hpp"
#include "reports/document/escape.hpp"
#include "reports/document/sheet.hpp"
#include "reports/files/json_codec.hpp"
#include "reports/model/ranking.hpp"
#include "reports/model/setup.hpp"
#include "reports/model/units.hpp"

// A history as a page, and as CSV and JSON.

namespace cubscope {
namespace {

constexpr std::size_t most_trends_drawn = 48;

/// One word: what happened last.
std::string state_of(const Trend& trend) {
  if (trend.failing_since) {
    return "failing";
  }
  if (trend.missing_since) {
    return "missing";
  }
  if (!trend.changes.empty()) {
    return std::string(name_of(trend.changes.back().kind));
  }
  return trend.times.size() < min_runs_for_trend ? "too few runs" : "steady";
}

/// The setup can be the cause as well as the commit.
std::string what_else_changed(const History& history, const Trend& trend,
                              const LevelChange& change) {
  std::vector<std::string> parts;
  for (const Difference& difference : differences(history.run_of(trend, change.from).context,
                                                  history.run_of(trend, change.to).context)) {
    if (difference.what != "commit") {
      parts.push_back(
          fmt::format("{} {} to {}", difference.what, difference.base, difference.latest));
    }
  }
  return fmt::to_string(fmt::join(parts, "; "));
}

/// The range of times in which to show a trend: at least four thresholds, so that noise looks
/// small.
Extent window_of(const Trend& trend, const ToleranceOptions& tolerance) {
  const double middle = median(trend.times);
  const double margin = middle * std::clamp(2 * tolerance.threshold, 0.01, 1.0);
  Extent window{middle - margin, middle + margin};
  for (const double time : trend.times) {
    window.include(time);
  }
  return window;
}

std::string sparkline(const Trend& trend, const ToleranceOptions& tolerance) {
  constexpr std::array bars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const auto size = std::ssize(trend.times);
  const auto count = std::min<std::ptrdiff_t>(size, 16);
  const Scale scale{.extent = window_of(trend, tolerance)};
  std::string text;
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    const double time = median(
        {trend.times.begin() + (i * size / count), trend.times.begin() + ((i + 1) * size / count)});
    text += bars.at(static_cast<std::size_t>(scale.share(time) * 7.999));
  }
  return text;
}

Table changes_table(const History& history, const std::vector<const Trend*>& trends) {
  std::multimap<std::size_t, std::vector<Text>, std::greater<>> newest_first;
  for (const Trend* trend : trends) {
    for (const LevelChange& change : trend->changes) {
      const PastRun& run = history.run_of(*trend, change.to);
      const Tone confirmed = change.after > change.before ? Tone::bad : Tone::good;
      const Tone tone = change.kind == ChangeKind::unconfirmed ? Tone::doubtful : confirmed;
      newest_first.insert({trend->runs[change.to],
                           {std::string(name_of(change.kind)),
                            {format_change(change.after / change.before), tone},
                            format_time(change.before),
                            format_time(change.after),
                            history.run_of(*trend, change.from).label(),
                            run.label(),
                            run.context.date.substr(0, run.context.date.find_first_of("T ")),
                            trend->name,
                            what_else_changed(history, *trend, change)}});
    }
    if (const auto since = trend->failing_since ? trend->failing_since : trend->missing_since) {
      const PastRun& run = history.runs[*since];
      newest_first.insert(
          {*since,
           {{state_of(*trend), Tone::bad}, "", "", "", "", run.label(), "", trend->name, ""}});
    }
  }
  Table table{{{"kind"},
               {"change", true},
               {"before", true},
               {"after", true},
               {"last at old level"},
               {"first at new level"},
               {"date", true},
               {"configuration"},
               {"also changed"}}};
  for (auto& [run, row] : newest_first) {
    table.rows.push_back(std::move(row));
  }
  return table;
}

Table trends_table(const History& history, const std::vector<const Trend*>& trends) {
  Table table{{{"trend"},
               {"runs", true},
               {"first", true},
               {"latest", true},
               {"times", true},
               {"configuration"}}};
  for (const Trend* trend : trends) {
    const bool timed = !trend->times.empty();
    table.rows.push_back({state_of(*trend), fmt::to_string(trend->times.size()),
                          timed ? format_time(trend->times.front()) : "",
                          timed ? format_time(trend->times.back()) : "",
                          timed ? sparkline(*trend, history.tolerance) : "", trend->name});
  }
  return table;
}

Figure trend_figure(const History& history, const Trend& trend) {
  constexpr std::size_t most_markers = 50;
  constexpr std::size_t ticks = 5;
  const std::size_t last = trend.times.size() - 1;
  LineChart chart{
      .x = {"commit, in the order run", {0, static_cast<double>(last)}},
      .y = linear_scale("time (µs)", window_of(trend, history.tolerance)),
      .series = {{"median of each run"}},
  };
  for (std::size_t i = 0; i <= last; i += (last + ticks - 1) / ticks) {
    chart.x.ticks.push_back(
        {static_cast<double>(i), shortened(history.run_of(trend, i).label(), 9)});
  }
  for (std::size_t i = 0; i <= last; ++i) {
    const double time = trend.times[i];
    chart.series.front().data.push_back(
        {{static_cast<double>(i), time},
         last < most_markers
             ? fmt::format("{}: {}", history.run_of(trend, i).label(), format_time(time))
             : ""});
  }
  for (const LevelChange& change : trend.changes) {
    const std::string from = history.run_of(trend, change.from).label();
    const std::string to = history.run_of(trend, change.to).label();
    const std::string label = fmt::format(
        "{} {} {}", name_of(change.kind), format_change(change.after / change.before),
        change.kind == ChangeKind::drift ? concat("from ", from, " to ", to) : "at " + to);
    chart.series.push_back({label,
                            change.after > change.before ? 5U : 2U,
                            1,
                            {{{static_cast<double>(change.from), change.before}, label},
                             {{static_cast<double>(change.to), change.after}, label}}});
  }
  return {trend.name, draw(chart)};
}

std::vector<Block> trend_figures(const History& history, std::vector<const Trend*> trends) {
  std::erase_if(trends, [](const Trend* trend) { return trend->times.size() < 2; });
  std::ranges::stable_sort(trends, {}, [](const Trend* trend) { return trend->changes.empty(); });
  Gallery changed;
  Gallery steady;
  for (std::size_t i = 0; i < std::min(trends.size(), most_trends_drawn); ++i) {
    (trends[i]->changes.empty() ? steady : changed)
        .figures.push_back(trend_figure(history, *trends[i]));
  }
  if (!changed.figures.empty()) {
    steady.fold = fmt::format("{} that did not change", steady.figures.size());
  }
  std::vector<Block> blocks;
  for (Gallery* gallery : {&changed, &steady}) {
    if (!gallery->figures.empty()) {
      blocks.emplace_back(std::move(*gallery));
    }
  }
  if (trends.size() > most_trends_drawn) {
    blocks.emplace_back(Gallery{.note = fmt::format("{} of {} are drawn, those that changed first.",
                                                    most_trends_drawn, trends.size())});
  }
  return blocks;
}

/// A row for each change, and one for each configuration that has none.
Sheet sheet_of(const History& history) {
  Sheet sheet{{"gpu", "name", "runs", "latest_us", "trend", "kind", "before_us", "after_us",
               "ratio", "last_at_old_level", "first_at_new_level"}};
  for (const Trend& trend : history.trends) {
    const std::vector<SheetCell> start{
        trend.machine, trend.name, static_cast<double>(trend.times.size()),
        trend.times.empty() ? std::nullopt : std::optional(trend.times.back()), state_of(trend)};
    for (const LevelChange& change : trend.changes) {
      std::vector<SheetCell>& row = sheet.emplace_back(start);
      row.insert(row.end(),
                 {std::string(name_of(change.kind)), change.before, change.after,
                  change.after / change.before, history.run_of(trend, change.from).label(),
                  history.run_of(trend, change.to).label()});
    }
    if (trend.changes.empty()) {
      sheet.emplace_back(start).resize(sheet.front().size());
    }
  }
  return sheet;
}

Json json_of(const History& history) {
  Json runs = Json::array();
  for (const PastRun& run : history.runs) {
    runs.push_back({{"file", relative_or_name(run.file)},
                    {"commit", run.label()},
                    {"date", run.context.date}});
  }
  Json trends = Json::array();
  for (const Trend& trend : history.trends) {
    Json changes = Json::array();
    for (const LevelChange& change : trend.changes) {
      changes.push_back({{"kind", name_of(change.kind)},
                         {"before", change.before},
                         {"after", change.after},
                         {"last_at_old_level", history.run_of(trend, change.from).label()},
                         {"first_at_new_level", history.run_of(trend, change.to).label()}});
    }
    trends.push_back({{"gpu", trend.machine},
                      {"name", trend.name},
                      {"trend", state_of(trend)},
                      {"changes", std::move(changes)},
                      {"runs", trend.runs},
                      {"times", trend.times}});
  }
  return {
      {"cubscope_summary", "history"}, {"runs", std::move(runs)}, {"trends", std::move(trends)}};
}

}  // namespace

Document history_document(const History& history) {
  std::vector<const Trend*> all(history.trends.size());
  std::ranges::transform(history.trends, all.begin(), [](const Trend& trend) { return &trend; });
  Document document{"cubscope history"};
  for (const auto& [machine, trends] : group_by(all, &Trend::machine)) {
    Table changes = changes_table(history, trends);
    const auto count = std::ranges::count_if(trends, &Trend::has_news);
    const auto unjudged = std::ranges::count_if(trends, [](const Trend* trend) {
      return !trend->has_news() && trend->times.size() < min_runs_for_trend;
    });
    document.conclusions.emplace_back(
        fmt::format("With {}: {} of {} configurations changed{}.", machine, count, trends.size(),
                    unjudged == 0 ? "" : concat(", and ", unjudged, " have too few runs to tell")),
        count + unjudged == 0 ? Tone::good : Tone::doubtful);
    document.sections.push_back({"Changes with " + machine, unless_empty(std::move(changes))});
    document.sections.push_back({"Trends with " + machine, trend_figures(history, trends)});
    document.sections.back().blocks.emplace_back(trends_table(history, trends));
  }
  document.conclusions.emplace_back(
      fmt::format("The {} runs are in the order of their {}. {}", history.runs.size(),
                  history.by_date ? "dates" : "files, as some have no date",
                  history.tolerance.describe()),
      Tone::quiet);
  return document;
}

std::string render_history(const History& history, Format format) {
  switch (format) {
    case Format::html:
      return render_html(history_document(history));
    case Format::md:
      return render_markdown(history_document(history));
    case Format::csv:
      return render_csv(sheet_of(history));
    default:
      return dump(json_of(history), JsonLayout::one_line);
  }
}

}  // namespace cubscope
