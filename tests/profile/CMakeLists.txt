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
