#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

/// Sorts scores from 0 to 255, in CUB's two phases.
cudaError_t sort_scores(void* scratch, std::size_t& bytes, const unsigned* scores, unsigned* sorted,
                        int count, cudaStream_t stream = nullptr);
