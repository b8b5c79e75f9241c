// The part of the HSA runtime's interface that the backend uses.
#ifndef CEEDGO_HSA_API_H
#define CEEDGO_HSA_API_H

#include <stddef.h>
#include <stdint.h>

// The prototype test includes the real headers first, and compares these constants with theirs.
#ifndef HSA_RUNTIME_INC_HSA_H_
typedef int hsa_status_t, hsa_system_info_t, hsa_agent_info_t, hsa_isa_info_t, hsa_amd_memory_pool_info_t,
    hsa_signal_condition_t, hsa_wait_state_t, hsa_profile_t, hsa_default_float_rounding_mode_t,
    hsa_executable_symbol_info_t;
// Each is a struct of one such word, which is passed in the same way.
typedef uint64_t hsa_agent_t, hsa_isa_t, hsa_amd_memory_pool_t, hsa_signal_t, hsa_code_object_reader_t,
    hsa_executable_t, hsa_loaded_code_object_t, hsa_executable_symbol_t;
typedef void hsa_queue_t, hsa_amd_pointer_info_t;

enum {
  HSA_STATUS_ERROR_INVALID_ALLOCATION = 0x1003,
  HSA_STATUS_ERROR_OUT_OF_RESOURCES = 0x1008,
  HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY = 3,
  HSA_AMD_SYSTEM_INFO_SVM_ACCESSIBLE_BY_DEFAULT = 0x202,

  HSA_AGENT_INFO_WAVEFRONT_SIZE = 6,
  HSA_AGENT_INFO_WORKGROUP_MAX_SIZE = 8,
  HSA_AGENT_INFO_GRID_MAX_SIZE = 10,
  HSA_AGENT_INFO_QUEUE_MAX_SIZE = 14,
  HSA_AGENT_INFO_DEVICE = 17,
  HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT = 0xA002,
  HSA_AMD_AGENT_INFO_PRODUCT_NAME = 0xA009,
  HSA_DEVICE_TYPE_CPU = 0,
  HSA_DEVICE_TYPE_GPU = 1,
  HSA_ISA_INFO_NAME_LENGTH = 0,
  HSA_ISA_INFO_NAME = 1,

  HSA_AMD_MEMORY_POOL_INFO_SEGMENT = 0,
  HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS = 1,
  HSA_AMD_MEMORY_POOL_INFO_SIZE = 2,
  HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED = 5,
  HSA_AMD_SEGMENT_GLOBAL = 0,
  HSA_AMD_SEGMENT_GROUP = 3,
  HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT = 1,
  HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED = 2,
  HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED = 4,
  HSA_EXT_POINTER_TYPE_HSA = 1,

  HSA_SIGNAL_CONDITION_LT = 2,
  HSA_WAIT_STATE_BLOCKED = 0,
  HSA_QUEUE_TYPE_MULTI = 0,
  HSA_PACKET_TYPE_KERNEL_DISPATCH = 2,
  HSA_PACKET_TYPE_BARRIER_AND = 3,
  HSA_PACKET_HEADER_BARRIER = 8,
  HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE = 9,
  HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE = 11,
  HSA_FENCE_SCOPE_SYSTEM = 2,

  HSA_PROFILE_FULL = 1,
  HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT = 0,
  HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS = 21,
  HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT = 22,
};
#endif

// Each field has the name of its function.
typedef struct {
  hsa_status_t (*hsa_init)(void);
  hsa_status_t (*hsa_status_string)(hsa_status_t, const char **);
  hsa_status_t (*hsa_system_get_info)(hsa_system_info_t, void *);
  hsa_status_t (*hsa_iterate_agents)(hsa_status_t (*)(hsa_agent_t, void *), void *);
  hsa_status_t (*hsa_agent_get_info)(hsa_agent_t, hsa_agent_info_t, void *);
  hsa_status_t (*hsa_agent_iterate_isas)(hsa_agent_t, hsa_status_t (*)(hsa_isa_t, void *), void *);
  hsa_status_t (*hsa_isa_get_info_alt)(hsa_isa_t, hsa_isa_info_t, void *);

  hsa_status_t (*hsa_amd_agent_iterate_memory_pools)(hsa_agent_t, hsa_status_t (*)(hsa_amd_memory_pool_t, void *),
                                                     void *);
  hsa_status_t (*hsa_amd_memory_pool_get_info)(hsa_amd_memory_pool_t, hsa_amd_memory_pool_info_t, void *);
  hsa_status_t (*hsa_amd_memory_pool_allocate)(hsa_amd_memory_pool_t, size_t, uint32_t, void **);
  hsa_status_t (*hsa_amd_memory_pool_free)(void *);
  hsa_status_t (*hsa_amd_agents_allow_access)(uint32_t, const hsa_agent_t *, const uint32_t *, const void *);
  hsa_status_t (*hsa_amd_memory_lock)(void *, size_t, hsa_agent_t *, int, void **);
  hsa_status_t (*hsa_amd_memory_unlock)(void *);
  hsa_status_t (*hsa_amd_pointer_info)(const void *, hsa_amd_pointer_info_t *, void *(*)(size_t), uint32_t *,
                                       hsa_agent_t **);
  hsa_status_t (*hsa_amd_memory_async_copy)(void *, hsa_agent_t, const void *, hsa_agent_t, size_t, uint32_t,
                                            const hsa_signal_t *, hsa_signal_t);
  hsa_status_t (*hsa_memory_copy)(void *, const void *, size_t);
  hsa_status_t (*hsa_amd_memory_fill)(void *, uint32_t, size_t);

  hsa_status_t (*hsa_signal_create)(int64_t, uint32_t, const hsa_agent_t *, hsa_signal_t *);
  hsa_status_t (*hsa_signal_destroy)(hsa_signal_t);
  int64_t (*hsa_signal_load_scacquire)(hsa_signal_t);
  void (*hsa_signal_store_screlease)(hsa_signal_t, int64_t);
  int64_t (*hsa_signal_wait_scacquire)(hsa_signal_t, hsa_signal_condition_t, int64_t, uint64_t, hsa_wait_state_t);

  hsa_status_t (*hsa_queue_create)(hsa_agent_t, uint32_t, uint32_t, void (*)(hsa_status_t, hsa_queue_t *, void *),
                                   void *, uint32_t, uint32_t, hsa_queue_t **);
  hsa_status_t (*hsa_queue_destroy)(hsa_queue_t *);
  uint64_t (*hsa_queue_add_write_index_relaxed)(const hsa_queue_t *, uint64_t);
  uint64_t (*hsa_queue_load_read_index_scacquire)(const hsa_queue_t *);

  hsa_status_t (*hsa_code_object_reader_create_from_memory)(const void *, size_t, hsa_code_object_reader_t *);
  hsa_status_t (*hsa_code_object_reader_destroy)(hsa_code_object_reader_t);
  hsa_status_t (*hsa_executable_create_alt)(hsa_profile_t, hsa_default_float_rounding_mode_t, const char *,
                                            hsa_executable_t *);
  hsa_status_t (*hsa_executable_load_agent_code_object)(hsa_executable_t, hsa_agent_t, hsa_code_object_reader_t,
                                                        const char *, hsa_loaded_code_object_t *);
  hsa_status_t (*hsa_executable_freeze)(hsa_executable_t, const char *);
  hsa_status_t (*hsa_executable_destroy)(hsa_executable_t);
  hsa_status_t (*hsa_executable_get_symbol_by_name)(hsa_executable_t, const char *, const hsa_agent_t *,
                                                    hsa_executable_symbol_t *);
  hsa_status_t (*hsa_executable_symbol_get_info)(hsa_executable_symbol_t, hsa_executable_symbol_info_t, void *);
} hsa_api;

#endif
