#include <fmt/format.h>

#include <sstream>

#include "reports/document/text_table.hpp"
#include "reports/model/diagnosis.hpp"

// What `cubscope diagnose` prints for one entry of the catalogue.

namespace cubscope {
namespace {

constexpr std::size_t label_width = 12;
constexpr std::size_t line_width = 100;

/// A paragraph under a label, wrapped at spaces.
std::string paragraph(const std::string& label, const std::string& text) {
  std::string lines;
  std::string line = fmt::format("  {:<{}}", label, label_width - 3);
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (line.size() >= label_width && line.size() + 1 + word.size() > line_width) {
      lines += line + '\n';
      line.assign(label_width - 1, ' ');
    }
    line += ' ' + word;
  }
  return lines + line + '\n';
}

std::string paragraphs(std::string label, const std::vector<std::string>& texts) {
  std::string lines;
  for (const std::string& text : texts) {
    lines += paragraph(std::exchange(label, ""), text);
  }
  return lines;
}

std::vector<std::string> symptoms_of(const Attempt& attempt) {
  std::vector<std::string> texts;
  for (const Finding& finding : attempt.symptoms) {
    texts.push_back(fmt::format("[{}] {}", name_of(finding.rule), finding.message));
  }
  if (attempt.failure) {
    texts.push_back(*attempt.failure);
  }
  if (attempt.remark) {
    texts.push_back(*attempt.remark);
  }
  if (attempt.microseconds) {
    texts.push_back(fmt::format("It took {:.1f} us.", *attempt.microseconds));
  }
  return texts;
}

std::vector<std::string> evidence_of(const Attempt& attempt) {
  std::vector<std::string> texts;
  for (const Finding& finding : attempt.evidence) {
    texts.push_back(fmt::format("{}:{}: {} [{}] {}: {}", finding.file, finding.line,
                                name_of(finding.severity), name_of(finding.rule), finding.api,
                                finding.message));
  }
  return texts;
}

std::vector<std::string> or_else(std::vector<std::string> texts, const char* otherwise) {
  return texts.empty() ? std::vector<std::string>{otherwise} : std::move(texts);
}

std::string render_cells(const Investigation& investigation) {
  std::vector<std::vector<std::string>> table{{""}};
  table[0].insert(table[0].end(), investigation.columns.begin(), investigation.columns.end());
  auto cell = investigation.cells.begin();
  for (const std::string& row : investigation.rows) {
    table.push_back({row});
    for (std::size_t column = 0; column < investigation.columns.size(); ++column) {
      table.back().push_back(summary_of(*cell++));
    }
  }
  TextLayout layout{.indent = label_width};
  layout.fit(table);
  return layout.render_all(table);
}

std::string render_attempts(const Diagnosis& diagnosis, const Attempt& wrong,
                            const Attempt& fixed) {
  const bool clean = diagnosis.fix_is_clean == true;
  std::vector<std::string> after_fix = symptoms_of(fixed);
  const std::vector<std::string> objections =
      clean ? std::vector<std::string>{} : evidence_of(fixed);
  after_fix.insert(after_fix.end(), objections.begin(), objections.end());
  after_fix.insert(after_fix.begin(),
                   clean ? "The fixed version is clean." : "THE FIXED VERSION FAILED.");
  return paragraphs("symptom",
                    or_else(symptoms_of(wrong), "None: the answer was right this time.")) +
         paragraphs(
             "evidence",
             or_else(evidence_of(wrong),
                     wrong.went_wrong() ? "The result alone shows it; the checker has no objection."
                                        : "None.")) +
         paragraph("cause", diagnosis.cause) + paragraph("fix", diagnosis.fix) +
         paragraphs("", after_fix);
}

}  // namespace

std::string summary_of(const Attempt& attempt) {
  if (attempt.failure) {
    return "fault";
  }
  if (attempt.remark) {
    return *attempt.remark;
  }
  if (const Finding* error = first_error(attempt.symptoms)) {
    return std::string(name_of(error->rule));
  }
  return first_error(attempt.evidence) != nullptr ? "right by luck" : "right";
}

std::string render_diagnosis(const Diagnosis& diagnosis) {
  std::string text =
      fmt::format("{} [{}] {}", diagnosis.name, name_of(diagnosis.rule), diagnosis.file);
  if (diagnosis.wrong) {
    text += fmt::format(": {}", diagnosis.outcome == Reproduction::not_reproduced
                                    ? "not reproduced"
                                    : name_of(diagnosis.outcome));
    text += diagnosis.wrong->skipped ? fmt::format(" ({})", *diagnosis.wrong->skipped) : "";
  }
  text += '\n';
  text += diagnosis.wrong && diagnosis.fixed
              ? render_attempts(diagnosis, *diagnosis.wrong, *diagnosis.fixed)
              : paragraph("symptom", diagnosis.symptom) + paragraph("cause", diagnosis.cause) +
                    paragraph("fix", diagnosis.fix);
  if (const std::optional<Investigation>& investigation = diagnosis.investigation) {
    if (!investigation->cells.empty()) {
      text += paragraph("closer", investigation->title) + render_cells(*investigation);
    }
    text += paragraph("why", investigation->explanation);
  }
  return text;
}

}  // namespace cubscope
