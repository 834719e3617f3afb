#pragma once

#include <thrust/execution_policy.h>

#include "scenario.hpp"

// On the default stream, and on raw pointers.
#define RIGHT(algorithm, ...) (expect_validated(), thrust::algorithm(thrust::device, __VA_ARGS__))
#define WRONG(findings, algorithm, ...) \
  FINDS_ALONE(findings, thrust::algorithm, thrust::device, __VA_ARGS__)
