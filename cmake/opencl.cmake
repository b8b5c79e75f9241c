# The OpenCL platform as a stand-in for the loader, and as a driver for the system's loader.

ceedgo_add_link(ceedgo/opencl/libOpenCL.so.1)
ceedgo_add_link(ceedgo/opencl/libOpenCL.so)

# The build tree's file has the full path. The installed one names the library alone, so that the prefix can move.
set(CEEDGO_ICD_DIR ${PROJECT_BINARY_DIR}/etc/OpenCL/vendors)
file(WRITE ${CEEDGO_ICD_DIR}/ceedgo.icd "${CEEDGO_LIBRARY}\n")
file(WRITE ${PROJECT_BINARY_DIR}/installed/ceedgo.icd "${CEEDGO_SONAME}\n")
install(FILES ${PROJECT_BINARY_DIR}/installed/ceedgo.icd DESTINATION etc/OpenCL/vendors)
