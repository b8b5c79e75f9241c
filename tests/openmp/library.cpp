// A shared object with a device variable that has a constructor and a destructor. It is built under several NAMEs.

#define JOIN(a, b) a##b
#define NAMED(prefix, name) JOIN(prefix, name)
#define Counter NAMED(Counter_, NAME)
#define counter NAMED(counter_, NAME)
#define constructions NAMED(constructions_, NAME)
#define latest NAMED(latest_, NAME)

#pragma omp declare target
int constructions, latest;
struct Counter {
  int value;
  Counter() : value(START) { constructions++; }
  ~Counter() { value = -1; }
} counter;
#pragma omp end declare target

// Returns the next value, or 0 unless the device's constructor has run exactly once, and the host's variable is mapped
// to the one that the region sees.
extern "C" int NAMED(next_, NAME)() {
  int result;
#pragma omp target map(from : result)
  latest = result = constructions == 1 ? ++counter.value : 0;
#pragma omp target update from(latest)
  return latest == result ? result : 0;
}
