#include "reports/terminal/scorecard_text.hpp"

#include <algorithm>
#include <cmath>

#include "reports/document/text_table.hpp"
#include "reports/model/units.hpp"

namespace cubscope {
namespace {

std::string bar_of(std::optional<double> share) {
  constexpr std::size_t width = 30;
  std::string bar(static_cast<std::size_t>(std::lround(std::min(share.value_or(0), 1.0) * width)),
                  '#');
  bar.resize(share ? width : 0, '.');
  return bar;
}

}  // namespace

std::string render_scorecard(const Scorecard& card) {
  if (!card.spans_families) {
    return "";
  }
  std::vector<TextRow> rows{{"primitive", "moves", "share of the bandwidth ceiling", "here"}};
  std::ranges::copy(card.references, std::back_inserter(rows.front()));
  for (const Score& score : card.scores) {
    TextRow& row =
        rows.emplace_back(TextRow{score.label, score.share ? format_bytes(score.bytes) : "",
                                  bar_of(score.share), format_share(score.share)});
    std::ranges::transform(score.on_references, std::back_inserter(row), format_share);
    row.push_back(score.marks());
  }
  TextLayout layout{.columns = {{}, {.is_numeric = true}, {}}};
  layout.columns.resize(rows.front().size(), {.is_numeric = true});
  layout.columns.emplace_back();
  layout.fit(rows);
  return '\n' + layout.render_all(rows);
}

}  // namespace cubscope
