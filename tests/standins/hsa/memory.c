// Allocations, locks and the copy engines.
#include <unistd.h>

#include "hsa_standin.h"

// A GPU reaches locked memory at another address. This one faults if the host uses it.
static const uintptr_t lock_offset = 1ul << 48;

typedef struct range {
  struct range *next;
  char *base;
  size_t size;
  hsa_agent_t owner;
  int pool;        // 0 for locked memory and loaded variables
  unsigned users;  // a bit for each agent that may reach it
} range;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static range *ranges;

// The caller holds the mutex.
static range *find(const void *p, size_t size) {
  range *r = ranges;
  while (r && !((char *)p >= r->base && (char *)p + size <= r->base + r->size)) r = r->next;
  return r;
}

// Its owner is 0 if the bytes are not all in one range.
static range describe(const void *p, size_t size) {
  pthread_mutex_lock(&mutex);
  const range *found = find(p, size), copy = found ? *found : (range){0};
  pthread_mutex_unlock(&mutex);
  return copy;
}

static bool reaches(hsa_agent_t agent, range r) { return r.users >> agent.handle & 1; }

void add_range(void *base, size_t size, hsa_agent_t owner, int pool) {
  range *r = malloc(sizeof *r);
  pthread_mutex_lock(&mutex);
  *r = (range){ranges, base, size, owner, pool, 1u << owner.handle};
  ranges = r;
  pthread_mutex_unlock(&mutex);
  live_objects++;
}

void remove_range(void *base) {
  pthread_mutex_lock(&mutex);
  range **link = &ranges;
  while (*link && (*link)->base != base) link = &(*link)->next;
  range *r = *link;
  REQUIRE(r);
  *link = r->next;
  pthread_mutex_unlock(&mutex);
  free(r);
  live_objects--;
}

static void grant(const void *base, const hsa_agent_t *agents, size_t count) {
  pthread_mutex_lock(&mutex);
  range *r = find(base, 1);
  REQUIRE(r && r->base == base && count > 0);
  for (size_t i = 0; i < count; i++) r->users |= 1u << agents[i].handle;
  pthread_mutex_unlock(&mutex);
}

bool is_kernarg_for(hsa_agent_t agent, const void *p, size_t size) {
  const range r = describe(p, size);
  return r.pool == POOL_KERNARG && reaches(agent, r);
}

hsa_status_t hsa_amd_memory_pool_allocate(hsa_amd_memory_pool_t pool, size_t size, uint32_t flags, void **p) {
  MAY_FAIL();
  REQUIRE(size > 0 && flags == 0 && pool.handle % POOLS_PER_AGENT != POOL_GROUP);
  if (size > 64ul << 30) return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  if (posix_memalign(p, 4096, size)) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  memset(*p, 0xa5, size);
  add_range(*p, size, (hsa_agent_t){pool.handle / POOLS_PER_AGENT}, pool.handle % POOLS_PER_AGENT);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_pool_free(void *p) {
  MAY_FAIL();
  REQUIRE(describe(p, 1).pool);
  remove_range(p);
  free(p);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_agents_allow_access(uint32_t count, const hsa_agent_t *agents, const uint32_t *flags,
                                         const void *p) {
  MAY_FAIL();
  REQUIRE(!flags);
  grant(p, agents, count);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_lock(void *p, size_t size, hsa_agent_t *agents, int count, void **address) {
  MAY_FAIL();
  REQUIRE(p && size > 0);
  *address = (char *)p + lock_offset;
  add_range(*address, size, (hsa_agent_t){HOST}, 0);
  grant(*address, agents, count);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_unlock(void *p) {
  MAY_FAIL();
  remove_range((char *)p + lock_offset);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_pointer_info(const void *p, hsa_amd_pointer_info_t *info, void *(*allocate)(size_t),
                                  uint32_t *count, hsa_agent_t **agents) {
  MAY_FAIL();
  REQUIRE(info->size > offsetof(hsa_amd_pointer_info_t, type) && !allocate && !count && !agents);
  const range allocated = describe(p, 1), locked = describe((char *)p + lock_offset, 1);
  hsa_amd_pointer_info_t all = {.size = info->size < sizeof all ? info->size : sizeof all};
  all.type = allocated.base ? HSA_EXT_POINTER_TYPE_HSA
             : locked.base  ? HSA_EXT_POINTER_TYPE_LOCKED
                            : HSA_EXT_POINTER_TYPE_UNKNOWN;
  all.agentOwner = allocated.base ? allocated.owner : locked.owner;
  memcpy(info, &all, all.size);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_memory_copy(void *dst, const void *src, size_t size) {
  MAY_FAIL();
  REQUIRE(describe(dst, 1).base == describe(dst, size).base && describe(src, 1).base == describe(src, size).base);
  memcpy(dst, src, size);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_fill(void *p, uint32_t value, size_t count) {
  MAY_FAIL();
  REQUIRE((uintptr_t)p % 4 == 0 && describe(p, 4 * count).base);
  for (size_t i = 0; i < count; i++) ((uint32_t *)p)[i] = value;
  return HSA_STATUS_SUCCESS;
}

typedef struct {
  void *dst;
  const void *src;
  size_t size;
  hsa_signal_t after, done;
  bool fails;
} copy;

static void *run_copy(void *data) {
  copy *c = data;
  await_signal(c->after);
  usleep(100);  // so that whatever fails to wait for this copy overtakes it
  REQUIRE(describe(c->dst, c->size).base && describe(c->src, c->size).base);
  if (!c->fails) memcpy((void *)((uintptr_t)c->dst % lock_offset), (void *)((uintptr_t)c->src % lock_offset), c->size);
  hold_signal(c->after, -1);
  complete_signal(c->done, c->fails ? -1 : 0);
  free(c);
  return NULL;
}

hsa_status_t hsa_amd_memory_async_copy(void *dst, hsa_agent_t dst_agent, const void *src, hsa_agent_t src_agent,
                                       size_t size, uint32_t num_after, const hsa_signal_t *after, hsa_signal_t done) {
  MAY_FAIL();
  const range to = describe(dst, size), from = describe(src, size);
  const hsa_agent_t engine = is_gpu(src_agent) ? src_agent : dst_agent;
  REQUIRE(to.owner.handle == dst_agent.handle && from.owner.handle == src_agent.handle);
  REQUIRE(reaches(engine, to) && reaches(engine, from));
  REQUIRE(done.handle && num_after <= 1 && (!num_after || after->handle));
  copy *c = malloc(sizeof *c);
  *c = (copy){dst, src, size, num_after ? *after : (hsa_signal_t){0}, done, fails_now("the copy engine")};
  hold_signal(c->after, 1);
  hold_signal(done, 1);
  pthread_t thread;
  REQUIRE(!pthread_create(&thread, NULL, run_copy, c) && !pthread_detach(thread));
  return HSA_STATUS_SUCCESS;
}
