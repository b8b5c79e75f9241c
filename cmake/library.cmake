# The one real library, and the target ceedgo::ceedgo. The build tree's lib/ is laid out as an installed one.

find_program(GO go REQUIRED HINTS /usr/local/go/bin)
set(CEEDGO_GO_FLAGS "" CACHE STRING "More flags for go build, such as -race")

set(CEEDGO_SONAME libceedgo.so.${PROJECT_VERSION_MAJOR})
set(CEEDGO_LIBRARY_DIR ${PROJECT_BINARY_DIR}/lib)
set(CEEDGO_LIBRARY ${CEEDGO_LIBRARY_DIR}/${CEEDGO_SONAME})

# Each interface lists its symbols in exports.map, or, if it has symbol versions of its own, in versions.map.
function(ceedgo_concatenate result pattern)
  file(GLOB fragments CONFIGURE_DEPENDS ${pattern})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${fragments})
  set(text "")
  foreach(fragment IN LISTS fragments)
    file(READ ${fragment} part)
    string(APPEND text "${part}")
  endforeach()
  set(${result} "${text}" PARENT_SCOPE)
endfunction()
ceedgo_concatenate(exports ${PROJECT_SOURCE_DIR}/libceedgo/*/exports.map)
ceedgo_concatenate(versions ${PROJECT_SOURCE_DIR}/libceedgo/*/versions.map)
set(script "CEEDGO_1 {\nglobal:\n${exports}local: *;\n};\n${versions}")
# Go's build cache sees the script's name, but not its contents.
string(MD5 hash "${script}")
set(script_path ${PROJECT_BINARY_DIR}/exports-${hash}.map)
file(WRITE ${script_path} "${script}")

# -Bno-symbolic lets the library see the host's copies of exported data. Preemption by signal is off because
# SIGURG would interrupt the host's system calls inside callbacks. A small integer is valid as a void pointer.
# The Go tests check the pointers that cgo is given, so the library need not.
set(link_flags "-Wl,-soname,${CEEDGO_SONAME},--version-script=${script_path},--no-undefined-version,-Bno-symbolic,-z,defs")
# Go's type tables need 40,000 relocations, which every process reads: a megabyte of them, unless they are packed.
# A linker may pack them for a C library that cannot load the result, as on Ubuntu 22.04.
include(CheckCSourceCompiles)
include(CheckLinkerFlag)
check_linker_flag(C "LINKER:--fatal-warnings,-z,pack-relative-relocs" CEEDGO_PACKS_RELOCATIONS)
check_c_source_compiles("#include <features.h>\n_Static_assert(__GLIBC_PREREQ(2, 36), \"\");\nint main(void) {}" CEEDGO_UNPACKS_RELOCATIONS)
if(CEEDGO_PACKS_RELOCATIONS AND CEEDGO_UNPACKS_RELOCATIONS)
  string(APPEND link_flags ",-z,pack-relative-relocs")
endif()
if("-race" IN_LIST CEEDGO_GO_FLAGS)
  # The race detector can shadow only low addresses, and the loader takes this one as a hint.
  string(APPEND link_flags ",-Ttext-segment=0x10000000")
endif()
add_custom_target(ceedgo_library ALL
  COMMAND ${CMAKE_COMMAND} -E env CGO_ENABLED=1
    ${GO} build -buildmode=c-shared -trimpath ${CEEDGO_GO_FLAGS} -o ${PROJECT_BINARY_DIR}/go/libceedgo.so
    "-ldflags=-w -X runtime.godebugDefault=asyncpreemptoff=1,invalidptr=0,cgocheck=0 -extldflags '\"${link_flags}\"'" ./libceedgo
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${PROJECT_BINARY_DIR}/go/libceedgo.so ${CEEDGO_LIBRARY}
  BYPRODUCTS ${CEEDGO_LIBRARY}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Building ${CEEDGO_SONAME}"
  VERBATIM)
install(PROGRAMS ${CEEDGO_LIBRARY} DESTINATION lib)

# Gives the library another name under lib/. Links keep a process to one Go runtime, where copies would not.
function(ceedgo_add_link name)
  set(link ${CEEDGO_LIBRARY_DIR}/${name})
  cmake_path(GET link PARENT_PATH directory)
  cmake_path(RELATIVE_PATH CEEDGO_LIBRARY BASE_DIRECTORY ${directory} OUTPUT_VARIABLE target)
  cmake_path(RELATIVE_PATH directory BASE_DIRECTORY ${PROJECT_BINARY_DIR} OUTPUT_VARIABLE destination)
  file(MAKE_DIRECTORY ${directory})
  file(CREATE_LINK ${target} ${link} SYMBOLIC)
  install(FILES ${link} DESTINATION ${destination})
endfunction()
ceedgo_add_link(libceedgo.so)

add_library(ceedgo::ceedgo SHARED IMPORTED GLOBAL)
set_target_properties(ceedgo::ceedgo PROPERTIES
  IMPORTED_LOCATION ${CEEDGO_LIBRARY}
  IMPORTED_SONAME ${CEEDGO_SONAME}
  INTERFACE_INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/include)
add_dependencies(ceedgo::ceedgo ceedgo_library)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ DESTINATION include FILES_MATCHING PATTERN *.h)
