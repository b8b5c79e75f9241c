# The OpenCL platform. Mesa's CPU device is the second vendor where there is no GPU.

find_library(SYSTEM_OPENCL_LOADER OpenCL REQUIRED)
find_program(CLINFO clinfo REQUIRED)
set(stand_in LD_LIBRARY_PATH=${CEEDGO_LIBRARY_DIR}/ceedgo/opencl)
set(as_icd OCL_ICD_VENDORS=${CEEDGO_ICD_DIR})

# add_opencl_test(NAME [ENVIRONMENT ...] [EXPECT regex...] [REJECT regex...] COMMAND ...)
function(add_opencl_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "COMMAND;ENVIRONMENT;EXPECT;REJECT")
  if(arg_EXPECT)
    ceedgo_add_test(opencl.${name} EXPECT ${arg_EXPECT} REJECT ${arg_REJECT} COMMAND ${arg_COMMAND})
  else()
    add_test(NAME opencl.${name} COMMAND ${arg_COMMAND})
  endif()
  set_tests_properties(opencl.${name} PROPERTIES
    SKIP_RETURN_CODE 77 TIMEOUT 300 ENVIRONMENT "RUSTICL_ENABLE=llvmpipe;${arg_ENVIRONMENT}")
endfunction()

foreach(program bad_handles cycles devices faults held images loader objects overhead programs sharing traced
  transfer_edges)
  add_executable(opencl_${program} ${program}.c)
  target_link_libraries(opencl_${program} PRIVATE ceedgo::ceedgo ${CMAKE_DL_LIBS})
endforeach()
add_executable(opencl_system_loader loader.c)
target_link_libraries(opencl_system_loader PRIVATE ${SYSTEM_OPENCL_LOADER})

foreach(program bad_handles cycles faults held images objects programs sharing)
  add_opencl_test(${program} COMMAND opencl_${program})
endforeach()
add_opencl_test(devices COMMAND opencl_devices ENVIRONMENT "POCL_DEVICES=pthread pthread")
foreach(device 0 1)
  add_opencl_test(transfer_edges.${device} COMMAND opencl_transfer_edges ${device} ENVIRONMENT CEEDGO_CHECK=1)
endforeach()

add_opencl_test(linked COMMAND opencl_loader loader)
add_opencl_test(stand_in COMMAND opencl_system_loader loader ENVIRONMENT ${stand_in})
add_opencl_test(icd COMMAND opencl_system_loader icd ENVIRONMENT ${as_icd})

# clinfo puts a failed query in angle brackets.
add_opencl_test(clinfo COMMAND ${CLINFO} ENVIRONMENT ${as_icd}
  EXPECT "Platform Name +ceedgo.*Device Name" REJECT "<[^>]*error")
add_opencl_test(clinfo.stand_in COMMAND ${CLINFO} --list ENVIRONMENT ${stand_in}
  EXPECT "Platform #0: ceedgo.*Platform #1")

add_opencl_test(log COMMAND $<TARGET_FILE:opencl_objects> ENVIRONMENT CEEDGO_LOG=warn
  EXPECT "ceedgo .*clEnqueueReadBuffer: CL_INVALID_VALUE: offset [0-9]+ . size 8 is past the 100 bytes of buffer")
add_opencl_test(leak_list COMMAND $<TARGET_FILE:opencl_bad_handles> ENVIRONMENT CEEDGO_CHECK=1
  EXPECT "still alive at exit: 1 cl_mem")
