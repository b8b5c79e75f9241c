#include "standin.h"

_Atomic long live_objects;
static _Atomic long calls_until_failure;
static const char *_Atomic failed_call;

const char *standin_fail_call(long n) {
  const char *name = failed_call;
  failed_call = NULL;
  calls_until_failure = n;
  return name;
}

long standin_live_objects(void) { return live_objects; }

__attribute__((constructor)) static void read_environment(void) {
  if (getenv("STANDIN_FAIL")) calls_until_failure = atol(getenv("STANDIN_FAIL"));
}

bool fails_now(const char *function) {
  if (--calls_until_failure != 0) return false;
  failed_call = function;
  return true;
}
