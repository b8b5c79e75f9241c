// Fails each call into a stand-in driver in turn, over a device's whole life. The entry point must report it, leave
// the host's data alone, and work when it is called again. Afterwards the driver must hold nothing of ours.
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "direct.h"

static const char *(*fail_call)(long n);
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

// The argument is the driver's library.
int main(int argc, char **argv) {
  void *standin = dlopen(argv[1], RTLD_NOW);
  CHECK((fail_call = dlsym(standin, "standin_fail_call")) && (live_objects = dlsym(standin, "standin_live_objects")));
  for (long i = 0; i < N; i++) input[i] = i;
  const int count = __tgt_rtl_number_of_devices();
  if (argc > 2) {
    if (!fail_call(0)) return 2;
    if (count) live(own_image());
    return errors;
  }

  long at_start = 0, later = 0;
  while (fails_at_start(argv, at_start + 1)) at_start++;
  for (tgt_image *image = own_image();; later++) {
    const long before = live_objects();
    errors = 0;
    fail_call(later + 1);
    live(image);
    const char *failed = fail_call(0);
    if (!failed) break;
    // A driver that fails to release something keeps it. One query has a default.
    CHECK(in_teardown || live_objects() == before);
    CHECK(errors == 1 || !strcmp(failed, "hsa_system_get_info"));
  }
  printf("failed %ld calls at the start and %ld later\n", at_start, later);
}
