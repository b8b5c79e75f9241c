# Runs three_models with a trace. It must converge, and between its first and its last vector update nothing larger
# than a dot product's result may be copied.

set(ENV{CEEDGO_TRACE} ${TRACE})
set(ENV{CEEDGO_CHECK} 1)
execute_process(COMMAND ${PROGRAM} ${RESOURCE} 8 RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
message(NOTICE "${output}")
if(status OR NOT output MATCHES "largest nodal error: [0-9.]+e-0[67]" OR output MATCHES "still alive")
  message(FATAL_ERROR "It did not reach the known solution, or it leaked (status: ${status})")
endif()
string(REGEX MATCH "[0-9]+ iterations" iterations "${output}")
string(REGEX MATCH "[0-9]+" iterations "${iterations}")

file(READ ${TRACE} trace)
string(FIND "${trace}" "_Advance_" start)
string(FIND "${trace}" "_Advance_" end REVERSE)
math(EXPR length "${end} - ${start}")
string(SUBSTRING "${trace}" ${start} ${length} loop)
string(REGEX MATCHALL "\"cat\":\"apply\"" applies "${loop}")
string(REGEX MATCHALL "\"bytes\":[0-9][0-9]+" copies "${loop}")
list(LENGTH applies num_applies)
list(LENGTH copies num_copies)
message(NOTICE "in the loop: ${num_applies} operator applies, ${num_copies} copies of more than 8 bytes")

# The final read shows that a copy of a vector would be seen.
math(EXPR expected "${iterations} - 1")
if(NOT num_applies EQUAL expected OR num_copies OR NOT trace MATCHES "right_hand_side.*\"bytes\":39304,\"cause\":\"clEnqueueReadBuffer")
  message(FATAL_ERROR "The trace should have ${expected} applies and no copies in the loop, and one read after it")
endif()
