foreach(route archives git_url)
  add_test(NAME packaging.${route} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${route}.sh ${PROJECT_SOURCE_DIR})
  set_tests_properties(packaging.${route} PROPERTIES ENVIRONMENT_MODIFICATION "LD_LIBRARY_PATH=unset:")
endforeach()
