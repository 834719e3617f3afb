#pragma once

#include <array>
#include <stdexcept>
#include <string>
#include <vector>

#include "reports/model/merge.hpp"

namespace cubscope {

/// A round gave no results, and the command should end with `status`.
struct Abandoned : std::runtime_error {
  Abandoned(const std::string& cause, int exit_status)
      : std::runtime_error(cause), status(exit_status) {}

  int status;
};

/// Has two builds of cubscope run a round in turn, each going first every other time, so that what
/// changes in the machine meanwhile falls on both alike.
std::array<NamedResults, 2> alternate(const std::array<std::string, 2>& programs,
                                      const std::vector<std::string>& run_options, int rounds);

}  // namespace cubscope
