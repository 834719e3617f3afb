#pragma once

#include <thrust/detail/config.h>

#include <cub/util_namespace.cuh>
#include <cub/version.cuh>

// All that differs between the versions of CCCL.

#include <cubscope/call.hpp>
#include <cuda/std/functional>
#include <functional>
#include <type_traits>

#if CUB_VERSION < 200800
#include <cub/thread/thread_operators.cuh>
#else
#include <cuda/__functional/maximum.h>
#include <cuda/__functional/minimum.h>
#endif

#if CUB_VERSION >= 300100
#include <cuda/__stream/get_stream.h>
// For environments, and for the extrema of a warp.
#define CUBSCOPE_SINCE_3_1(...) __VA_ARGS__
#else
#define CUBSCOPE_SINCE_3_1(...)
#endif

#if CUB_VERSION >= 300400
#include <cuda/__fwd/iterator.h>
#endif

#if CUB_VERSION < 300000
// For the parameters that CUB 2 has, and ignores.
#define CUBSCOPE_IN_CUB_2(...) __VA_ARGS__

// Thrust 2 has functors of its own. Their header would include the algorithms that include this.
THRUST_NAMESPACE_BEGIN
template <class T>
struct plus;
template <class T>
struct minimum;
template <class T>
struct maximum;
template <class T>
struct less;
template <class T>
struct greater;
THRUST_NAMESPACE_END
#else
#define CUBSCOPE_IN_CUB_2(...)
#endif

#define CUBSCOPE_LEGACY_ARCH CUBSCOPE_IN_CUB_2(, int = 0)

namespace cubscope::checked {

/// The first versions in which a count is wider than an `int`.
namespace wide_since {
constexpr int unique_by_key = 200400;
constexpr int scan = 200700;
constexpr int scan_by_key = 200800;
constexpr int select = 200800;
constexpr int three_way_partition = 300000;
constexpr int merge = 300000;
constexpr int segmented_reduce = 300000;
constexpr int segmented_sort = 300000;
constexpr int segmented_radix_sort = 300100;
constexpr int encode = 300100;
constexpr int never = 999999;
}  // namespace wide_since

/// Otherwise a segmented reduction converts its initial value to the output's type.
constexpr bool keeps_initial_type = CUB_VERSION >= 300100;

/// Otherwise `transform_reduce` or `inner_product` converts its items to the initial value's type.
constexpr bool keeps_transformed_type = CUB_VERSION >= 300000;

/// What a standard functor does, and to which type it converts its operands, if any.
template <Operation does, class T = void>
struct Known {
  static constexpr Operation operation = does;
  using Operands = T;
};

template <class Operator>
struct OperatorTraits : Known<Operation::custom> {};
template <class T>
struct OperatorTraits<::cuda::std::plus<T>> : Known<Operation::sum, T> {};
template <class T>
struct OperatorTraits<std::plus<T>> : Known<Operation::sum, T> {};

/// 1 if the comparator is `<` on keys of this type, -1 if it is `>`, and otherwise 0.
template <class Comparator, class Key>
constexpr int direction_of = 0;

#define CUBSCOPE_DIRECTIONS(space)                            \
  template <class T, class Key>                               \
  inline constexpr int direction_of<space::less<T>, Key> =    \
      std::is_void_v<T> || std::is_same_v<T, Key> ? 1 : 0;    \
  template <class T, class Key>                               \
  inline constexpr int direction_of<space::greater<T>, Key> = \
      std::is_void_v<T> || std::is_same_v<T, Key> ? -1 : 0;

CUBSCOPE_DIRECTIONS(std)
CUBSCOPE_DIRECTIONS(::cuda::std)

#if CUB_VERSION < 300000
namespace thrust_functors = THRUST_NS_QUALIFIER;
#else
namespace thrust_functors = ::cuda::std;
#endif

/// The comparator of a call of Thrust that is given none.
struct Ascending : ::cuda::std::less<> {};

template <class Key>
inline constexpr int direction_of<Ascending, Key> = 1;

/// Those comparators for which every Thrust sorts numbers by their bits.
template <class Comparator, class Key>
constexpr bool takes_radix_sort = std::is_same_v<Comparator, Ascending> ||
                                  std::is_same_v<Comparator, thrust_functors::less<Key>> ||
                                  std::is_same_v<Comparator, thrust_functors::greater<Key>>;

#if CUB_VERSION < 300000
CUBSCOPE_DIRECTIONS(THRUST_NS_QUALIFIER)
template <class T>
struct OperatorTraits<THRUST_NS_QUALIFIER::plus<T>> : Known<Operation::sum, T> {};
template <class T>
struct OperatorTraits<THRUST_NS_QUALIFIER::minimum<T>> : Known<Operation::min, T> {};
template <class T>
struct OperatorTraits<THRUST_NS_QUALIFIER::maximum<T>> : Known<Operation::max, T> {};
#endif

#if CUB_VERSION < 200800
using Minimum = CUB_NS_QUALIFIER::Min;
using Maximum = CUB_NS_QUALIFIER::Max;
template <>
struct OperatorTraits<Minimum> : Known<Operation::min> {};
template <>
struct OperatorTraits<Maximum> : Known<Operation::max> {};
#else
using Minimum = ::cuda::minimum<>;
using Maximum = ::cuda::maximum<>;
template <class T>
struct OperatorTraits<::cuda::minimum<T>> : Known<Operation::min, T> {};
template <class T>
struct OperatorTraits<::cuda::maximum<T>> : Known<Operation::max, T> {};
#endif

/// Whether it is one of libcu++'s iterators that make their values from nothing.
template <class Iterator>
constexpr bool is_cuda_generator = false;
#if CUB_VERSION >= 300400
template <class... Parameters>
inline constexpr bool is_cuda_generator<::cuda::counting_iterator<Parameters...>> = true;
template <class... Parameters>
inline constexpr bool is_cuda_generator<::cuda::constant_iterator<Parameters...>> = true;
#endif

/// The stream of a call's last argument; null if it names none.
template <class Environment>
cudaStream_t stream_in([[maybe_unused]] Environment& environment) {
  if constexpr (std::is_convertible_v<Environment&, cudaStream_t>) {
    return environment;
#if CUB_VERSION >= 300100
  } else if constexpr (std::is_invocable_v<::cuda::get_stream_t, Environment&>) {
    return ::cuda::get_stream(environment).get();
#endif
  } else {
    return nullptr;
  }
}

}  // namespace cubscope::checked
