#pragma once

#include "reports/files/json_codec.hpp"
#include "reports/model/results.hpp"

// Other harnesses' results. They validate nothing, so their entries list no validators.

namespace cubscope {

/// A benchmark's repetitions become the samples of its one round.
Results decode_google_benchmark(const Json& document);

/// Each state's mean becomes its one round.
Results decode_nvbench(const Json& document);

/// Throws unless the time is positive, and far from overflow and underflow.
void check_time(const char* what, double microseconds);

}  // namespace cubscope
