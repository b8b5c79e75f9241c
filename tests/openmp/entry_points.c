// The entry points that libomptarget seldom calls, and then every one with bad arguments.
#include "direct.h"

enum { N = 100, BYTES = N * sizeof(long) };

static void *start(int device) {
  OK(__tgt_rtl_init_device(device));
  const tgt_table *table = __tgt_rtl_load_binary(device, own_image());
  CHECK(table && table->end - table->begin == 1);
  return table->begin->address;
}

static long *upload_zeros(int device) {
  long zeros[N] = {0}, *x = __tgt_rtl_data_alloc(device, BYTES, NULL, TGT_ALLOC_DEFAULT);
  OK(__tgt_rtl_data_submit(device, x, zeros, BYTES));
  return x;
}

static bool all_equal(int device, long *x, long value) {
  long values[N];
  OK(__tgt_rtl_data_retrieve(device, values, x, BYTES));
  return values[0] == value && !memcmp(values, values + 1, BYTES - sizeof(long));
}

static void every_launch_runs(void *kernel) {
  long *x = upload_zeros(0);
  uintptr_t args[] = {N, (uintptr_t)x};
  ptrdiff_t offsets[] = {0, 0};
  tgt_async async = {NULL};
  OK(__tgt_rtl_run_target_region(0, kernel, args, offsets, 2));
  OK(__tgt_rtl_run_target_team_region(0, kernel, args, offsets, 2, 1, 1, 0));
  OK(__tgt_rtl_run_target_region_async(0, kernel, args, offsets, 2, &async));
  OK(__tgt_rtl_run_target_team_region_async(0, kernel, args, offsets, 2, 1, 1, 0, &async));
  while (async.queue) OK(__tgt_rtl_query_async(0, &async));
  CHECK(all_equal(0, x, 4));
  OK(__tgt_rtl_data_delete(0, x));
}

// There are more launches than a ring holds.
static void an_event_orders_two_queues(void *kernel) {
  enum { LAUNCHES = 300 };
  static long locked[N];
  long *x = upload_zeros(0);
  void *event, *address, *inner;
  tgt_async producer = {NULL}, consumer = {NULL};
  OK(__tgt_rtl_data_lock(0, locked, BYTES, &address));
  OK(__tgt_rtl_data_lock(0, locked + 1, 8, &inner));
  CHECK(inner == (long *)address + 1);
  OK(__tgt_rtl_data_unlock(0, locked + 1));
  OK(__tgt_rtl_create_event(0, &event));
  for (int i = 0; i < LAUNCHES; i++) OK(launch(0, kernel, N, x, &producer));
  OK(__tgt_rtl_record_event(0, event, &producer));
  OK(__tgt_rtl_wait_event(0, event, &consumer));
  OK(__tgt_rtl_data_retrieve_async(0, locked + 1, x + 1, BYTES - 8, &consumer));
  OK(__tgt_rtl_synchronize(0, &consumer));
  CHECK(locked[0] == 0 && locked[1] == LAUNCHES && locked[N - 1] == LAUNCHES && !consumer.queue);
  OK(__tgt_rtl_sync_event(0, event));
  OK(__tgt_rtl_synchronize(0, &producer));
  OK(__tgt_rtl_destroy_event(0, event));
  OK(__tgt_rtl_data_unlock(0, locked));
  CHECK(__tgt_rtl_data_unlock(0, locked) == TGT_FAIL);
  OK(__tgt_rtl_data_delete(0, x));
}

static void devices_exchange(void *kernel, int other) {
  long *x = upload_zeros(0), *y = upload_zeros(other);
  tgt_async async = {NULL};
  CHECK(__tgt_rtl_is_data_exchangable(0, other));
  OK(launch(0, kernel, N, x, &async));
  OK(__tgt_rtl_data_exchange_async(0, x, other, y, BYTES, &async));
  OK(__tgt_rtl_synchronize(0, &async));
  CHECK(all_equal(other, y, 1));
  OK(launch(0, kernel, N, x, NULL));
  OK(__tgt_rtl_data_exchange(other, y, 0, x, BYTES));
  CHECK(all_equal(0, x, 1));
}

static void interop_lends_a_queue(void *kernel) {
  tgt_device_info info;
  tgt_async *lent;
  long *x = upload_zeros(0);
  OK(__tgt_rtl_init_device_info(0, &info, NULL));
  OK(__tgt_rtl_init_async_info(0, &lent));
  OK(launch(0, kernel, N, x, lent));
  OK(__tgt_rtl_synchronize(0, lent));
  CHECK(all_equal(0, x, 1));
  OK(__tgt_rtl_release_async_info(0, lent));
  CHECK(__tgt_rtl_release_async_info(0, lent) == TGT_FAIL);
}

static void a_cut_image_is_refused(void) {
  tgt_image cut = *own_image();
  for (char *end = cut.end; (end -= 997) > (char *)cut.begin;) {
    cut.end = end;
    CHECK(!__tgt_rtl_is_valid_binary(&cut) && !__tgt_rtl_load_binary(0, &cut));
  }
}

// The generated calls take each argument from the variable of its name, but for the one that is bad.
static void bad_arguments_are_refused(void *kernel, void *stale_handle) {
  long host[N], *dst = upload_zeros(0), *src = upload_zeros(0), *block = src, *freed_block = upload_zeros(0);
  const int32_t device = 0, dst_device = 0, kind = TGT_ALLOC_DEVICE, num_args = 2, num_teams = 1, thread_limit = 1;
  const int64_t size = BYTES, trip_count = 0;
  uintptr_t args[] = {N, (uintptr_t)dst};
  ptrdiff_t offsets[] = {0, 0};
  void *event, *hint = NULL, *foreign = host, *new_event[1], *locked[1];
  char *message[1];
  tgt_image *image = own_image();
  tgt_image_info *image_info = NULL;
  tgt_device_info device_info[1];
  tgt_kernel_args launch[] = {{.num_args = 2, .num_teams = {1}}};
  tgt_async async[1] = {{NULL}}, *interop_async, *new_async[1];
  OK(__tgt_rtl_data_delete(0, freed_block));
  OK(__tgt_rtl_create_event(0, &event));
  OK(__tgt_rtl_init_async_info(0, &interop_async));
  void *not_a_kernel = event ? event : foreign;  // the CPU has no events

#include "bad_arguments.h"

  OK(__tgt_rtl_launch_kernel(device, kernel, args, offsets, launch, async));
  OK(__tgt_rtl_synchronize(device, async));
  CHECK(all_equal(0, dst, 1));
}

// libomptarget runs the destructors of device variables this late, when a driver may be gone.
static void *destructor, *last_block;
__attribute__((destructor)) static void an_exit_is_quiet(void) {
  if (!destructor) return;
  OK(__tgt_rtl_run_target_region(0, destructor, NULL, NULL, 0));
  OK(__tgt_rtl_data_delete(0, last_block));
}

static void prepare_exit(void) {
  static char code[] = ".version 6.0\n.target sm_50\n.address_size 64\n.visible .entry destroy() { ret; }\n";
  static tgt_entry entries[] = {{.address = code, .name = "destroy", .flags = TGT_ENTRY_DESTRUCTOR}};
  static tgt_image image = {code, code + sizeof code - 1, {entries, entries + 1}};
  if (!__tgt_rtl_is_valid_binary(&image)) return;
  start(0);
  destructor = __tgt_rtl_load_binary(0, &image)->begin->address;
  last_block = __tgt_rtl_data_alloc(0, 2 << 20, NULL, TGT_ALLOC_DEVICE);
}

int main(void) {
  OK(__tgt_rtl_init_plugin());
  const int last = __tgt_rtl_number_of_devices() - 1;
  CHECK(!__tgt_rtl_data_alloc(0, 8, NULL, TGT_ALLOC_DEFAULT));  // before the device has started
  void *stale = start(0);
  OK(__tgt_rtl_deinit_device(0));
  void *kernel = start(0), *lasts_kernel = start(last);
  CHECK(last == 0 || launch(0, lasts_kernel, 0, NULL, NULL) == TGT_FAIL);

  every_launch_runs(kernel);
  an_event_orders_two_queues(kernel);
  devices_exchange(kernel, last);
  interop_lends_a_queue(kernel);
  a_cut_image_is_refused();
  bad_arguments_are_refused(kernel, stale);
  for (int device = 0; device <= last; device++) OK(__tgt_rtl_deinit_device(device));
  OK(__tgt_rtl_deinit_plugin());
  prepare_exit();
}
