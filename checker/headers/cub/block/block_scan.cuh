#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/block/block_scan.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/collective.cuh>

// The lists hold what follows the input and the output.
#define CUBSCOPE_BLOCK_ARRAY_SCAN(Name, types, parameters, names)               \
  CUBSCOPE_OPERATION((template <int Items, CUBSCOPE_LIST types>), void, Name,   \
                     (T(&in)[Items], T(&out)[Items], CUBSCOPE_LIST parameters), \
                     (in, out, CUBSCOPE_LIST names), )

#define CUBSCOPE_BLOCK_SCAN(Name, types, parameters, names)                                       \
  CUBSCOPE_OPERATION((template <CUBSCOPE_LIST types>), void, Name,                                \
                     (T in, T & out, CUBSCOPE_LIST parameters), (in, out, CUBSCOPE_LIST names), ) \
  CUBSCOPE_BLOCK_ARRAY_SCAN(Name, types, parameters, names)

#define CUBSCOPE_BLOCK_SCANS(Name)                                       \
  using Base::Name;                                                      \
  CUBSCOPE_BLOCK_SCAN(Name, (class Op), (Op op), (op))                   \
  CUBSCOPE_BLOCK_SCAN(Name, (class Op), (Op op, T & total), (op, total)) \
  CUBSCOPE_BLOCK_SCAN(Name, (class Op, class Prefix), (Op op, Prefix & prefix), (op, prefix))

#define CUBSCOPE_BLOCK_SUMS(Name)                                                         \
  using Base::Name;                                                                       \
  CUBSCOPE_OPERATION((), void, Name, (T in, T & out), (in, out), )                        \
  CUBSCOPE_OPERATION((), void, Name, (T in, T & out, T & total), (in, out, total), )      \
  CUBSCOPE_OPERATION((template <int Items>), void, Name, (T(&in)[Items], T(&out)[Items]), \
                     (in, out), )                                                         \
  CUBSCOPE_OPERATION((template <int Items>), void, Name,                                  \
                     (T(&in)[Items], T(&out)[Items], T & total), (in, out, total), )      \
  CUBSCOPE_BLOCK_SCAN(Name, (class Prefix), (Prefix & prefix), (prefix))

CUB_NAMESPACE_BEGIN

template <class T, int DimX, BlockScanAlgorithm Algorithm = BLOCK_SCAN_RAKING, int DimY = 1,
          int DimZ = 1 CUBSCOPE_LEGACY_ARCH>
class BlockScan : public UncheckedBlockScan<T, DimX, Algorithm, DimY, DimZ> {
  using Base = UncheckedBlockScan<T, DimX, Algorithm, DimY, DimZ>;
  CUBSCOPE_WATCHED_WITH_STORAGE(BlockScan, block_scan, (Block<DimX, DimY, DimZ>), true)

  CUBSCOPE_BLOCK_SUMS(ExclusiveSum)
  CUBSCOPE_BLOCK_SUMS(InclusiveSum)
  CUBSCOPE_BLOCK_SCANS(ExclusiveScan)
  CUBSCOPE_BLOCK_SCAN(ExclusiveScan, (class Op), (T initial, Op op), (initial, op))
  CUBSCOPE_BLOCK_SCAN(ExclusiveScan, (class Op), (T initial, Op op, T& total), (initial, op, total))
  CUBSCOPE_BLOCK_SCANS(InclusiveScan)
  CUBSCOPE_BLOCK_ARRAY_SCAN(InclusiveScan, (class Op), (T initial, Op op), (initial, op))
  CUBSCOPE_BLOCK_ARRAY_SCAN(InclusiveScan, (class Op), (T initial, Op op, T& total),
                            (initial, op, total))
};

CUB_NAMESPACE_END

#include <cubscope/end.cuh>
