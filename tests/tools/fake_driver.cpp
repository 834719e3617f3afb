// Stands in for libcuda.so.1, as far as `cubscope profile` asks whether there is a GPU.

#include <cstdlib>

// NOLINTBEGIN(readability-identifier-naming): the driver's names.
extern "C" {

int cuInit(unsigned /*flags*/) {
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  return visible != nullptr && *visible == 0 ? 100 : 0;
}

int cuGetErrorString(int /*status*/, const char** text) {
  *text = "no CUDA-capable device is detected";
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
