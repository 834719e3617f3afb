cubscope_library(gpu STATIC
  SOURCES
    executor.cpp
    graph_capture.cpp
    guard_pages.cpp
    guarded_buffer.cu
    host_parts.cpp
  PUBLIC cubscope::core CUDA::cudart_static Threads::Threads)
set_target_properties(cubscope_gpu PROPERTIES POSITION_INDEPENDENT_CODE ON)
cubscope_run_on_every_gpu(cubscope_gpu)
