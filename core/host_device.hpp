#pragma once

/// Marks logic that kernels and host code share, so that it can be tested without a GPU.
#ifdef __CUDACC__
#define CUBSCOPE_HOST_DEVICE __host__ __device__
#else
#define CUBSCOPE_HOST_DEVICE
#endif
