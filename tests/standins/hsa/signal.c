#include <time.h>

#include "hsa_standin.h"

typedef struct {
  pthread_mutex_t mutex;
  pthread_cond_t changed;
  hsa_signal_value_t value;
  int holders;
} counter;

static counter *lock(hsa_signal_t signal) {
  REQUIRE(signal.handle);
  counter *c = (counter *)signal.handle;
  pthread_mutex_lock(&c->mutex);
  return c;
}

static hsa_signal_value_t unlock(counter *c) {
  const hsa_signal_value_t value = c->value;
  pthread_mutex_unlock(&c->mutex);
  return value;
}

hsa_status_t hsa_signal_create(hsa_signal_value_t value, uint32_t num_consumers, const hsa_agent_t *consumers,
                               hsa_signal_t *signal) {
  MAY_FAIL();
  REQUIRE(!num_consumers || consumers);
  counter *c = malloc(sizeof *c);
  *c = (counter){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, value, 0};
  signal->handle = (uintptr_t)c;
  live_objects++;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_signal_destroy(hsa_signal_t signal) {
  MAY_FAIL();
  counter *c = lock(signal);
  REQUIRE(c->holders == 0);
  unlock(c);
  free(c);
  live_objects--;
  return HSA_STATUS_SUCCESS;
}

hsa_signal_value_t hsa_signal_load_scacquire(hsa_signal_t signal) { return unlock(lock(signal)); }

void hsa_signal_store_screlease(hsa_signal_t signal, hsa_signal_value_t value) {
  counter *c = lock(signal);
  REQUIRE(value == 0 || c->holders == 0);
  c->value = value;
  pthread_cond_broadcast(&c->changed);
  unlock(c);
}

static bool holds(hsa_signal_value_t value, hsa_signal_condition_t condition, hsa_signal_value_t other) {
  switch (condition) {
    case HSA_SIGNAL_CONDITION_EQ:
      return value == other;
    case HSA_SIGNAL_CONDITION_NE:
      return value != other;
    case HSA_SIGNAL_CONDITION_LT:
      return value < other;
    default:
      return value >= other;
  }
}

// It returns after any change, as the real one may return early.
hsa_signal_value_t hsa_signal_wait_scacquire(hsa_signal_t signal, hsa_signal_condition_t condition,
                                             hsa_signal_value_t other, uint64_t ticks, hsa_wait_state_t state) {
  (void)state;
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  const uint64_t nanoseconds = deadline.tv_nsec + ticks % 1000000000;
  deadline =
      (struct timespec){deadline.tv_sec + ticks / 1000000000 + nanoseconds / 1000000000, nanoseconds % 1000000000};
  counter *c = lock(signal);
  if (!holds(c->value, condition, other)) pthread_cond_timedwait(&c->changed, &c->mutex, &deadline);
  return unlock(c);
}

void hold_signal(hsa_signal_t signal, int change) {
  if (!signal.handle) return;
  counter *c = lock(signal);
  c->holders += change;
  unlock(c);
}

void await_signal(hsa_signal_t signal) {
  while (signal.handle && hsa_signal_wait_scacquire(signal, HSA_SIGNAL_CONDITION_EQ, 0, UINT64_MAX, 0)) continue;
}

void complete_signal(hsa_signal_t signal, hsa_signal_value_t value) {
  if (!signal.handle) return;
  counter *c = lock(signal);
  REQUIRE(c->value == 1);
  c->value = value;
  c->holders--;
  pthread_cond_broadcast(&c->changed);
  unlock(c);
}
