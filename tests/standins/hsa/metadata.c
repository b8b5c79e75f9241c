// Enough of MessagePack for a code object's metadata, apart from the backend's reader so that it can check that.
#include "hsa_standin.h"

typedef struct {
  enum { NUMBER, TEXT, ARRAY, MAP } type;
  uint64_t value;  // or the length
  node contents;
} token;

static token sized(int type, node n, int bytes) {
  uint64_t value = 0;
  for (int i = 1; i <= bytes; i++) value = value << 8 | n[i];
  return (token){type, value, n + 1 + bytes};
}

static token read_token(node n) {
  if (*n < 0x80) return (token){NUMBER, *n, n + 1};
  if (*n < 0x90) return (token){MAP, *n & 15, n + 1};
  if (*n < 0xa0) return (token){ARRAY, *n & 15, n + 1};
  if (*n < 0xc0) return (token){TEXT, *n & 31, n + 1};
  if (*n == 0xc2 || *n == 0xc3) return (token){NUMBER, *n & 1, n + 1};
  if (*n >= 0xcc && *n <= 0xcf) return sized(NUMBER, n, 1 << (*n - 0xcc));
  if (*n >= 0xd9 && *n <= 0xdb) return sized(TEXT, n, 1 << (*n - 0xd9));
  REQUIRE(*n >= 0xdc && *n <= 0xdf);
  return sized(*n < 0xde ? ARRAY : MAP, n, 2 << (*n & 1));
}

static node skip(node n, uint64_t count) {
  for (; count > 0; count--) {
    const token t = read_token(n);
    n = t.contents + (t.type == TEXT ? t.value : 0);
    count += t.type == MAP ? 2 * t.value : t.type == ARRAY ? t.value : 0;
  }
  return n;
}

node node_field(node map, const char *key) {
  const token t = read_token(map);
  node n = t.contents;
  for (uint64_t i = 0; i < t.value; i++, n = skip(n, 2)) {
    char name[256];
    node_text(n, name);
    if (!strcmp(name, key)) return skip(n, 1);
  }
  return NULL;
}

node node_item(node array, size_t index) {
  return array && index < read_token(array).value ? skip(read_token(array).contents, index) : NULL;
}

uint64_t node_number(node n) { return n ? read_token(n).value : 0; }

void node_text(node n, char text[256]) {
  const token t = read_token(n);
  snprintf(text, 256, "%.*s", (int)t.value, t.contents);
}
