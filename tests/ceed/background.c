// A kernel compiles on another thread from the time that its operator is complete. That must not trip the host up.
#include <dlfcn.h>
#include <glob.h>
#include <sched.h>
#include <unistd.h>

#include "harness.h"

static char cache[] = "cache-XXXXXX";

// Starts again with an empty cache, whose entries then show what has been compiled.
static void UseEmptyCache(void) {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) || CPU_COUNT(&cores) == 1) {
    puts("skipped: there is no second core");
    fflush(stdout);
    _Exit(77);
  }
  Finish();
  EXPECT(mkdtemp(strcpy(cache, "cache-XXXXXX")));
  setenv("CEEDGO_CACHE", cache, 1);
  Start();
}

static size_t CountEntries(void) {
  char pattern[64];
  glob_t entries;
  snprintf(pattern, sizeof pattern, "%s/[0-9a-f]*", cache);
  if (glob(pattern, 0, NULL, &entries)) return 0;
  const size_t count = entries.gl_pathc;
  globfree(&entries);
  return count;
}

static void RemoveCache(void) {
  char command[64];
  snprintf(command, sizeof command, "rm -r %s", cache);
  EXPECT(system(command) == 0);
}

TEST(AKernelIsCompiledWithNoFurtherCall) {
  UseEmptyCache();
  CeedVector x = VECTOR(1, 1, 1), y = Empty(3);
  EXPECT(CountEntries() == 0);
  CeedOperator op = ChainGain(2, 3);
  for (int waits = 0; CountEntries() == 0; waits++) EXPECT(waits < 12000 && !usleep(10000));
  MUST(Apply(op, x, y));
  EXPECT_VALUES(y, 3, 6, 3);
  RemoveCache();
}

static CeedVector result;

// on_load.c calls this while dlopen holds the loader's lock. PoCL needs that lock to run a kernel, so it cannot wait.
void OnLoad(void) {
  CeedOperator op = ChainGain(2, 3);
  usleep(10000);
  MUST(Apply(op, VECTOR(1, 1, 1), result = Empty(3)));
}

TEST(ALibrarysConstructorMayApplyAnOperator) {
  UseEmptyCache();
  EXPECT(dlopen(ON_LOAD, RTLD_NOW));
  EXPECT_VALUES(result, 3, 6, 3);
  RemoveCache();
}

TEST(AnOperatorMayBeDestroyedWhileItCompiles) {
  UseEmptyCache();
  ChainGain(2, 3);
  EXPECT(DestroyKept() == 0);
  CeedVector y = Empty(3);
  MUST(Apply(ChainGain(2, 5), VECTOR(1, 1, 1), y));
  EXPECT_VALUES(y, 5, 10, 5);
  RemoveCache();
}

// A compiler may crash if the process exits under it.
TEST(ExitWaitsForTheCompiler) {
  if (getenv("IN_CHILD")) {
    ChainGain(2, 3);
    exit(0);
  }
  char command[512];
  UseEmptyCache();
  snprintf(command, sizeof command, "IN_CHILD=1 CEEDGO_CHECK= /proc/%d/exe %s %s", getpid(), resource, __func__);
  EXPECT(system(command) == 0 && CountEntries() > 0);
  RemoveCache();
}
