#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/warp/warp_scan.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/collective.cuh>

#define CUBSCOPE_WARP_SCAN(Name, parameters, names)                                                \
  CUBSCOPE_OPERATION((template <class Op>), void, Name, (T in, T & out, CUBSCOPE_LIST parameters), \
                     (in, out, CUBSCOPE_LIST names), )

#define CUBSCOPE_WARP_SCANS(Kind)                                                         \
  CUBSCOPE_OPERATION((), void, Kind##Sum, (T in, T & out), (in, out), )                   \
  CUBSCOPE_OPERATION((), void, Kind##Sum, (T in, T & out, T & total), (in, out, total), ) \
  using Base::Kind##Scan;                                                                 \
  CUBSCOPE_WARP_SCAN(Kind##Scan, (Op op), (op))                                           \
  CUBSCOPE_WARP_SCAN(Kind##Scan, (Op op, T & total), (op, total))                         \
  CUBSCOPE_WARP_SCAN(Kind##Scan, (T initial, Op op), (initial, op))                       \
  CUBSCOPE_WARP_SCAN(Kind##Scan, (T initial, Op op, T & total), (initial, op, total))

CUB_NAMESPACE_BEGIN

template <class T, int Lanes = 32 CUBSCOPE_LEGACY_ARCH>
class WarpScan : public UncheckedWarpScan<T, Lanes> {
  using Base = UncheckedWarpScan<T, Lanes>;
  CUBSCOPE_WATCHED(WarpScan, warp_scan, (Warp<Lanes>), true)

  CUBSCOPE_WARP_SCANS(Inclusive)
  CUBSCOPE_WARP_SCANS(Exclusive)

  using Base::Scan;
  CUBSCOPE_OPERATION((template <class Op>), void, Scan, (T in, T& inclusive, T& exclusive, Op op),
                     (in, inclusive, exclusive, op), )
  CUBSCOPE_OPERATION((template <class Op>), void, Scan,
                     (T in, T& inclusive, T& exclusive, T initial, Op op),
                     (in, inclusive, exclusive, initial, op), )

  CUBSCOPE_OPERATION((), T, Broadcast, (T in, unsigned lane), (in, lane), )
};

CUB_NAMESPACE_END

#include <cubscope/end.cuh>
