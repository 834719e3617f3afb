# As a user would build them: nothing of cubscope's, and -g for the lines.
foreach(program programs lookalikes)
  add_executable(${program} ${program}.cu)
  target_link_libraries(${program} PRIVATE CUDA::cudart_static Threads::Threads)
  target_compile_options(${program} PRIVATE --extended-lambda -Xcompiler=-g1,-Wall,-Wextra)
  set_target_properties(${program} PROPERTIES
    CUDA_STANDARD 17 COMPILE_WARNING_AS_ERROR ${CUBSCOPE_WARNINGS_AS_ERRORS})
endforeach()

# Each kind of advice, compiled in the place of the call that it is for.
add_executable(pasted_advice pasted_advice.cpp)
cubscope_compile_settings(pasted_advice)
target_link_libraries(pasted_advice PRIVATE cubscope::alternatives Boost::headers fmt::fmt)
add_custom_command(OUTPUT pasted.cu DEPENDS pasted_advice COMMAND pasted_advice pasted.cu)
add_executable(pasted pasted.cu)
target_link_libraries(pasted PRIVATE cubscope::core cubscope::kernels CUDA::cudart_static)
target_compile_options(pasted PRIVATE --extended-lambda)
set_target_properties(pasted PROPERTIES CUDA_STANDARD 17)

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
