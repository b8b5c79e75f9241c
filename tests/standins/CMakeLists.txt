# Test-only stand-ins for the vendors' libraries. Each has a directory of its own, to put on LD_LIBRARY_PATH.

find_path(HIP_INCLUDE_DIR hip/hiprtc.h HINTS ENV ROCM_PATH /opt/rocm PATH_SUFFIXES include)
if(HIP_INCLUDE_DIR)
  add_library(hip_on_cuda SHARED hip_on_cuda.c)
  target_include_directories(hip_on_cuda SYSTEM PRIVATE ${HIP_INCLUDE_DIR})
  target_compile_definitions(hip_on_cuda PRIVATE __HIP_PLATFORM_AMD__)
  target_link_libraries(hip_on_cuda PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(hip_on_cuda PROPERTIES OUTPUT_NAME amdhip64 SOVERSION 7 LIBRARY_OUTPUT_DIRECTORY hip)
  add_custom_command(TARGET hip_on_cuda POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E create_symlink libamdhip64.so.7 $<TARGET_FILE_DIR:hip_on_cuda>/libhiprtc.so.7)
endif()

if(HSA_INCLUDE_DIR)
  add_library(hsa_standin SHARED standin.c
    hsa/loader.c hsa/memory.c hsa/metadata.c hsa/queue.c hsa/runtime.c hsa/signal.c)
  target_include_directories(hsa_standin SYSTEM PRIVATE ${HSA_INCLUDE_DIR})
  target_compile_definitions(hsa_standin PRIVATE _GNU_SOURCE)
  target_link_libraries(hsa_standin PRIVATE ffi pthread ${CMAKE_DL_LIBS})
  set_target_properties(hsa_standin PROPERTIES OUTPUT_NAME hsa-runtime64 SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY hsa)
endif()

add_library(cuda_standin SHARED standin.c cuda.c nvrtc.c)
set_target_properties(cuda_standin PROPERTIES OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY cuda)
foreach(name libnvrtc.so.12 libnvrtc.so)
  add_custom_command(TARGET cuda_standin POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E create_symlink libcuda.so.1 $<TARGET_FILE_DIR:cuda_standin>/${name})
endforeach()
