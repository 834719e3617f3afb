#include "reports/pages/finding_blocks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <span>

#include "reports/charts/charts.hpp"

// A report's tables of findings, of the catalogue and of its investigations.

namespace cubscope {
namespace {

std::span<const Diagnosis> diagnoses_of(const Layer& layer) {
  const auto& diagnoses = layer.results().diagnoses;
  return diagnoses ? std::span(*diagnoses) : std::span<const Diagnosis>();
}

MapCell cell_of(const Attempt& attempt) {
  constexpr std::size_t right = 0;
  constexpr std::size_t lucky = 7;
  constexpr std::size_t fault = 3;
  constexpr std::size_t wrong = 5;
  MapCell cell{.text = summary_of(attempt), .colour = right};
  if (attempt.failure) {
    cell.tip = *attempt.failure;
    cell.colour = fault;
  } else if (const Finding* symptom = first_error(attempt.symptoms)) {
    cell.tip = symptom->message;
    cell.colour = wrong;
  } else if (const Finding* evidence = first_error(attempt.evidence)) {
    cell.tip = evidence->message;
    cell.colour = lucky;
  }
  return cell;
}

std::string draw_cells(const Investigation& investigation) {
  MapChart map{investigation.title, investigation.rows, investigation.columns};
  for (std::size_t i = 0; i < investigation.cells.size(); ++i) {
    map.cells[{i / map.columns.size(), i % map.columns.size()}] = cell_of(investigation.cells[i]);
  }
  return draw(map);
}

Text describe_check(const CheckSummary& check) {
  if (const std::optional<std::string> obstacle = check.obstacle()) {
    return {fmt::format("No verdict: {}.", *obstacle), Tone::bad};
  }
  const std::string calls = check.what_was_checked();
  const std::string program = check.program.empty() ? "the program" : check.program.front();
  if (check.exit_status != 0) {
    return {fmt::format("Checked {} of {}, which ended with {} {}.", calls, program,
                        check.signal ? "signal" : "status",
                        check.signal.value_or(check.exit_status.value_or(0))),
            Tone::bad};
  }
  return fmt::format("Checked {} of {} at level {}.", calls, program, check.level);
}

/// Those of a diagnosis were provoked.
std::vector<const ReportedFinding*> unexpected_findings(const Results& results) {
  std::set<std::string_view> on_purpose;
  if (results.diagnoses) {
    for (const Diagnosis& diagnosis : *results.diagnoses) {
      on_purpose.insert(diagnosis.name);
    }
  }
  std::vector<const ReportedFinding*> findings;
  for (const ReportedFinding& reported : results.findings) {
    if (!on_purpose.contains(reported.benchmark)) {
      findings.push_back(&reported);
    }
  }
  return findings;
}

}  // namespace

std::vector<Block> finding_blocks(const Overlay& overlay) {
  constexpr std::array tones{Tone::bad, Tone::doubtful, Tone::quiet};
  Table table{{{"severity"}, {"rule"}, {"where"}, {"what"}, {"fix"}}};
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
    for (const Layer& layer : overlay) {
      for (const auto& [benchmark, finding, count] : layer.results().findings) {
        if (finding.severity != severity) {
          continue;
        }
        table.rows.push_back(
            {{std::string(name_of(severity)), tones.at(static_cast<std::size_t>(severity))},
             std::string(name_of(finding.rule)),
             layer.qualify(fmt::format("{}:{}{}{}", finding.file, finding.line,
                                       via_callers(finding),
                                       benchmark.empty() ? "" : " in " + benchmark)),
             fmt::format("{}: {}{}", finding.api, finding.message,
                         count.value_or(1) > 1 ? concat(" (", count.value_or(1), " times)") : ""),
             finding.fix});
      }
    }
  }
  return unless_empty(std::move(table));
}

std::vector<Block> investigation_blocks(const Overlay& overlay) {
  std::vector<Block> blocks;
  for (const Layer& layer : overlay) {
    for (const Diagnosis& diagnosis : diagnoses_of(layer)) {
      if (const auto& table = diagnosis.investigation; table && !table->cells.empty()) {
        const std::string caption =
            fmt::format("{}: {}", layer.qualify(diagnosis.name), table->title);
        blocks.emplace_back(
            Gallery{.figures = {{caption, draw_cells(*table)}}, .note = table->explanation});
      }
    }
  }
  return blocks;
}

std::vector<Block> catalogue_blocks(const Overlay& overlay) {
  Table table{{{"outcome"}, {"mistake"}, {"symptom"}, {"cause"}, {"fix"}}};
  for (const Layer& layer : overlay) {
    for (const Diagnosis& diagnosis : diagnoses_of(layer)) {
      const std::string outcome = concat(name_of(diagnosis.outcome),
                                         diagnosis.fix_is_clean == false ? "; the fix failed" : "");
      table.rows.push_back({{outcome, diagnosis.is_failure() ? Tone::bad : Tone::plain},
                            layer.qualify(diagnosis.name),
                            diagnosis.symptom,
                            diagnosis.cause,
                            diagnosis.fix});
    }
  }
  return unless_empty(std::move(table));
}

std::vector<Text> finding_conclusions(const Layer& layer) {
  const Results& results = layer.results();
  std::vector<Text> conclusions;
  if (results.check) {
    conclusions.push_back(describe_check(*results.check));
    for (const std::string& line : results.check->account()) {
      conclusions.emplace_back("In it, " + line + '.', Tone::quiet);
    }
    if (!results.check->observed) {
      conclusions.emplace_back("Its streams and kernels could not all be followed.", Tone::bad);
    }
    if (const std::uint64_t dropped = results.check->dropped; dropped != 0) {
      conclusions.emplace_back(counted(dropped, "finding") + " did not fit in the list.",
                               Tone::bad);
    }
  }
  const std::span<const Diagnosis> diagnoses = diagnoses_of(layer);
  if (!diagnoses.empty()) {
    const auto count = [&](Reproduction outcome) {
      return std::ranges::count(diagnoses, outcome, &Diagnosis::outcome);
    };
    const auto failures = std::ranges::count_if(diagnoses, &Diagnosis::is_failure);
    conclusions.emplace_back(
        fmt::format(
            "Of {} mistakes made on purpose: {} reproduced, {} latent, {} not run{}.",
            diagnoses.size(), count(Reproduction::reproduced), count(Reproduction::latent),
            count(Reproduction::skipped),
            failures == 0 ? "" : concat("; ", failures, " went unseen or had a fix that failed")),
        failures == 0 ? Tone::plain : Tone::bad);
  }
  const std::vector<const ReportedFinding*> unexpected = unexpected_findings(results);
  if (!unexpected.empty() || results.check) {
    const auto count = [&](Severity severity) {
      return std::ranges::count(unexpected, severity,
                                [](const ReportedFinding* one) { return one->finding.severity; });
    };
    const CheckSummary check = results.check.value_or(CheckSummary{});
    const auto fails = [&](const ReportedFinding* one) {
      return check.fails_on(one->finding.severity);
    };
    conclusions.emplace_back(
        fmt::format("Findings: errors {}, warnings {}, notes {}.", count(Severity::error),
                    count(Severity::warning), count(Severity::note)),
        std::ranges::any_of(unexpected, fails) ? Tone::bad : Tone::plain);
  }
  return conclusions;
}

}  // namespace cubscope
