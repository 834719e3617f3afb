#include "bench/case.hpp"

// Where CUB itself gives a wrong result for a legal call. docs/cases.md lists the same.

namespace cubscope {
namespace {

const RegisterKnownBug wide_histogram_range({
    .names = "^histogram/cub/type:i16/levels:even/",
    .versions = {"3.0.1", "3.2.0"},
    .cause = "upper_level - lower_level overflows the levels' signed type",
    .fix = "pass the levels in a wider type (NVIDIA/cccl 10975 to 10977).",
});

const RegisterKnownBug negative_histogram_bytes({
    .names = "^histogram/cub/type:i8/",
    .versions = {"3.0.1", "3.2.0"},
    .cause = "negative samples of one byte are dropped",
    .fix = "widen the samples to int with a transform iterator (NVIDIA/cccl 10975 to 10977).",
});

}  // namespace
}  // namespace cubscope
