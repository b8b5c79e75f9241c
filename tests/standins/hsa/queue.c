// The packet processor.
#include <ffi.h>
#include <hsa/amd_hsa_queue.h>

#include "hsa_standin.h"

enum { MAX_ARGS = 128 };

typedef struct {
  amd_queue_t shared;
  hsa_agent_t agent;
  void (*report)(hsa_status_t, hsa_queue_t *, void *);
  void *report_data;
  pthread_t processor;
  _Atomic bool closing;
} queue;

static unsigned bits(unsigned word, int first, int width) { return word >> first & ((1u << width) - 1); }

static uint64_t expected_hidden(const queue *q, const hsa_kernel_dispatch_packet_t *p, const char *kind) {
  const uint32_t block[] = {p->workgroup_size_x, p->workgroup_size_y, p->workgroup_size_z};
  const uint32_t grid[] = {p->grid_size_x, p->grid_size_y, p->grid_size_z};
  const int axis = kind[strlen(kind) - 1] - 'x';
  if (strstr(kind, "block_count")) return grid[axis] / block[axis];
  if (strstr(kind, "group_size")) return block[axis];
  if (strstr(kind, "remainder")) return grid[axis] % block[axis];
  if (strstr(kind, "grid_dims")) return p->setup;
  if (strstr(kind, "queue_ptr")) return (uintptr_t)q;
  if (strstr(kind, "shared_base")) return q->shared.group_segment_aperture_base_hi;
  if (strstr(kind, "private_base")) return q->shared.private_segment_aperture_base_hi;
  return 0;
}

static void check_shape(const hsa_kernel_dispatch_packet_t *p, node kernel) {
  const uint64_t threads = (uint64_t)p->workgroup_size_x * p->workgroup_size_y * p->workgroup_size_z;
  const uint64_t fixed_stack = node_number(node_field(kernel, ".private_segment_fixed_size"));
  REQUIRE(p->setup >= 1 && p->setup <= 3 && p->reserved0 == 0 && p->reserved2 == 0);
  REQUIRE(threads >= 1 && threads <= node_number(node_field(kernel, ".max_flat_workgroup_size")));
  REQUIRE(p->grid_size_x >= p->workgroup_size_x && p->grid_size_x % p->workgroup_size_x == 0);
  REQUIRE(p->setup > 1 || (p->grid_size_y == 1 && p->grid_size_z == 1 && threads == p->workgroup_size_x));
  REQUIRE(p->group_segment_size >= node_number(node_field(kernel, ".group_segment_fixed_size")));
  REQUIRE(p->group_segment_size <= GROUP_SIZE && p->private_segment_size >= fixed_stack);
}

static void dispatch(const queue *q, const hsa_kernel_dispatch_packet_t *p) {
  const loaded_kernel kernel = kernel_at(q->agent, p->kernel_object);
  check_shape(p, kernel.metadata);
  const char *segment = p->kernarg_address;
  const size_t size = node_number(node_field(kernel.metadata, ".kernarg_segment_size"));
  REQUIRE((uintptr_t)segment % 16 == 0 && is_kernarg_for(q->agent, segment, size));
  char snapshot[size + 1], text[256];
  memcpy(snapshot, segment, size);

  uint64_t words[MAX_ARGS], hostcall = 0;
  void *values[MAX_ARGS];
  ffi_type *types[MAX_ARGS];
  unsigned count = 0, num_hidden = 0;
  for (node arg; (arg = node_item(node_field(kernel.metadata, ".args"), count + num_hidden));) {
    uint64_t word = 0;
    const size_t width = node_number(node_field(arg, ".size"));
    REQUIRE(width <= sizeof word && count < MAX_ARGS);
    memcpy(&word, segment + node_number(node_field(arg, ".offset")), width);
    node_text(node_field(arg, ".value_kind"), text);
    if (strncmp(text, "hidden_", 7)) {
      words[count] = word, values[count] = &words[count], types[count] = &ffi_type_uint64;
      count++;
      continue;
    }
    num_hidden++;
    if (kernel.calls_host && !strcmp(text, "hidden_hostcall_buffer")) {
      REQUIRE((hostcall = word));
    } else {
      REQUIRE(word == expected_hidden(q, p, text));
    }
  }

  if (getenv("HSA_STANDIN_LOG")) {
    node_text(node_field(kernel.metadata, ".name"), text);
    fprintf(stderr, "dispatch %s: %u x %u, %lu dynamic bytes, %u of stack, %u hidden, hostcall %#lx\n", text,
            p->grid_size_x / p->workgroup_size_x, p->workgroup_size_x,
            p->group_segment_size - node_number(node_field(kernel.metadata, ".group_segment_fixed_size")),
            p->private_segment_size, num_hidden, hostcall);
  }
  ffi_cif signature;
  REQUIRE(ffi_prep_cif(&signature, FFI_DEFAULT_ABI, count, &ffi_type_void, types) == FFI_OK);
  ffi_call(&signature, FFI_FN(kernel.twin), NULL, values);
  REQUIRE(!memcmp(snapshot, segment, size));
}

static void barrier(const hsa_barrier_and_packet_t *p) {
  REQUIRE(p->reserved0 == 0 && p->reserved1 == 0 && p->reserved2 == 0);
  for (int i = 0; i < 5; i++) hold_signal(p->dep_signal[i], 1);
  for (int i = 0; i < 5; i++) await_signal(p->dep_signal[i]);
  for (int i = 0; i < 5; i++) hold_signal(p->dep_signal[i], -1);
}

static void *process(void *data) {
  queue *q = data;
  hsa_queue_t *ring = &q->shared.hsa_queue;
  for (int64_t index = 0;; index++) {
    while (hsa_signal_wait_scacquire(ring->doorbell_signal, HSA_SIGNAL_CONDITION_GTE, index, UINT64_MAX, 0) < index) {
    }
    if (q->closing) return NULL;
    hsa_kernel_dispatch_packet_t *slot = (hsa_kernel_dispatch_packet_t *)ring->base_address + index % ring->size;
    const unsigned header = __atomic_load_n(&slot->header, __ATOMIC_ACQUIRE);
    union {
      hsa_kernel_dispatch_packet_t dispatch;
      hsa_barrier_and_packet_t barrier;
    } packet = {*slot};
    slot->header = HSA_PACKET_TYPE_INVALID;
    __atomic_store_n(&q->shared.read_dispatch_id, index + 1, __ATOMIC_RELEASE);

    // Packets run one at a time here, so one that the hardware could overlap or leave in a cache is refused.
    REQUIRE(bits(header, HSA_PACKET_HEADER_BARRIER, 1));
    REQUIRE(bits(header, HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE, 2) == HSA_FENCE_SCOPE_SYSTEM);
    REQUIRE(bits(header, HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE, 2) == HSA_FENCE_SCOPE_SYSTEM);
    hold_signal(packet.dispatch.completion_signal, 1);
    if (bits(header, HSA_PACKET_HEADER_TYPE, 8) == HSA_PACKET_TYPE_BARRIER_AND) {
      barrier(&packet.barrier);
    } else if (getenv("HSA_STANDIN_TRAP")) {
      q->report(HSA_STATUS_ERROR_EXCEPTION, ring, q->report_data);
      return NULL;
    } else {
      REQUIRE(bits(header, HSA_PACKET_HEADER_TYPE, 8) == HSA_PACKET_TYPE_KERNEL_DISPATCH);
      dispatch(q, &packet.dispatch);
    }
    complete_signal(packet.dispatch.completion_signal, 0);
  }
}

hsa_status_t hsa_queue_create(hsa_agent_t agent, uint32_t size, hsa_queue_type32_t type,
                              void (*report)(hsa_status_t, hsa_queue_t *, void *), void *data, uint32_t private_hint,
                              uint32_t group_hint, hsa_queue_t **out) {
  MAY_FAIL();
  (void)private_hint, (void)group_hint;
  REQUIRE(is_gpu(agent) && size > 0 && size <= QUEUE_MAX_SIZE && !(size & (size - 1)) && report);
  hsa_signal_t doorbell;
  const hsa_status_t status = hsa_signal_create(-1, 0, NULL, &doorbell);
  if (status) return status;
  hsa_kernel_dispatch_packet_t *packets = calloc(size, sizeof *packets);
  for (uint32_t i = 0; i < size; i++) packets[i].header = HSA_PACKET_TYPE_INVALID;
  queue *q = aligned_alloc(_Alignof(queue), sizeof *q);
  *q = (queue){.agent = agent, .report = report, .report_data = data};
  q->shared.hsa_queue = (hsa_queue_t){.type = type, .base_address = packets, .doorbell_signal = doorbell, .size = size};
  q->shared.group_segment_aperture_base_hi = 0x10000;
  q->shared.private_segment_aperture_base_hi = 0x20000;
  REQUIRE(!pthread_create(&q->processor, NULL, process, q));
  *out = &q->shared.hsa_queue;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_queue_destroy(hsa_queue_t *ring) {
  MAY_FAIL();
  queue *q = (queue *)ring;
  q->closing = true;
  hsa_signal_store_screlease(ring->doorbell_signal, INT64_MAX);
  pthread_join(q->processor, NULL);
  const hsa_status_t status = hsa_signal_destroy(ring->doorbell_signal);
  free(ring->base_address);
  free(q);
  return status;
}

uint64_t hsa_queue_load_read_index_scacquire(const hsa_queue_t *ring) {
  return __atomic_load_n(&((amd_queue_t *)ring)->read_dispatch_id, __ATOMIC_ACQUIRE);
}

uint64_t hsa_queue_add_write_index_relaxed(const hsa_queue_t *ring, uint64_t count) {
  const uint64_t index = __atomic_fetch_add(&((amd_queue_t *)ring)->write_dispatch_id, count, __ATOMIC_RELAXED);
  REQUIRE(index + count - hsa_queue_load_read_index_scacquire(ring) <= ring->size);
  return index;
}
