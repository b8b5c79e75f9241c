add_library(poisson_problem STATIC poisson_problem.c)
target_link_libraries(poisson_problem PUBLIC ceedgo::ceedgo m)

add_executable(poisson poisson.c)
target_link_libraries(poisson PRIVATE poisson_problem)

# The discretisation's error is about 1e-6 at this size.
foreach(resource /cpu/self /cpu/self/ref/serial)
  add_test(NAME "example/poisson:${resource}" COMMAND poisson ${resource} 6 3)
  set_tests_properties("example/poisson:${resource}" PROPERTIES PASS_REGULAR_EXPRESSION "nodal error: [0-9.]+e-0[67]")
endforeach()
