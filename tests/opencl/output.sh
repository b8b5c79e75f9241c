#!/bin/bash
# output.sh REGEX COMMAND...: the command must succeed, and its output match. CTest's own match ignores the status.
output=$("${@:2}" 2>&1)
status=$?
echo "$output"
[ $status = 0 ] || exit $status
[[ $output =~ $1 ]]
