/* The weights of SAM 2.1 tiny (Ravi and others 2024), as published. Errors are CLFX_ERROR_INPUT,
 * and say what to do. Thread-safe. */
#pragma once

#include "kernels/api/product.h"

#include <glib.h>

#define CLFX_MODEL_REPOSITORY "facebook/sam2.1-hiera-tiny"
#define CLFX_MODEL_REVISION "de431c4043854a71d8101e17995dfe596bf101a5"
#define CLFX_MODEL_PUBLISHED_FILE "model.safetensors"
#define CLFX_MODEL_FILE "sam2.1-hiera-tiny.safetensors"
#define CLFX_MODEL_BYTES 155908064
#define CLFX_MODEL_SHA256 "48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7"

/* In $CLFX_MODEL_FOLDER, or else in clfx/ in the user's data folder. g_free it. */
char *clfx_model_path(void);

/* Whether the file is there at its full size, with the library that runs it. It reads neither. */
gboolean clfx_model_is_there(GError **error);

typedef struct {
  GHashTable *tensors;
  void (*multiply)(const ClfxProduct *product);
} ClfxModel;

/* Checks every byte. The model then stays for as long as the process. */
const ClfxModel *clfx_model_load(GError **error);

/* The first dimension that is not 1 gives the rows, unless it is the last. */
typedef struct {
  const float *values;
  int rows, columns;
} ClfxTensor;

/* By its name in the file. The position embedding of a window has a row for each place, and each
 * row of a transposed convolution has the outputs of its four places one after another. */
const ClfxTensor *clfx_model_tensor(const ClfxModel *model, const char *name);
