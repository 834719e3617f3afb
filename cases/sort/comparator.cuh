#pragma once

#include <cuda/std/functional>
#include <type_traits>

namespace cubscope {

/// The standard comparator for a `TypedSort`'s direction.
template <class Sort>
using ComparatorFor = std::conditional_t<Sort::descending, cuda::std::greater<typename Sort::Key>,
                                         cuda::std::less<typename Sort::Key>>;

}  // namespace cubscope
