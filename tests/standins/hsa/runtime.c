// Agents and their pools.
#include "hsa_standin.h"

const char *gpu_target(void) { return getenv("HSA_STANDIN_TARGET") ?: "gfx90a:sramecc+:xnack-"; }

hsa_status_t hsa_init(void) {
  MAY_FAIL();
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_status_string(hsa_status_t status, const char **text) {
  *text = status == HSA_STATUS_ERROR_EXCEPTION ? "HSA_STATUS_ERROR_EXCEPTION" : "HSA_STATUS_ERROR";
  return HSA_STATUS_SUCCESS;
}

#define ANSWER(attribute, type, answer) \
  case attribute:                       \
    *(type *)value = (answer);          \
    return HSA_STATUS_SUCCESS

hsa_status_t hsa_system_get_info(hsa_system_info_t attribute, void *value) {
  MAY_FAIL();
  switch (attribute) {
    ANSWER(HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY, uint64_t, 1000000000);
    ANSWER(HSA_AMD_SYSTEM_INFO_SVM_ACCESSIBLE_BY_DEFAULT, bool, strstr(gpu_target(), "xnack+"));
    default:
      return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}

hsa_status_t hsa_iterate_agents(hsa_status_t (*visit)(hsa_agent_t, void *), void *data) {
  MAY_FAIL();
  hsa_status_t status = HSA_STATUS_SUCCESS;
  for (uint64_t i = HOST; i < FIRST_GPU + NUM_GPUS && !status; i++) status = visit((hsa_agent_t){i}, data);
  return status;
}

hsa_status_t hsa_agent_get_info(hsa_agent_t agent, hsa_agent_info_t attribute, void *value) {
  MAY_FAIL();
  REQUIRE(agent.handle == HOST || is_gpu(agent));
  switch ((int)attribute) {
    ANSWER(HSA_AGENT_INFO_DEVICE, hsa_device_type_t, is_gpu(agent) ? HSA_DEVICE_TYPE_GPU : HSA_DEVICE_TYPE_CPU);
    ANSWER(HSA_AGENT_INFO_WAVEFRONT_SIZE, uint32_t, 64);
    ANSWER(HSA_AGENT_INFO_WORKGROUP_MAX_SIZE, uint32_t, 1024);
    ANSWER(HSA_AGENT_INFO_GRID_MAX_SIZE, uint32_t, UINT32_MAX);
    ANSWER(HSA_AGENT_INFO_QUEUE_MAX_SIZE, uint32_t, QUEUE_MAX_SIZE);
    ANSWER(HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT, uint32_t, 110);
    case HSA_AMD_AGENT_INFO_PRODUCT_NAME:
      strncpy(value, "HSA stand-in", 64);
      return HSA_STATUS_SUCCESS;
    default:
      return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}

hsa_status_t hsa_agent_iterate_isas(hsa_agent_t agent, hsa_status_t (*visit)(hsa_isa_t, void *), void *data) {
  MAY_FAIL();
  return is_gpu(agent) ? visit((hsa_isa_t){1}, data) : HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_isa_get_info_alt(hsa_isa_t isa, hsa_isa_info_t attribute, void *value) {
  MAY_FAIL();
  REQUIRE(isa.handle == 1);
  char name[256];
  const int length = snprintf(name, sizeof name, "amdgcn-amd-amdhsa--%s", gpu_target());
  switch (attribute) {
    ANSWER(HSA_ISA_INFO_NAME_LENGTH, uint32_t, length);
    case HSA_ISA_INFO_NAME:
      memcpy(value, name, length);
      return HSA_STATUS_SUCCESS;
    default:
      return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}

// A pool's handle holds its agent and its kind.
hsa_status_t hsa_amd_agent_iterate_memory_pools(hsa_agent_t agent, hsa_status_t (*visit)(hsa_amd_memory_pool_t, void *),
                                                void *data) {
  MAY_FAIL();
  const int of_host[] = {POOL_FINE, POOL_KERNARG, POOL_COARSE}, of_gpu[] = {POOL_GROUP, POOL_FINE, POOL_COARSE};
  hsa_status_t status = HSA_STATUS_SUCCESS;
  for (int i = 0; i < 3 && !status; i++) {
    status =
        visit((hsa_amd_memory_pool_t){agent.handle * POOLS_PER_AGENT + (is_gpu(agent) ? of_gpu : of_host)[i]}, data);
  }
  return status;
}

hsa_status_t hsa_amd_memory_pool_get_info(hsa_amd_memory_pool_t pool, hsa_amd_memory_pool_info_t attribute,
                                          void *value) {
  MAY_FAIL();
  static const uint32_t flags[POOLS_PER_AGENT] = {
      [POOL_FINE] = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED,
      [POOL_KERNARG] = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED | HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT,
      [POOL_COARSE] = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED,
  };
  const int kind = pool.handle % POOLS_PER_AGENT;
  const bool is_group = kind == POOL_GROUP;
  switch (attribute) {
    ANSWER(HSA_AMD_MEMORY_POOL_INFO_SEGMENT, hsa_amd_segment_t,
           is_group ? HSA_AMD_SEGMENT_GROUP : HSA_AMD_SEGMENT_GLOBAL);
    ANSWER(HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS, uint32_t, flags[kind]);
    ANSWER(HSA_AMD_MEMORY_POOL_INFO_SIZE, size_t, is_group ? GROUP_SIZE : 64ul << 30);
    ANSWER(HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED, bool, !is_group);
    default:
      return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}
