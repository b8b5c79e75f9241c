if(NOT CEEDGO_GFORTRAN)
  return()
endif()

add_executable(annulus annulus.F90)
target_link_libraries(annulus PRIVATE ceedgo::ceedgo)
target_compile_definitions(annulus PRIVATE SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_options(annulus PRIVATE -ffree-line-length-none)

foreach(resource /cpu/self /gpu/opencl/gen)
  add_test(NAME "example/annulus:${resource}" COMMAND annulus ${resource})
  set_tests_properties("example/annulus:${resource}" PROPERTIES PASS_REGULAR_EXPRESSION "computed mass: +23\\.561944")
endforeach()
