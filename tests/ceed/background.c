// A kernel compiles on another thread from the time that its operator is complete. That must not trip the host up.
#include <dlfcn.h>
#include <sched.h>
#include <unistd.h>

#include "harness.h"

static void UseNoCache(void) {
  Finish();
  setenv("CEEDGO_CACHE", "off", 1);
  Start();
}

static CeedVector result;

// on_load.c calls this while dlopen holds the loader's lock. PoCL needs that lock to run a kernel, so it cannot wait.
void OnLoad(void) {
  CeedOperator op = ChainGain(2, 3);
  usleep(10000);
  MUST(Apply(op, VECTOR(1, 1, 1), result = Empty(3)));
}

TEST(ALibrarysConstructorMayApplyAnOperator) {
  UseNoCache();
  EXPECT(dlopen(ON_LOAD, RTLD_NOW));
  EXPECT_VALUES(result, 3, 6, 3);
}

TEST(AnOperatorMayBeDestroyedWhileItCompiles) {
  UseNoCache();
  ChainGain(2, 3);
}

// A compiler may crash if the process exits under it.
TEST(ExitWaitsForTheCompiler) {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) || CPU_COUNT(&cores) == 1) {
    puts("skipped: there is no second core");
    return;
  }
  if (getenv("IN_CHILD")) {
    ChainGain(2, 3);
    exit(0);
  }
  char cache[] = "cache-XXXXXX", command[512];
  EXPECT(mkdtemp(cache));
  snprintf(command, sizeof command, "IN_CHILD=1 CEEDGO_CHECK= CEEDGO_CACHE=%1$s /proc/%2$d/exe %3$s %4$s && rm %1$s/*",
           cache, getpid(), resource, __func__);
  EXPECT(system(command) == 0 && rmdir(cache) == 0);
}
