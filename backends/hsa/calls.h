// One trampoline per call, since Go cannot call through a function pointer.
#ifndef CEEDGO_HSA_CALLS_H
#define CEEDGO_HSA_CALLS_H

#include "api.h"

// The runtime lists its objects through callbacks.
typedef struct {
  size_t count;
  uint64_t handles[1024];
} handle_list;

static inline hsa_status_t collect(uint64_t handle, void *data) {
  handle_list *list = data;
  if (list->count == sizeof list->handles / sizeof *list->handles) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  list->handles[list->count++] = handle;
  return 0;
}

// This runs on the runtime's thread, when a queue has failed for good.
static inline void note_fault(hsa_status_t status, hsa_queue_t *queue, void *fault) {
  __atomic_store_n((int32_t *)fault, status, __ATOMIC_RELEASE);
}

#define CALL(result, name, arguments, ...) \
  static inline result name(const hsa_api *api, ##__VA_ARGS__) { return api->name arguments; }
#define STATUS(...) CALL(hsa_status_t, __VA_ARGS__)

// clang-format off
STATUS(hsa_init, ())
STATUS(hsa_status_string, (status, text), hsa_status_t status, const char **text)
STATUS(hsa_system_get_info, (which, value), int which, void *value)
STATUS(hsa_iterate_agents, (collect, list), handle_list *list)
STATUS(hsa_agent_get_info, (agent, which, value), hsa_agent_t agent, int which, void *value)
STATUS(hsa_agent_iterate_isas, (agent, collect, list), hsa_agent_t agent, handle_list *list)
STATUS(hsa_isa_get_info_alt, (isa, which, value), hsa_isa_t isa, int which, void *value)

STATUS(hsa_amd_agent_iterate_memory_pools, (agent, collect, list), hsa_agent_t agent, handle_list *list)
STATUS(hsa_amd_memory_pool_get_info, (pool, which, value), hsa_amd_memory_pool_t pool, int which, void *value)
STATUS(hsa_amd_memory_pool_allocate, (pool, size, 0, p), hsa_amd_memory_pool_t pool, size_t size, void **p)
STATUS(hsa_amd_memory_pool_free, (p), void *p)
STATUS(hsa_amd_agents_allow_access, (count, agents, NULL, p), uint32_t count, hsa_agent_t *agents, void *p)
STATUS(hsa_amd_memory_lock, (p, size, &agent, 1, address), void *p, size_t size, hsa_agent_t agent, void **address)
STATUS(hsa_amd_memory_unlock, (p), void *p)
STATUS(hsa_amd_pointer_info, (p, info, NULL, NULL, NULL), void *p, void *info)
STATUS(hsa_amd_memory_async_copy, (dst, to, src, from, size, after != 0, after ? &after : NULL, done),
       void *dst, hsa_agent_t to, void *src, hsa_agent_t from, size_t size, hsa_signal_t after, hsa_signal_t done)
STATUS(hsa_memory_copy, (dst, src, size), void *dst, void *src, size_t size)
STATUS(hsa_amd_memory_fill, (p, 0, words), void *p, size_t words)

STATUS(hsa_signal_create, (1, 0, NULL, signal), hsa_signal_t *signal)
STATUS(hsa_signal_destroy, (signal), hsa_signal_t signal)
CALL(int64_t, hsa_signal_load_scacquire, (signal), hsa_signal_t signal)
CALL(void, hsa_signal_store_screlease, (signal, value), hsa_signal_t signal, int64_t value)
CALL(int64_t, hsa_signal_wait_scacquire, (signal, HSA_SIGNAL_CONDITION_LT, 1, ticks, HSA_WAIT_STATE_BLOCKED),
     hsa_signal_t signal, uint64_t ticks)

STATUS(hsa_queue_create, (agent, size, HSA_QUEUE_TYPE_MULTI, note_fault, fault, UINT32_MAX, UINT32_MAX, queue),
       hsa_agent_t agent, uint32_t size, void *fault, void **queue)
STATUS(hsa_queue_destroy, (queue), void *queue)
CALL(uint64_t, hsa_queue_add_write_index_relaxed, (queue, 1), void *queue)
CALL(uint64_t, hsa_queue_load_read_index_scacquire, (queue), void *queue)

STATUS(hsa_code_object_reader_create_from_memory, (p, size, reader), void *p, size_t size, hsa_code_object_reader_t *reader)
STATUS(hsa_code_object_reader_destroy, (reader), hsa_code_object_reader_t reader)
STATUS(hsa_executable_create_alt, (HSA_PROFILE_FULL, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, NULL, e), hsa_executable_t *e)
STATUS(hsa_executable_load_agent_code_object, (e, agent, reader, NULL, NULL),
       hsa_executable_t e, hsa_agent_t agent, hsa_code_object_reader_t reader)
STATUS(hsa_executable_freeze, (e, NULL), hsa_executable_t e)
STATUS(hsa_executable_destroy, (e), hsa_executable_t e)
STATUS(hsa_executable_get_symbol_by_name, (e, name, &agent, symbol),
       hsa_executable_t e, void *name, hsa_agent_t agent, hsa_executable_symbol_t *symbol)
STATUS(hsa_executable_symbol_get_info, (symbol, which, value), hsa_executable_symbol_t symbol, int which, void *value)
// clang-format on

#endif
