#pragma once

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

#include "tools/cli/bits_command.hpp"
#include "tools/cli/check_command.hpp"
#include "tools/cli/compare_command.hpp"
#include "tools/cli/diagnose_command.hpp"
#include "tools/cli/profile_command.hpp"
#include "tools/cli/report_command.hpp"
#include "tools/cli/run_command.hpp"
#include "tools/cli/tune_command.hpp"

// Each subcommand's flags, help and examples.

namespace cubscope {

void add_run_options(CLI::App& run, RunArguments& arguments, double& timeout_seconds);
void add_tune_options(CLI::App& tune, RunArguments& workloads, TuneArguments& arguments);
void add_check_options(CLI::App& check, CheckArguments& arguments);
void add_profile_options(CLI::App& profile, ProfileArguments& arguments);
void add_diagnose_options(CLI::App& diagnose, DiagnoseArguments& arguments);
void add_bits_options(CLI::App& bits, BitsArguments& arguments);
void add_compare_options(CLI::App& compare, CompareArguments& arguments,
                         RunArguments& run_arguments, double& timeout_seconds);
void add_history_options(CLI::App& history, ReportArguments& arguments);
void add_report_options(CLI::App& report, ReportArguments& arguments);

/// Those for `--exec`, as they were typed, so that each program applies its own defaults.
std::vector<std::string> options_to_pass_on(const CLI::App& compare);

}  // namespace cubscope
