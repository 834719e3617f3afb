#include "reports/terminal/tuning_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "reports/document/escape.hpp"
#include "reports/document/text_table.hpp"
#include "reports/model/units.hpp"

namespace cubscope {

std::string render_tuning(const Tuning& tuning) {
  std::vector<TextRow> rows;
  if (tuning.before_us) {
    rows.push_back({concat("CUB ", tuning.cub_version, "'s policy"), format_time(*tuning.before_us),
                    "", tuning.cub_policy});
  }
  const double before = tuning.before_us.value_or(0);
  if (const double after = tuning.after_us.value_or(0); tuning.has_gain()) {
    rows.push_back({"tuned", format_time(after), format_gain(before, after),
                    tuning.changes_in(tuning.policy)});
  }
  for (const Peer& peer : tuning.peers) {
    rows.push_back({peer.api, format_time(peer.time_us), format_gain(before, peer.time_us)});
  }
  TextLayout layout{{{}, {.is_numeric = true}, {.is_numeric = true}, {}}};
  layout.fit(rows);

  std::string text =
      fmt::format("{}: {}\n{}", tuning.name, tuning.describe_search(), layout.render_all(rows));
  std::vector<std::string> others;
  others.reserve(tuning.elsewhere.size());
  for (const OtherInput& other : tuning.elsewhere) {
    others.push_back(concat(other.describe_gain(), " at ", other.label));
  }
  if (!others.empty()) {
    text += fmt::format("  elsewhere: {}\n", fmt::join(others, ", "));
  }
  if (!tuning.has_gain()) {
    text += concat("  ", printable(tuning.verdict()), '\n');
  }
  for (const std::string& note : tuning.notes) {
    text += concat("  ", printable(note), '\n');
  }
  return text;
}

}  // namespace cubscope
