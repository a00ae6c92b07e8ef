/* The looks that ship in the binary. Recipes and XCF files name them, so none ever changes. */
#include "plugin/recipe/lut-store.h"

enum { SIDE = 33 };

/* A grade on sRGB values, in the order in which it is applied. */
typedef struct {
  const char *name;
  double luma[3];                   /* the grey that saturation starts from */
  double saturation;                /* 1 changes nothing */
  double contrast;                  /* the share of an S-curve that is mixed in */
  double shadows[3], highlights[3]; /* tints, added at most at a third and two thirds of white */
  double black, white;              /* where the ends land */
} Grade;

/* clang-format off */
static const Grade grades[] = {
  {"warm-film",       {0.3, 0.59, 0.11}, 0.9,  0.3,  {-0.01, 0.005, 0.012},  {0.04, 0.008, -0.04}, 0.03, 0.98},
  {"cool-film",       {0.3, 0.59, 0.11}, 0.85, 0.3,  {-0.03, 0.005, 0.03},   {-0.01, 0.005, 0.02}, 0.03, 0.99},
  {"teal-and-orange", {0.3, 0.59, 0.11}, 1,    0.35, {-0.08, 0.015, 0.05},   {0.07, 0.005, -0.07}, 0.01, 1},
  {"faded",           {0.3, 0.59, 0.11}, 0.7,  0.1,  {0.01, 0, 0.01},        {0.025, 0.01, -0.02}, 0.1,  0.94},
  {"black-and-white", {0.4, 0.52, 0.08}, 0,    0.45, {0, 0, 0},              {0, 0, 0},            0.01, 1},
};
/* clang-format on */

static void grade_color(const Grade *grade, const double color[3], ClfxLutEntry entry) {
  const double grey =
      grade->luma[0] * color[0] + grade->luma[1] * color[1] + grade->luma[2] * color[2];
  /* Both peak at 1, and leave black and white without a tint. */
  const double dark = 6.75 * grey * (1 - grey) * (1 - grey),
               light = 6.75 * grey * grey * (1 - grey);
  for (int channel = 0; channel < 3; channel++) {
    double value = grey + grade->saturation * (color[channel] - grey);
    value += grade->contrast * (value * value * (3 - 2 * value) - value);
    value += dark * grade->shadows[channel] + light * grade->highlights[channel];
    entry[channel] = (float)(grade->black + (grade->white - grade->black) * CLAMP(value, 0, 1));
  }
}

static ClfxLut *tabulate(const Grade *grade) {
  ClfxLut *lut = clfx_lut_new(clfx_lut_unit_axes(0), clfx_lut_unit_axes(SIDE));
  ClfxLutEntry *entry = lut->entries;
  for (int blue = 0; blue < SIDE; blue++)
    for (int green = 0; green < SIDE; green++)
      for (int red = 0; red < SIDE; red++)
        grade_color(grade,
                    (double[]){red / (SIDE - 1.0), green / (SIDE - 1.0), blue / (SIDE - 1.0)},
                    *entry++);
  return clfx_lut_seal(lut);
}

const char *clfx_shipped_look_name(int index) {
  return (size_t)index < G_N_ELEMENTS(grades) ? grades[index].name : NULL;
}

ClfxLut *clfx_shipped_look(const char *name) {
  static GMutex mutex;
  static ClfxLut *tables[G_N_ELEMENTS(grades)];
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&mutex);
  for (size_t i = 0; i < G_N_ELEMENTS(grades); i++)
    if (g_str_equal(name, grades[i].name)) {
      tables[i] = tables[i] ? tables[i] : tabulate(&grades[i]);
      return clfx_lut_ref(tables[i]);
    }
  return NULL;
}
