#include "plugin/engine/signature.h"

#include <string.h>

/* The SplitMix64 mixing function. */
guint64 clfx_signature_add(guint64 signature, guint64 value) {
  guint64 mixed = signature * 0x9e3779b97f4a7c15U + value + 1;
  mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9U;
  mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebU;
  return mixed ^ mixed >> 31;
}

static guint64 add_numbers(guint64 signature, const double *numbers, size_t count) {
  for (size_t i = 0; i < count; i++) {
    guint64 bits;
    memcpy(&bits, numbers + i, sizeof bits);
    signature = clfx_signature_add(signature, bits);
  }
  return signature;
}

guint64 clfx_signature_add_format(guint64 signature, ClfxFormat format) {
  const double fields[] = {format.type, format.colors, format.alpha, format.light};
  return add_numbers(signature, fields, G_N_ELEMENTS(fields));
}

guint64 clfx_signature_add_step(guint64 signature, const ClfxStep *step) {
  signature = clfx_signature_add(signature, (guintptr)step->filter);
  for (int i = 0; i < step->filter->n_params; i++) {
    const ClfxValue *value = &step->values[i];
    const ClfxMatrix *matrix = value->matrix;
    const double fields[] = {value->number,   value->choice,   value->color[0],
                             value->color[1], value->color[2], matrix ? matrix->width : 0};
    signature = add_numbers(signature, fields, G_N_ELEMENTS(fields));
    if (matrix)
      signature = add_numbers(signature, matrix->cells, (size_t)matrix->width * matrix->height);
  }
  return signature;
}

guint64 clfx_signature_of_source(const ClfxSource *source) {
  const double size[] = {source->width, source->height};
  return clfx_signature_add_format(add_numbers(clfx_signature_add(0, source->revision), size, 2),
                                   source->format);
}
