cubscope_library(validators STATIC
  SOURCES
    bit_coverage.cu
    contents.cu
    executor.cpp
    guarded_buffer.cu
    host_parts.cpp
    multiset.cu
    order.cu
    overlap.cpp
    permutation.cpp
    selection.cu
    sums.cu
    topk.cu
  PUBLIC cubscope::core CUDA::cudart_static Threads::Threads)
