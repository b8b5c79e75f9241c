# A client's QFunction and calls, compiled against the headers in the oldest and the newest dialects that clients use.

foreach(standard c99 c17 c++11 c++20)
  set(compiler ${CMAKE_C_COMPILER} -xc)
  if(standard MATCHES "^c\\+\\+")
    set(compiler ${CMAKE_CXX_COMPILER} -xc++)
  endif()
  # Linking fails if a declaration lacks C linkage.
  add_test(NAME headers/${standard}
    COMMAND ${compiler} -std=${standard} -pedantic -Wall -Wextra -Wundef -Werror -O1 -I${PROJECT_SOURCE_DIR}/include
      ${CMAKE_CURRENT_SOURCE_DIR}/client.c -o client-${standard} -L${CEEDGO_LIBRARY_DIR} -lceed)
endforeach()
