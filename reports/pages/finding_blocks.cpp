#include "reports/pages/finding_blocks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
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

std::vector<Text> describe_check(const CheckSummary& check) {
  std::vector<Text> texts;
  const std::string calls = check.what_was_checked();
  const std::vector<CheckedProgram> programs = check.each_program();
  const std::string path =
      check.test || check.program.empty() ? check.name() : check.program.front();
  const std::string subject = check.programs ? counted(programs.size(), "program") : path;
  if (const std::optional<std::string> obstacle = check.obstacle()) {
    texts.emplace_back(fmt::format("No verdict: {}.", *obstacle), Tone::bad);
  } else if (!check.programs && programs.front().failed()) {
    texts.emplace_back(
        fmt::format("Checked {} of {}, which {}.", calls, subject, programs.front().ending()),
        Tone::bad);
  } else {
    texts.emplace_back(fmt::format("Checked {} of {} at level {}.", calls, subject, check.level));
  }
  if (const auto failed = std::ranges::count_if(programs, &CheckedProgram::failed);
      check.programs && failed != 0) {
    texts.emplace_back(fmt::format("Of those programs, {} failed.", failed), Tone::bad);
  }
  return texts;
}

std::vector<Text> row_of_finding(const Layer& layer, const ReportedFinding& reported) {
  constexpr std::array tones{Tone::bad, Tone::doubtful, Tone::quiet};
  const Finding& finding = reported.finding;
  const std::uint64_t count = reported.count.value_or(1);
  const char* age = reported.is_known() ? "known " : "new ";
  return {
      {concat(reported.known ? age : "", name_of(finding.severity)),
       reported.is_known() ? Tone::quiet : tones.at(static_cast<std::size_t>(finding.severity))},
      std::string(name_of(finding.rule)),
      layer.qualify(fmt::format("{}:{}{}{}{}", finding.file, finding.line, via_callers(finding),
                                reported.benchmark.empty() ? "" : " in " + reported.benchmark,
                                reported.in_programs())),
      fmt::format("{}: {}{}", finding.api, finding.message,
                  count > 1 ? concat(" (", count, " times)") : ""),
      finding.fix};
}

std::optional<Text> count_findings(const Results& results) {
  std::vector<ReportedFinding> findings = results.findings;
  std::erase_if(findings, [&](const ReportedFinding& one) { return results.is_on_purpose(one); });
  if (findings.empty() && !results.check) {
    return std::nullopt;
  }
  const std::size_t known = std::erase_if(findings, std::mem_fn(&ReportedFinding::is_known));
  const auto count = [&](Severity severity) {
    return std::ranges::count(findings, severity,
                              [](const ReportedFinding& one) { return one.finding.severity; });
  };
  const CheckSummary check = results.check.value_or(CheckSummary{});
  const auto fails = [&](const ReportedFinding& one) { return check.fails_on(one); };
  return Text(
      fmt::format(
          "{}: errors {}, warnings {}, notes {}.{}", check.baseline ? "New findings" : "Findings",
          count(Severity::error), count(Severity::warning), count(Severity::note),
          check.baseline ? concat(" Known: ", known, ". Gone: ", check.baseline->gone.size(), '.')
                         : ""),
      std::ranges::any_of(findings, fails) ? Tone::bad : Tone::plain);
}

}  // namespace

std::vector<Block> finding_blocks(const Overlay& overlay) {
  Table table{{{"severity"}, {"rule"}, {"where"}, {"what"}, {"fix"}}};
  for (const bool known : {false, true}) {
    for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
      for (const Layer& layer : overlay) {
        for (const ReportedFinding& reported : layer.results().findings) {
          if (reported.is_known() == known && reported.finding.severity == severity) {
            table.rows.push_back(row_of_finding(layer, reported));
          }
        }
      }
    }
  }
  Table changes{{{"since the baseline"}}};
  for (const Layer& layer : overlay) {
    for (const std::string& line : layer.results().check.value_or(CheckSummary{}).changes()) {
      changes.rows.push_back({layer.qualify(line)});
    }
  }
  std::vector<Block> blocks = unless_empty(std::move(table));
  add_blocks(blocks, std::move(changes));
  return blocks;
}

std::vector<Block> program_blocks(const Overlay& overlay) {
  Table table{{{"program"}, {"outcome"}, {"checked", true}, {"not done"}}};
  for (const Layer& layer : overlay) {
    const std::optional<CheckSummary>& check = layer.results().check;
    if (!check || !check->programs) {
      continue;
    }
    for (const CheckedProgram& program : *check->programs) {
      const char* excuse = program.failed() ? "" : ", as its test allows";
      table.rows.push_back(
          {layer.qualify(program.name),
           {program.exit_status == 0 ? "succeeded" : program.ending() + excuse,
            program.failed() ? Tone::bad : Tone::plain},
           {concat(total_of(program.calls)), program.calls.empty() ? Tone::doubtful : Tone::plain},
           {program.failure.value_or(""), Tone::bad}});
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
    conclusions = describe_check(*results.check);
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
  if (const std::optional<Text> counts = count_findings(results)) {
    conclusions.push_back(*counts);
  }
  return conclusions;
}

}  // namespace cubscope
