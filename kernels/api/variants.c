#include "kernels/api/variants.h"

#ifndef CLFX_ONLY_VARIANT
static const ClfxVariant *const variants[] = {&clfx_variant_avx512, &clfx_variant_avx2,
                                              &clfx_variant_baseline};
static const char *const names[] = {"avx512", "avx2", "baseline", NULL};

static size_t best_variant(void) {
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
    return 2;
  return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                 __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")
             ? 0
             : 1;
}
#else
static const ClfxVariant *const variants[] = {&G_PASTE(clfx_variant_, CLFX_ONLY_VARIANT)};
static const char *const names[] = {G_STRINGIFY(CLFX_ONLY_VARIANT), NULL};

static size_t best_variant(void) {
  return 0;
}
#endif

const char *const *clfx_cpu_variants(void) {
  return names + best_variant();
}

const ClfxVariant *clfx_variant_find(const char *name) {
  for (size_t i = best_variant(); i < G_N_ELEMENTS(variants); i++)
    if (!name || g_str_equal(name, variants[i]->name))
      return variants[i];
  return NULL;
}
