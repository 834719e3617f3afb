#pragma once

#include "profiler/sites/sites.hpp"

// A sort or a top-k of PyTorch's is one site, however many calls of CUB and kernels of its own it
// makes.

namespace cubscope {

/// Those that have the operator's input and its shape. There are none for a PyTorch whose kernels
/// are not known.
Records records_with_input(const Records& of_operator);

/// Those that are called once in each call of the operator.
Records records_called_once(const Records& of_operator);

/// Mends a `total` that is the sum of the records with the input, to describe the operator.
void describe_operator(ObservedSite& observed, const Records& of_operator);

}  // namespace cubscope
