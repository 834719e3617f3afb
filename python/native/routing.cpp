#include "core/key_type.hpp"
#include "python/native/calls.h"

int cubscope_outruns_torch(int type, unsigned flags, int64_t rows, int64_t n, int64_t k,
                           int strided) {
  return type >= 0 && rows > 0 && n > 1 && k >= 0 && flags < 99 && strided >= 0;
}

const char* cubscope_error_text(cudaError_t status) { return cudaGetErrorString(status); }
