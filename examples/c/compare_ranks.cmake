# Checks that poisson_mpi on RANKS ranks of RESOURCE finds the solution that one rank finds on the CPU.

function(solve result ranks resource)
  # Three layers of elements do not divide evenly between two ranks, and the ranks share one device.
  execute_process(COMMAND ${MPIEXEC} -n ${ranks} ${PROGRAM} ${resource} 4 3 1
    OUTPUT_VARIABLE output ECHO_OUTPUT_VARIABLE COMMAND_ERROR_IS_FATAL ANY)
  if(NOT output MATCHES "Poisson on ${ranks} x .*(norm of the solution: .*nodal error: [0-9.]+e-0[45])")
    message(FATAL_ERROR "${ranks} ranks did not solve the problem")
  endif()
  set(${result} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()

solve(alone 1 /cpu/self)
solve(split ${RANKS} ${RESOURCE})
if(NOT split STREQUAL alone)
  message(FATAL_ERROR "${RANKS} ranks disagree with one")
endif()
