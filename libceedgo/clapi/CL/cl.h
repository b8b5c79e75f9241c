// What ceedgo.h gets for Khronos's header, when it is compiled into the library.
#include "../../../internal/device/icd/khronos.h"
