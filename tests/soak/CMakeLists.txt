if(NOT 15 IN_LIST CEEDGO_LLVM_VERSIONS)
  ceedgo_skip_test(soak "there is no clang-15 with its libomptarget")
  return()
endif()

set(CEEDGO_SOAK_ROUNDS 1500 CACHE STRING "Rounds of each of the soak test's threads")
set(link -I${PROJECT_SOURCE_DIR}/include ${CEEDGO_LIBRARY} -Wl,-rpath,${CEEDGO_LIBRARY_DIR} -pthread -lm)
ceedgo_add_openmp_program(soak soak.c LLVM 15 FLAGS ${link} DEPENDS ceedgo_library)
ceedgo_add_openmp_program(soak-asan soak.c LLVM 15 FLAGS ${link} -fsanitize=address DEPENDS ceedgo_library)

# PoCL's compiler leaks, and a large quarantine would look like growth.
set(checks CEEDGO_LOG=error CEEDGO_CHECK=1 ASAN_OPTIONS=detect_leaks=0:quarantine_size_mb=8)
foreach(program soak soak-asan)
  ceedgo_add_openmp_test(${program} EXPECT "at the end" REJECT "still alive" "DATA RACE" ENV ${checks}
    COMMAND ./${program} ${CEEDGO_SOAK_ROUNDS})
  set_tests_properties(${program} PROPERTIES TIMEOUT 3600)
endforeach()
