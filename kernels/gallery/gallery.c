// Compiles the gallery for each width of vector, and lets the loader pick.
#ifdef __x86_64__
#define CEED_QFUNCTION_ATTR __attribute__((target_clones("avx512f", "avx2", "default")))
#endif

#include "gallery.h"

#include <string.h>

#define FIND(name) \
  if (!strcmp(wanted, strrchr(name##_loc, ':') + 1)) return (void *)name

__attribute__((visibility("hidden"))) void *ceedgo_gallery_function(const char *wanted) {
  FIND(Identity);
  FIND(IdentityScalar);
  FIND(Scale);
  FIND(ScaleScalar);
  FIND(Mass1DBuild);
  FIND(Mass2DBuild);
  FIND(Mass3DBuild);
  FIND(Poisson1DBuild);
  FIND(Poisson2DBuild);
  FIND(Poisson3DBuild);
  FIND(MassApply);
  FIND(Vector3MassApply);
  FIND(Poisson1DApply);
  FIND(Poisson2DApply);
  FIND(Poisson3DApply);
  FIND(Vector3Poisson1DApply);
  FIND(Vector3Poisson2DApply);
  FIND(Vector3Poisson3DApply);
  return NULL;
}
