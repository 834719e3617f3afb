#pragma once

#include <string>
#include <vector>

#include "reports/model/merge.hpp"
#include "reports/trends/pairing.hpp"

// What the user takes out of a gate by name: `--accept` and `--filter`.

namespace cubscope {

struct AcceptPattern {
  std::string text;
  std::string source;  ///< For an error: "--accept", or a file and line.
};

/// Marks the pairs that the patterns name, and returns the patterns that name none. One that is a
/// whole name means that alone, so that "k:1" pasted from the output does not excuse "k:16" too.
/// Throws `UsageError` if any other is no regular expression.
std::vector<std::string> accept_matching(const std::vector<Sides*>& pairs,
                                         const std::vector<AcceptPattern>& patterns);

/// Drops the configurations and sites without a match from every run. Throws `UsageError` if
/// nothing is left in any.
void keep_matching(const std::vector<Results*>& runs, const std::string& filter);

}  // namespace cubscope
