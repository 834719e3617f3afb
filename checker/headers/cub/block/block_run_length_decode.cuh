#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/block/block_run_length_decode.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/collective.cuh>

CUB_NAMESPACE_BEGIN

// Only the constructors are collective, so each looks at the block on its way to CUB's.
template <class T, int DimX, int Runs, int Items, class Offset = ::std::uint32_t, int DimY = 1,
          int DimZ = 1>
class BlockRunLengthDecode
    : public UncheckedBlockRunLengthDecode<T, DimX, Runs, Items, Offset, DimY, DimZ> {
  using Base = UncheckedBlockRunLengthDecode<T, DimX, Runs, Items, Offset, DimY, DimZ>;
  using Storage = typename Base::TempStorage;
  using Watch = ::cubscope::checked::Watch<::cubscope::checked::Collective::block_run_length_decode,
                                           ::cubscope::checked::Block<DimX, DimY, DimZ>, Storage>;

 public:
  template <class Length, class Total>
  __device__ __forceinline__ BlockRunLengthDecode(Storage& storage, T (&values)[Runs],
                                                  Length (&lengths)[Runs], Total& total,
                                                  CUBSCOPE_SITE)
      : Base((Watch(site, &storage).enter(), storage), values, lengths, total) {}

  template <class Start>
  __device__ __forceinline__ BlockRunLengthDecode(Storage& storage, T (&values)[Runs],
                                                  Start (&starts)[Runs], CUBSCOPE_SITE)
      : Base((Watch(site, &storage).enter(), storage), values, starts) {}

  template <class Length, class Total>
  __device__ __forceinline__ BlockRunLengthDecode(T (&values)[Runs], Length (&lengths)[Runs],
                                                  Total& total, CUBSCOPE_SITE)
      : Base((Watch(site).enter(), values), lengths, total) {}

  template <class Start>
  __device__ __forceinline__ BlockRunLengthDecode(T (&values)[Runs], Start (&starts)[Runs],
                                                  CUBSCOPE_SITE)
      : Base((Watch(site).enter(), values), starts) {}
};

CUB_NAMESPACE_END

#include <cubscope/end.cuh>
