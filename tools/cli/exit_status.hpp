#pragma once

namespace cubscope::exit_status {

constexpr int success = 0;
constexpr int failure = 1;  ///< A wrong result, or a case that crashed or hung.
constexpr int bad_usage = 2;
constexpr int no_verdict = 2;  ///< Nothing was checked, or the runs cannot be compared.
constexpr int no_gpu = 3;

/// As a shell reports a process that the signal ended.
constexpr int interrupted_by(int signal) { return 128 + signal; }

}  // namespace cubscope::exit_status
