#include "tests/reports/fuzz_target.hpp"

#include <algorithm>
#include <cstdint>
#include <stdexcept>

#include "reports/document/escape.hpp"
#include "reports/files/json.hpp"
#include "reports/files/read.hpp"
#include "reports/pages/comparison_exports.hpp"
#include "reports/pages/history_page.hpp"
#include "reports/pages/report_page.hpp"
#include "reports/pages/run_exports.hpp"
#include "reports/pages/sarif.hpp"

namespace cubscope {
namespace {

void require(bool holds, const char* what) {
  if (!holds) {
    throw std::logic_error(what);
  }
}

void check_html(const std::string& html) {
  require(html.find("<script") == html.rfind("<script"), "text became a script");
  require(valid_utf8(html) == html, "a character was cut in two");
  for (std::size_t at = 0; (at = html.find("<path d=\"", at)) != std::string::npos; ++at) {
    const std::string_view steps = std::string_view(html).substr(at, html.find(" class", at) - at);
    require(steps.find("nan") == std::string::npos && steps.find("inf") == std::string::npos,
            "a chart has a coordinate that is not finite");
  }
}

void present(const Results& results) {
  std::vector<NamedResults> runs(6, {"run", results});
  for (std::size_t i = runs.size() / 2; i < runs.size(); ++i) {
    for (Entry& entry : runs[i].results.entries) {
      if (auto& measured = entry.measurement) {
        measured->rounds.assign(2, {measured->real_time * 2});
        summarise_rounds(*measured);
      }
    }
  }
  const Comparison comparison = compare(runs.front(), runs.back(), {});
  for (const Format format : all_formats()) {
    render_comparison(comparison, format);
  }
  const Document report = report_document(
      runs, {},
      {{"topk", {.kind = FigureSpec::Kind::choices, .across = "k"}},
       {"topk", {.across = "k", .down = {"rows", "n"}}},
       {"block_sort",
        {.kind = FigureSpec::Kind::relative_time, .across = "tiles", .reference = "shared"}}});
  check_html(render_html(report));
  render_markdown(report);
  render_text(report);
  render_csv(runs_as_sheet(runs));
  render_junit(runs_as_tests(runs));
  render_sarif({runs.front()});

  const Comparison with_itself = compare(runs.front(), runs.front(), {});
  const auto regressed = [](const ComparedCase& one) {
    return one.ruling == Ruling::slower || one.is_in_doubt;
  };
  require(std::ranges::none_of(with_itself.cases, regressed) &&
              std::ranges::none_of(with_itself.wholes, regressed),
          "a run regressed against itself");
  if (results.context.origin == Origin::cubscope) {
    parse_results(to_json(merge({runs.front(), runs.front()})), Detail::medians);
  }
}

}  // namespace

bool read_and_present(std::string_view text) {
  Results results;
  bool read_without_samples = false;
  try {
    results = parse_results(text, Detail::medians);
    read_without_samples = true;
    results = parse_results(text, Detail::samples);
  } catch (const std::runtime_error&) {
    // Damage among the samples may be passed over with them.
    if (!read_without_samples) {
      return false;
    }
  }
  present(results);
  return true;
}

}  // namespace cubscope

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  cubscope::read_and_present({reinterpret_cast<const char*>(data), size});
  return 0;
}
