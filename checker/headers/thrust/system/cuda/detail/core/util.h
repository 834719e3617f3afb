#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <thrust/system/cuda/detail/core/util.h>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>

// Thrust has had a BlockLoad of its own, which its kernels may spell either way.
#if THRUST_VERSION < 300200
THRUST_NAMESPACE_BEGIN
#if THRUST_VERSION < 300000
namespace cuda_cub::core {
#else
namespace cuda_cub::core::detail {
#endif
template <class Plan, class Iterator, class... Item>
struct BlockLoad : UncheckedBlockLoad<Plan, Iterator, Item...> {};
}
THRUST_NAMESPACE_END
#endif

#include <cubscope/end.cuh>
