add_library(assembly_problem STATIC problem.c)
target_link_libraries(assembly_problem PUBLIC ceed_harness)
link_libraries(assembly_problem)

ceedgo_ceed_test(forms.c)
ceedgo_ceed_test(qfunction.c)
ceedgo_ceed_test(preconditioners.c)
ceedgo_ceed_test(shapes.c ${CEEDGO_HOST_RESOURCES})
ceedgo_ceed_test(dense.c /cpu/self)
