cubscope_library(validators STATIC
  SOURCES
    bit_coverage.cu
    contents.cu
    folds.cu
    histogram.cu
    multiset.cu
    neighbours.cu
    order.cu
    overlap.cpp
    permutation.cpp
    placement.cu
    selection.cu
    sums.cpp
    topk.cu
  PUBLIC cubscope::gpu)
set_target_properties(cubscope_validators PROPERTIES POSITION_INDEPENDENT_CODE ON)
cubscope_run_on_every_gpu(cubscope_validators)
