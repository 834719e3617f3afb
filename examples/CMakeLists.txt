# Built as a user would: C++17, and none of the project's flags but its warnings.
add_executable(topk_example topk.cu)
target_link_libraries(topk_example PRIVATE cubscope::kernels)
target_compile_options(topk_example PRIVATE -Xcompiler=-Wall,-Wextra)
set_target_properties(topk_example PROPERTIES
  CUDA_STANDARD 17 COMPILE_WARNING_AS_ERROR ${CUBSCOPE_WARNINGS_AS_ERRORS})
