#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#define BlockReduce UncheckedBlockReduce
#include_next <cub/block/block_reduce.cuh>
#undef BlockReduce

#include <cubscope/block.cuh>

CUB_NAMESPACE_BEGIN

// The shape is checked in each reduction, not on construction: with `num_valid`, a block may be
// smaller than declared.
template <class T, int DimX, BlockReduceAlgorithm Algorithm = BLOCK_REDUCE_WARP_REDUCTIONS,
          int DimY = 1, int DimZ = 1>
class BlockReduce : public UncheckedBlockReduce<T, DimX, Algorithm, DimY, DimZ> {
  using Base = UncheckedBlockReduce<T, DimX, Algorithm, DimY, DimZ>;
  using Site = ::cubscope::checked::Site;
  static constexpr auto primitive = ::cubscope::checked::BlockPrimitive::reduce;

 public:
  using Base::Reduce;
  using Base::Sum;

  __device__ __forceinline__ BlockReduce(Site site = Site::Here()) : site_(site) {}

  __device__ __forceinline__ BlockReduce(typename Base::TempStorage& storage,
                                         Site site = Site::Here())
      : Base(storage), site_(site) {
    ::cubscope::checked::check_storage<primitive>(storage, site);
  }

  template <class ReductionOp>
  __device__ __forceinline__ T Reduce(T input, ReductionOp reduction_op) {
    return checked().Reduce(input, reduction_op);
  }

  template <int Items, class ReductionOp>
  __device__ __forceinline__ T Reduce(T (&inputs)[Items], ReductionOp reduction_op) {
    return checked().Reduce(inputs, reduction_op);
  }

  template <class ReductionOp>
  __device__ __forceinline__ T Reduce(T input, ReductionOp reduction_op, int num_valid) {
    return checked(num_valid).Reduce(input, reduction_op, num_valid);
  }

  __device__ __forceinline__ T Sum(T input) { return checked().Sum(input); }

  template <int Items>
  __device__ __forceinline__ T Sum(T (&inputs)[Items]) {
    return checked().Sum(inputs);
  }

  __device__ __forceinline__ T Sum(T input, int num_valid) {
    return checked(num_valid).Sum(input, num_valid);
  }

 private:
  __device__ __forceinline__ Base& checked(int num_valid = DimX * DimY * DimZ) {
    const auto threads = static_cast<int>(blockDim.x);
    const bool one_row = DimY * DimZ == 1 && blockDim.y * blockDim.z == 1;
    const bool may_differ = one_row && num_valid <= threads && threads <= DimX;
    ::cubscope::checked::check_shape<primitive, DimX, DimY, DimZ>(site_, may_differ);
    return *this;
  }

  Site site_;
};

CUB_NAMESPACE_END
