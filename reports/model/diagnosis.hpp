#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/finding.hpp"

// The catalogue of mistakes, and what came of running it. docs/results.md describes each field.

namespace cubscope {

/// What happened in one process.
struct Attempt {
  Findings symptoms;                   ///< From the validators, about the result.
  Findings evidence;                   ///< From the checker, about the calls.
  std::optional<std::string> failure;  ///< A CUDA error, a crash or a timeout.
  std::optional<std::string> skipped;  ///< Why this machine cannot run it.
  std::optional<std::string> remark;
  std::optional<double> microseconds;

  [[nodiscard]] bool went_wrong() const { return failure || first_error(symptoms) != nullptr; }
};

/// A table of attempts that differ in two ways.
struct Investigation {
  std::string title;
  std::vector<std::string> rows;
  std::vector<std::string> columns;
  std::string explanation;
  std::vector<Attempt> cells;  ///< Row by row; empty unless it was run.
};

enum class Reproduction : std::uint8_t {
  reproduced,
  latent,  ///< The checker objects, but the answer was right this time.
  not_reproduced,
  skipped,
};

template <>
struct EnumNames<Reproduction> {
  static constexpr std::array values{"reproduced", "latent", "not-reproduced", "skipped"};
};

struct Diagnosis {
  std::string name;
  Rule rule = Rule::value;
  std::string file;
  std::string level;
  std::string symptom;
  std::string cause;
  std::string fix;
  std::optional<Investigation> investigation;

  Reproduction outcome = Reproduction::skipped;
  std::optional<bool> fix_is_clean;
  std::optional<Attempt> wrong;
  std::optional<Attempt> fixed;

  /// Keeps the two attempts, and judges them.
  void conclude(const Attempt& wrong_attempt, const Attempt& fixed_attempt);

  /// A fix that failed, or a mistake that went unseen. A fault of CUB's may have been mended.
  [[nodiscard]] bool is_failure() const {
    return fix_is_clean == false ||
           (outcome == Reproduction::not_reproduced && rule != Rule::cub_bug);
  }
};

/// A word or two, for a cell of an investigation.
std::string summary_of(const Attempt& attempt);

/// Symptom, evidence, cause and fix, for a terminal.
std::string render_diagnosis(const Diagnosis& diagnosis);

}  // namespace cubscope
