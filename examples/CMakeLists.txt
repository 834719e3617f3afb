# Built as a user would: C++17, and none of the project's flags but its warnings.
foreach(name sort topk)
  add_executable(${name}_example ${name}.cu)
  target_link_libraries(${name}_example PRIVATE cubscope::kernels)
  target_compile_options(${name}_example PRIVATE -Xcompiler=-Wall,-Wextra)
  set_target_properties(${name}_example PROPERTIES
    CUDA_STANDARD 17 COMPILE_WARNING_AS_ERROR ${CUBSCOPE_WARNINGS_AS_ERRORS})
endforeach()
