#pragma once

#include "reports/files/json_codec.hpp"
#include "reports/model/merge.hpp"

// Other harnesses' results. They validate nothing, so their entries list no validators.

namespace cubscope {

/// A benchmark's repetitions become the samples of its one round.
Results decode_google_benchmark(const Json& document);

/// Each state's median, or else its mean, becomes its one round.
Results decode_nvbench(const Json& document);

/// Lets NVBench's files be held to each other. A mean lies above a median, so a state that has no
/// median in one file goes by its means in all. A CPU-only program takes the GPU of its group.
void make_nvbench_alike(std::vector<std::vector<NamedResults>>& groups);

/// Throws unless the time is positive, and far from overflow and underflow.
void check_time(const char* what, double microseconds);

}  // namespace cubscope
