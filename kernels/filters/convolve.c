/* Its kernels are the shared ones: direct.cl, separable.cl and fourier.cl. */
#include "kernels/api/params.h"
#include "kernels/passes/linear.h"

#include <math.h>

enum { MATRIX, DIVISOR, OFFSET, EDGE, LIGHT };

/* Where a Fourier transform starts to pay. The CPU skips the cells that are 0; a device cannot. */
enum { MOST_CPU_TAPS = 170, MOST_DEVICE_CELLS = 33 * 33 };

static const ClfxParam params[] = {
    [MATRIX] =
        {.name = "matrix",
         .type = CLFX_PARAM_MATRIX,
         .initial = "identity",
         .label = N_("_Matrix"),
         .help = N_(
             "The weights of a pixel's neighbours, as they lie on the image; odd sides up to 255"),
         .synonyms = "kernel",
         .main = TRUE},
    [DIVISOR] = {.name = "divisor",
                 .type = CLFX_PARAM_NUMBER,
                 .initial = "0",
                 .label = N_("_Divisor"),
                 .help = N_("Divides the sum; 0 takes the sum of the matrix, or 1 where that is 0"),
                 .min = -1e12,
                 .max = 1e12,
                 .slider_max = 100,
                 .digits = 3,
                 .zero_label = N_("Automatic"),
                 .instead_of_zero = 1},
    [OFFSET] = {.name = "offset",
                .type = CLFX_PARAM_NUMBER,
                .initial = "0",
                .label = N_("O_ffset"),
                .help = N_("Added to the result; 0.5 shows negative values as darker than grey"),
                .min = -100,
                .max = 100,
                .slider_min = -1,
                .slider_max = 1,
                .digits = 3},
    [EDGE] = CLFX_EDGE_PARAM(clfx_edge_or_keep_choices),
    [LIGHT] = CLFX_LIGHT_PARAM("perceptual"),
};

typedef struct {
  double sum, absolute_sum;
  int taps;    /* cells that are not 0 */
  int largest; /* the cell */
  gboolean blurs;
} Survey;

static Survey survey(const ClfxMatrix *matrix) {
  Survey result = {.blurs = TRUE};
  for (int i = 0; i < matrix->width * matrix->height; i++) {
    const double cell = matrix->cells[i];
    result.sum += cell;
    result.absolute_sum += fabs(cell);
    result.taps += cell != 0;
    result.blurs &= cell >= 0;
    if (fabs(cell) > fabs(matrix->cells[result.largest]))
      result.largest = i;
  }
  result.blurs &= result.sum > 0;
  return result;
}

static double divisor_of(const ClfxValue *values, const Survey *facts) {
  if (values[DIVISOR].number != 0)
    return values[DIVISOR].number;
  return fabs(facts->sum) <= 1e-6 * facts->absolute_sum ? 1 : facts->sum;
}

/* A matrix that was meant to sum to 0, and was rounded, is divided by what is left of its sum. */
static char *notice(const ClfxValue *values) {
  const Survey facts = survey(values[MATRIX].matrix);
  if (values[DIVISOR].number != 0 || divisor_of(values, &facts) != facts.sum ||
      fabs(facts.sum) >= 0.01 * facts.absolute_sum)
    return NULL;
  return g_strdup_printf(_("The matrix sums to %.3g, so the automatic divisor multiplies the "
                           "result by %.4g. If it was meant to sum to 0, set the divisor to 1."),
                         facts.sum, 1 / facts.sum);
}

/* The row and the column through the largest weight, if their product is the matrix. */
static gboolean factor(const double *weights, int width, int height, int largest, double *across,
                       double *down) {
  for (int x = 0; x < width; x++)
    across[x] = weights[largest / width * width + x];
  for (int y = 0; y < height; y++)
    down[y] = weights[y * width + largest % width] / weights[largest];
  double residue = 0, size = 0;
  for (int i = 0; i < width * height; i++) {
    residue += fabs(weights[i] - across[i % width] * down[i / width]);
    size += fabs(weights[i]);
  }
  return residue <= 1e-6 * size;
}

static ClfxNode *plan_sum(ClfxGraph *graph, ClfxInput input, const double *weights,
                          const Survey *facts) {
  const int width = 2 * input.reach_x + 1, height = 2 * input.reach_y + 1;
  const gboolean small =
      graph->for_device ? width * height <= MOST_DEVICE_CELLS : facts->taps <= MOST_CPU_TAPS;
  const gboolean tiny = width * height <= 25 && (graph->for_device || facts->taps <= 9);
  double across[CLFX_MAX_MATRIX_SIDE], down[CLFX_MAX_MATRIX_SIDE];
  if (!tiny && facts->taps && factor(weights, width, height, facts->largest, across, down))
    return clfx_plan_separable(graph, input, across, down);
  return small ? clfx_plan_direct(graph, input, weights) : clfx_plan_fourier(graph, input, weights);
}

static const ClfxNode *plan(const ClfxPlanning *step) {
  const ClfxValue *values = step->values;
  const ClfxMatrix *matrix = values[MATRIX].matrix;
  const int cells = matrix->width * matrix->height;
  const Survey facts = survey(matrix);
  const double divisor = divisor_of(values, &facts);
  if (facts.taps == 1 && matrix->cells[cells / 2] == divisor && values[OFFSET].number == 0)
    return step->input;

  double *weights = clfx_graph_allocate(step->graph, cells * sizeof *weights);
  for (int i = 0; i < cells; i++)
    weights[i] = matrix->cells[i] / (facts.blurs ? facts.sum : divisor);
  const ClfxInput input = {step->input,
                           values[LIGHT].choice,
                           facts.blurs ? CLFX_VIEW_PREMULTIPLIED : CLFX_VIEW_COLOR,
                           values[EDGE].choice,
                           matrix->width / 2,
                           matrix->height / 2};
  ClfxNode *node = plan_sum(step->graph, input, weights, &facts);
  clfx_node_finish(node, input);
  node->finish.gain = facts.blurs ? (float)(facts.sum / divisor) : 1;
  node->finish.offset = (float)values[OFFSET].number;
  return node;
}

const ClfxFilter clfx_convolve = {
    .name = "convolve",
    .label = N_("Convolution _Matrix"),
    .blurb = N_("Apply a matrix of your own, up to 255×255"),
    .help = N_("The result is Σ m·v / divisor + offset. The matrix lies on the image as written, "
               "not flipped: a single 1 above the centre moves the picture down. A matrix with a "
               "positive sum and no negative cell is a blur: neighbours count by their alpha, and "
               "alpha is blurred too. Any other leaves alpha alone."),
    .synonyms = "convolution matrix kernel emboss",
    .group = CLFX_GROUP_OTHER,
    .fine_detail = TRUE,
    CLFX_FILTER_PARAMS(params),
    .plan = plan,
    .notice = notice,
};
