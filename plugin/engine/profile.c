#include "plugin/engine/profile.h"

#include "plugin/base/hash.h"

#include <lcms2.h>
#include <math.h>

/* The many sRGB profiles differ by less, and all take the plain sRGB path. */
#define SAME_PRIMARIES 0.002
#define SAME_CURVE (0.5 / 255)
/* A tabulated curve is flat at black. This slope keeps the darkest levels apart. */
#define LEAST_SLOPE 1e-5

/* In a profile of lookup tables, so many greys are measured. */
enum { PROBES = 1024 };

static const ClfxColorMatrix identity = {{1, 0, 0, 0, 1, 0, 0, 0, 1}};
static const ClfxColorMatrix srgb_colorants = {{0.43603516f, 0.38511658f, 0.14305115f, 0.22248840f,
                                                0.71690369f, 0.06060791f, 0.01391602f, 0.09706116f,
                                                0.71392822f}};

/* What a profile says, as curves and then a matrix. */
typedef struct {
  cmsToneCurve *curves[3];
  ClfxColorMatrix colorants; /* to XYZ */
} Model;

static void set_colorant(Model *model, int channel, cmsCIEXYZ xyz) {
  model->colorants.cells[channel] = (float)xyz.X;
  model->colorants.cells[3 + channel] = (float)xyz.Y;
  model->colorants.cells[6 + channel] = (float)xyz.Z;
}

static gboolean read_tags(cmsHPROFILE profile, int colors, Model *model) {
  static const cmsTagSignature curves[] = {cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag};
  static const cmsTagSignature colorants[] = {cmsSigRedColorantTag, cmsSigGreenColorantTag,
                                              cmsSigBlueColorantTag};
  for (int channel = 0; channel < 3; channel++) {
    const cmsToneCurve *curve =
        cmsReadTag(profile, colors == 1 ? cmsSigGrayTRCTag : curves[channel]);
    const cmsCIEXYZ *colorant = colors == 1 ? NULL : cmsReadTag(profile, colorants[channel]);
    if (!curve || (colors == 3 && !colorant))
      return FALSE;
    model->curves[channel] = cmsDupToneCurve(curve);
    if (colorant)
      set_colorant(model, channel, *colorant);
  }
  return TRUE;
}

static cmsCIEXYZ measure(cmsHTRANSFORM transform, const double color[3], cmsCIEXYZ black) {
  cmsCIEXYZ xyz;
  cmsDoTransform(transform, color, &xyz, 1);
  return (cmsCIEXYZ){xyz.X - black.X, xyz.Y - black.Y, xyz.Z - black.Z};
}

/* A profile of lookup tables has no one linear light, so its greys and primaries stand for it. */
static gboolean probe(cmsHPROFILE profile, int colors, Model *model) {
  cmsHPROFILE xyz = cmsCreateXYZProfile();
  cmsHTRANSFORM transform =
      cmsCreateTransform(profile, colors == 1 ? TYPE_GRAY_DBL : TYPE_RGB_DBL, xyz, TYPE_XYZ_DBL,
                         INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_NOOPTIMIZE);
  cmsCloseProfile(xyz);
  if (!transform)
    return FALSE;
  const cmsCIEXYZ black = measure(transform, (double[]){0, 0, 0}, (cmsCIEXYZ){0});
  const double white = fmax(measure(transform, (double[]){1, 1, 1}, black).Y, LEAST_SLOPE);
  cmsUInt16Number greys[PROBES];
  for (int i = 0; i < PROBES; i++) {
    const double grey = i / (PROBES - 1.0),
                 light = measure(transform, (double[]){grey, grey, grey}, black).Y / white;
    greys[i] = (cmsUInt16Number)lround(65535 * fmin(fmax(light, 0), 1));
  }
  for (int channel = 0; channel < 3; channel++) {
    model->curves[channel] = cmsBuildTabulatedToneCurve16(NULL, PROBES, greys);
    if (colors == 3)
      set_colorant(model, channel,
                   measure(transform, (double[]){channel == 0, channel == 1, channel == 2}, black));
  }
  cmsDeleteTransform(transform);
  return TRUE;
}

static gboolean read_model(GBytes *bytes, int colors, Model *model) {
  gsize size = 0;
  const void *data = g_bytes_get_data(bytes, &size);
  cmsHPROFILE profile = cmsOpenProfileFromMem(data, (cmsUInt32Number)size);
  if (!profile)
    return FALSE;
  const gboolean plain = cmsIsMatrixShaper(profile) && cmsGetPCS(profile) == cmsSigXYZData;
  const gboolean good =
      cmsGetColorSpace(profile) == (colors == 1 ? cmsSigGrayData : cmsSigRgbData) &&
      (plain ? read_tags : probe)(profile, colors, model);
  cmsCloseProfile(profile);
  return good && model->curves[0] && model->curves[1] && model->curves[2];
}

/* Little CMS would round a tabulated curve's result to 16 bits, which shows in linear shadows. */
static double evaluate(const cmsToneCurve *curve, double value) {
  const int last = (int)cmsGetToneCurveEstimatedTableEntries(curve) - 1;
  if (cmsGetToneCurveParametricType(curve) != 0 || last < 1)
    return cmsEvalToneCurveFloat(curve, (float)value);
  const cmsUInt16Number *table = cmsGetToneCurveEstimatedTable(curve);
  const int below = MIN((int)(value * last), last - 1);
  const double light = table[below] + (value * last - below) * (table[below + 1] - table[below]);
  return fmax(light / 65535, LEAST_SLOPE * value);
}

static double fourth_power(double steps) {
  const double root = steps / CLFX_CURVE_STEPS;
  return root * root * root * root;
}

/* The curve is scaled to run from 0 to 1, as black point compensation shows it. */
static gboolean tabulate(const cmsToneCurve *curve, int channel, ClfxSpace *space) {
  float *light = space->to_linear.samples[channel], *stored = space->to_perceptual.samples[channel];
  const double black = evaluate(curve, 0), span = evaluate(curve, 1) - black;
  if (!isfinite(span) || span < 0.1)
    return FALSE;
  for (int i = 1; i <= CLFX_CURVE_STEPS; i++)
    light[i] =
        fmaxf(light[i - 1], fminf((float)((evaluate(curve, fourth_power(i)) - black) / span), 1));
  light[CLFX_CURVE_STEPS] = 1;
  for (int i = 1, below = 0; i <= CLFX_CURVE_STEPS; i++) {
    const double wanted = fourth_power(i);
    while (light[below + 1] < wanted)
      below++;
    stored[i] =
        (float)fourth_power(below + (wanted - light[below]) / (light[below + 1] - light[below]));
  }
  const int near_white = CLFX_CURVE_STEPS - 32;
  const double exponent =
      fmin(fmax(log((double)light[near_white]) / log(fourth_power(near_white)), 0.25), 4);
  space->to_linear.exponents[channel] = (float)exponent;
  space->to_perceptual.exponents[channel] = (float)(1 / exponent);
  return TRUE;
}

static double srgb_encode(double light) {
  return light > 0.003130805 ? 1.055 * pow(light, 1 / 2.4) - 0.055 : light * 12.92;
}

static ClfxSpaceCurve classify(const ClfxCurveTable *table) {
  gboolean srgb = TRUE, linear = TRUE;
  for (int channel = 0; channel < 3; channel++)
    for (int i = 0; i < CLFX_CURVE_STEPS; i += 16) {
      const double stored = fourth_power(i), shown = srgb_encode(table->samples[channel][i]);
      srgb &= fabs(shown - stored) < SAME_CURVE;
      linear &= fabs(shown - srgb_encode(stored)) < SAME_CURVE;
    }
  return srgb ? CLFX_SPACE_SRGB : linear ? CLFX_SPACE_LINEAR : CLFX_SPACE_OWN;
}

static ClfxColorMatrix relative_to_white(ClfxColorMatrix matrix) {
  for (float *row = matrix.cells; row < matrix.cells + 9; row += 3) {
    const float white = row[0] + row[1] + row[2];
    for (int column = 0; column < 3; column++)
      row[column] /= white;
  }
  return matrix;
}

static void set_primaries(ClfxSpace *space, ClfxColorMatrix colorants) {
  const ClfxColorMatrix srgb = relative_to_white(srgb_colorants),
                        own = relative_to_white(colorants);
  ClfxColorMatrix from_xyz_to_srgb, from_xyz;
  clfx_color_matrix_invert(srgb, &from_xyz_to_srgb);
  for (int i = 0; i < 9; i++)
    space->own_primaries |= fabsf(own.cells[i] - srgb.cells[i]) > SAME_PRIMARIES;
  space->own_primaries = space->own_primaries && clfx_color_matrix_invert(own, &from_xyz);
  space->to_xyz = space->own_primaries ? own : srgb;
  space->from_xyz = space->own_primaries ? from_xyz : from_xyz_to_srgb;
  space->to_srgb =
      space->own_primaries ? clfx_color_matrix_multiply(from_xyz_to_srgb, own) : identity;
  space->from_srgb = space->own_primaries ? clfx_color_matrix_multiply(from_xyz, srgb) : identity;
}

static ClfxSpace *make_space(GBytes *profile, ClfxFormat format, guint64 key) {
  ClfxSpace *space = g_atomic_rc_box_new0(ClfxSpace);
  Model model = {.colorants = srgb_colorants};
  gboolean known = profile && read_model(profile, format.colors, &model);
  for (int channel = 0; channel < 3; channel++) {
    known = known && tabulate(model.curves[channel], channel, space);
    g_clear_pointer(&model.curves[channel], cmsFreeToneCurve);
  }
  if (known && format.light == CLFX_LIGHT_PERCEPTUAL)
    space->curve = classify(&space->to_linear);
  set_primaries(space, known ? model.colorants : srgb_colorants);
  space->hash = space->curve != CLFX_SPACE_SRGB || space->own_primaries ? key : 0;
  return space;
}

/* Every preview frame and every GEGL chunk is planned afresh, so the latest space is cached. */
ClfxSpace *clfx_profile_space(GBytes *profile, ClfxFormat format) {
  static GMutex mutex;
  static struct {
    ClfxSpace *space;
    guint64 key;
  } kept[2]; /* without a profile, and with one */
  gsize size = 0;
  const void *bytes =
      profile && format.light != CLFX_LIGHT_NONE ? g_bytes_get_data(profile, &size) : NULL;
  const int slot = size > 0;
  const guint64 key =
      slot ? clfx_hash_add_bytes(clfx_hash_add((guint64)format.colors, format.light), bytes, size)
           : 0;
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&mutex);
  if (!kept[slot].space || kept[slot].key != key) {
    g_clear_pointer(&kept[slot].space, clfx_space_unref);
    kept[slot].space = make_space(slot ? profile : NULL, format, key);
    kept[slot].key = key;
  }
  return g_atomic_rc_box_acquire(kept[slot].space);
}

void clfx_space_unref(ClfxSpace *space) {
  g_atomic_rc_box_release(space);
}

void clfx_profile_to_srgb(GBytes *profile, ClfxFormat format, const double stored[3],
                          double srgb[3]) {
  g_autoptr(ClfxSpace) space = clfx_profile_space(profile, format);
  clfx_space_to_srgb(space, clfx_space_light(space, format), stored, srgb);
}
