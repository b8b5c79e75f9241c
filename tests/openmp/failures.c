// Fails each call into a stand-in driver in turn, and then each host allocation, over a device's whole life. The
// entry point must report it, leave the host's data alone, and work when it is called again. Afterwards the driver
// must hold nothing of ours.
#include <dlfcn.h>
#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

#include "direct.h"

// An injector fails the nth attempt from now, and returns the name of the last one that it failed.
typedef const char *injector(long n);

static _Atomic long allocations_until_failure;

static const char *fail_allocation(long n) {
  const bool has_failed = allocations_until_failure <= 0;
  allocations_until_failure = n;
  return has_failed ? "posix_memalign" : NULL;
}

int posix_memalign(void **p, size_t alignment, size_t size) {
  return --allocations_until_failure && (*p = aligned_alloc(alignment, size)) ? 0 : ENOMEM;
}

static long (*live_objects)(void);
static int errors;
static bool in_teardown;

#define TWICE_AT_MOST(succeeds) \
  if (!(succeeds)) {            \
    errors++;                   \
    CHECK(succeeds);            \
  }

enum { N = 10000, BYTES = N * sizeof(long), SMALL = 80 };
static long input[N], output[N];

// It has a staged, a blocking and two locked transfers, and an event between two queues.
static bool compute(void *kernel, long *x, void *event) {
  tgt_async first = {NULL}, second = {NULL};
  const bool enqueued = !__tgt_rtl_data_submit(0, x, input, BYTES) &&
                        !__tgt_rtl_data_submit_async(0, x, input, SMALL, &first) && !launch(0, kernel, N, x, &first) &&
                        !__tgt_rtl_record_event(0, event, &first) && !__tgt_rtl_wait_event(0, event, &second) &&
                        !__tgt_rtl_data_retrieve_async(0, output, x, BYTES, &second);
  const tgt_status of_first = __tgt_rtl_synchronize(0, &first), of_second = __tgt_rtl_synchronize(0, &second);
  CHECK(!first.queue && !second.queue);
  return enqueued && !of_first && !of_second;
}

static void live(tgt_image *image) {
  tgt_table *table;
  void *x, *pinned, *event, *locked;
  memset(output, 0, BYTES);
  TWICE_AT_MOST(!__tgt_rtl_init_device(0));
  TWICE_AT_MOST((table = __tgt_rtl_load_binary(0, image)));
  TWICE_AT_MOST((x = __tgt_rtl_data_alloc(0, BYTES, NULL, TGT_ALLOC_DEVICE)));
  TWICE_AT_MOST((pinned = __tgt_rtl_data_alloc(0, 1 << 21, NULL, TGT_ALLOC_HOST)));
  TWICE_AT_MOST(!__tgt_rtl_data_lock(0, output, BYTES, &locked));
  TWICE_AT_MOST(!__tgt_rtl_create_event(0, &event));
  TWICE_AT_MOST(compute(table->begin->address, x, event));
  for (long i = 0; i < N; i++) CHECK(input[i] == i && output[i] == i + 1);
  TWICE_AT_MOST(!__tgt_rtl_destroy_event(0, event));
  TWICE_AT_MOST(!__tgt_rtl_data_unlock(0, output));
  TWICE_AT_MOST(!__tgt_rtl_data_delete(0, pinned));
  const int errors_in_use = errors;
  TWICE_AT_MOST(!__tgt_rtl_deinit_device(0));
  in_teardown = errors > errors_in_use;
}

// The devices are found once, so each of those failures takes a process. It must leave no device, or whole ones.
static bool fails_at_start(char **argv, long n) {
  char setting[32];
  snprintf(setting, sizeof setting, "%ld", n);
  const pid_t child = fork();
  if (!child) {
    setenv("STANDIN_FAIL", setting, 1);
    execl(argv[0], argv[0], argv[1], "start", NULL);
    _exit(EXIT_FAILURE);
  }
  int status;
  CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) != EXIT_FAILURE);
  return WEXITSTATUS(status) == EXIT_SUCCESS;
}

static long fail_in_turn(injector *fail) {
  tgt_image *image = own_image();
  for (long n = 1;; n++) {
    const long before = live_objects();
    errors = 0;
    fail(n);
    live(image);
    const char *failed = fail(0);
    if (!failed) return n - 1;
    // A driver that fails to release something keeps it. One query has a default.
    CHECK(in_teardown || live_objects() == before);
    CHECK(errors == 1 || !strcmp(failed, "hsa_system_get_info"));
  }
}

// The argument is the stand-in's library.
int main(int argc, char **argv) {
  void *standin = dlopen(argv[1], RTLD_NOW);
  injector *fail_call = dlsym(standin, "standin_fail_call");
  CHECK(fail_call && (live_objects = dlsym(standin, "standin_live_objects")));
  for (long i = 0; i < N; i++) input[i] = i;
  const int count = __tgt_rtl_number_of_devices();
  if (argc > 2) {
    if (!fail_call(0)) return 2;
    if (count) live(own_image());
    return errors;
  }

  long at_start = 0;
  while (fails_at_start(argv, at_start + 1)) at_start++;
  const long later = fail_in_turn(fail_call), allocations = fail_in_turn(fail_allocation);
  printf("failed %ld calls at the start, %ld later and %ld allocations\n", at_start, later, allocations);
}
