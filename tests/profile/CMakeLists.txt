# As a user would build it: nothing of cubscope's, and -g for the lines.
add_executable(programs programs.cu)
target_link_libraries(programs PRIVATE CUDA::cudart_static Threads::Threads)
target_compile_options(programs PRIVATE --extended-lambda -Xcompiler=-g1,-Wall,-Wextra)
set_target_properties(programs PROPERTIES
  CUDA_STANDARD 17 COMPILE_WARNING_AS_ERROR ${CUBSCOPE_WARNINGS_AS_ERRORS})

add_executable(play play.cpp)
cubscope_compile_settings(play)
target_compile_options(play PRIVATE -g1)
target_link_libraries(play PRIVATE cubscope::recorder)

# Its exported functions take the place of CUPTI's.
add_executable(busy_host busy_host.cpp)
cubscope_compile_settings(busy_host)
target_include_directories(busy_host SYSTEM PRIVATE
  $<TARGET_PROPERTY:CUDA::cupti,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(busy_host PRIVATE CUDA::toolkit Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(busy_host PROPERTIES ENABLE_EXPORTS ON)
