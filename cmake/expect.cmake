# Runs COMMAND. Its status must match STATUS, and its output every regex in EXPECT and none in REJECT.
# CTest's own PASS_REGULAR_EXPRESSION would ignore the status.

execute_process(COMMAND ${COMMAND} RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
message(NOTICE "${output}")
if(NOT status MATCHES "^(${STATUS})$")
  message(SEND_ERROR "The status is ${status} instead of ${STATUS}")
endif()
foreach(regex IN LISTS EXPECT)
  if(NOT output MATCHES "${regex}")
    message(SEND_ERROR "The output lacks ${regex}")
  endif()
endforeach()
foreach(regex IN LISTS REJECT)
  if(output MATCHES "${regex}")
    message(SEND_ERROR "The output has ${regex}")
  endif()
endforeach()
