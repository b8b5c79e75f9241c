# Plain OpenCL programs. Linking ceedgo::ceedgo in place of -lOpenCL is all that ties them to this library.

enable_language(CXX)
add_executable(two_vendors two_vendors.c)
add_executable(bindings bindings.cpp)

foreach(example two_vendors bindings)
  target_link_libraries(${example} PRIVATE ceedgo::ceedgo)
  add_test(NAME example.${example} COMMAND ${example})
  set_tests_properties(example.${example} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT RUSTICL_ENABLE=llvmpipe)
endforeach()
