#pragma once
#pragma GCC system_header

// Stands for a later CUB, which has an overload and a function that the checker does not know.

#pragma push_macro("DeviceReduce")
#undef DeviceReduce
#define DeviceReduce EarlierDeviceReduce
#include_next <cub/device/device_reduce.cuh>
#pragma pop_macro("DeviceReduce")

CUB_NAMESPACE_BEGIN

struct DeviceReduce : EarlierDeviceReduce {
  using EarlierDeviceReduce::Sum;

  static int Sum(int first, int second) { return first + second; }
  static int Answer() { return 42; }
};

CUB_NAMESPACE_END
