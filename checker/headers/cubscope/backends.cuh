#pragma once

#include <thrust/detail/config.h>
#include <thrust/iterator/iterator_traits.h>

#include <cubscope/iterators.cuh>
#include <cstdint>
#include <type_traits>

// Where a call of Thrust runs. That is known only for Thrust's own policies and tags: any other may
// have algorithms of its own, for the one called or for a step of it.

// The headers of these would include the algorithms that include this.
THRUST_NAMESPACE_BEGIN
namespace cuda_cub {
struct tag;
struct par_t;
struct par_nosync_t;
struct execute_on_stream;
struct execute_on_stream_nosync;
template <class Derived>
struct execute_on_stream_base;
template <class Derived>
struct execute_on_stream_nosync_base;
}  // namespace cuda_cub
namespace system::cpp::detail {
struct par_t;
}
namespace system::omp::detail {
struct par_t;
}
namespace system::tbb::detail {
struct par_t;
}
namespace detail {
struct seq_t;
template <class Allocator, template <class> class Base>
struct execute_with_allocator;
}  // namespace detail
THRUST_NAMESPACE_END

namespace cubscope::checked {

namespace stock = THRUST_NS_QUALIFIER;

struct NoPolicy {};

enum class Side : std::uint8_t { unknown, host, device, either, both };

template <class T, class... Types>
constexpr bool is_one_of = (std::is_same_v<T, Types> || ...);

template <class System>
constexpr bool is_cuda_backend =
    is_one_of<System, stock::cuda_cub::tag, stock::cuda_cub::par_t, stock::cuda_cub::par_nosync_t,
              stock::cuda_cub::execute_on_stream, stock::cuda_cub::execute_on_stream_nosync>;
template <class Allocator>
inline constexpr bool is_cuda_backend<
    stock::detail::execute_with_allocator<Allocator, stock::cuda_cub::execute_on_stream_base>> =
    true;
template <class Allocator>
inline constexpr bool is_cuda_backend<stock::detail::execute_with_allocator<
    Allocator, stock::cuda_cub::execute_on_stream_nosync_base>> = true;

template <class System>
constexpr Side side_of_system() {
  if constexpr (is_cuda_backend<System>) {
    return Side::device;
  } else if constexpr (is_one_of<System, stock::host_system_tag, stock::detail::seq_t,
                                 stock::system::cpp::detail::par_t,
                                 stock::system::omp::detail::par_t,
                                 stock::system::tbb::detail::par_t>) {
    return Side::host;
  } else {
    return std::is_same_v<System, stock::any_system_tag> ? Side::either : Side::unknown;
  }
}

template <class Iterator>
using SystemOf = std::decay_t<typename stock::iterator_system<Iterator>::type>;

template <class Iterator>
constexpr Side side_of_iterator() {
  if constexpr (has<SystemOf, Iterator>) {
    return side_of_system<SystemOf<Iterator>>();
  } else {
    return Side::unknown;
  }
}

template <Side side, class... Iterators>
constexpr bool is_any_on = ((side_of_iterator<Iterators>() == side) || ...);

template <class Policy, class... Iterators>
constexpr Side side_of() {
  if constexpr (!std::is_same_v<Policy, NoPolicy>) {
    return side_of_system<Policy>();
  } else if constexpr (is_any_on<Side::unknown, Iterators...>) {
    return Side::unknown;
  } else if constexpr (!is_any_on<Side::host, Iterators...>) {
    return Side::device;
  } else {
    return is_any_on<Side::device, Iterators...> ? Side::both : Side::host;
  }
}

template <class Policy>
cudaStream_t stream_of([[maybe_unused]] const Policy& policy) {
  if constexpr (is_cuda_backend<Policy>) {
    return stream(const_cast<Policy&>(policy));
  } else {
    return nullptr;
  }
}

}  // namespace cubscope::checked
