/* color-mixer's point operation. It works in Oklab (Ottosson 2020), where a blue keeps its hue as
 * it grows more vivid. CIELAB's root takes the place of the plain cube root, which is too steep at
 * black. */
#ifndef CLFX_COLOR_MIXER_H
#define CLFX_COLOR_MIXER_H

#include "kernels/passes/points/operation.h"
#include "kernels/pixel/ramp.h"

#define MIXER_BANDS 8

/* A factor on the complex number a + bi, and a change of light in stops. */
typedef struct {
  float real, imaginary, stops;
} BandEffect;

typedef struct {
  ClfxColorMatrix to_cones, from_cones, to_oklab, from_oklab;
  float luminance[3];
  int monochrome;
  BandEffect first;              /* at the first band's centre, where hues start */
  Ramp ramps[MIXER_BANDS];       /* from each centre to the next, in turns */
  BandEffect steps[MIXER_BANDS]; /* what each ramp adds */
  float first_a, first_b;        /* the first centre, as a unit vector */
} Mixer;

/* From 0 to 1, to 2e-6. The polynomial is a minimax fit of the arctangent. */
INLINE Real turns_of(Real x, Real y) {
  const Real t = vmin(vabs(x), vabs(y)) / vmax(vmax(vabs(x), vabs(y)), splat(1e-30f)), s = t * t;
  Real turns =
      t * (0.15915132f +
           s * (-0.05293867f +
                s * (0.03080340f + s * (-0.01853087f + s * (0.00838004f - s * 0.00186549f)))));
  turns = pick(vabs(y) > vabs(x), 0.25f - turns, turns);
  turns = pick(x < 0.0f, 0.5f - turns, turns);
  return pick(y < 0.0f, 1.0f - turns, turns);
}

POINT_OPERATION(color_mixer, Mixer) {
  const Rgba lab = transform(to_lab_roots(pixel, by->to_cones), by->to_oklab);
  const Real hue = turns_of(lab.g * by->first_a + lab.b * by->first_b,
                            lab.b * by->first_a - lab.g * by->first_b);
  Real real = splat(by->first.real), imaginary = splat(by->first.imaginary),
       stops = splat(by->first.stops);
  for (int band = 0; band < MIXER_BANDS; band++) {
    const Real passed = ramp(hue, by->ramps[band]);
    real += passed * by->steps[band].real;
    imaginary += passed * by->steps[band].imaginary;
    stops += passed * by->steps[band].stops;
  }
  /* Near grey the hue is mostly noise, so the light changes with the square of the chroma. */
  const Real chroma = vmin(lab.g * lab.g + lab.b * lab.b, splat(1e30f)), pale = 0.07f * lab.r;
  const Real gain = exp2_precise(stops * chroma / (chroma + pale * pale + 1e-6f));
  if (by->monochrome) {
    const Real grey =
        by->luminance[0] * pixel.r + by->luminance[1] * pixel.g + by->luminance[2] * pixel.b;
    pixel = (Rgba){grey, grey, grey, pixel.a};
  } else {
    const Rgba turned = {lab.r, lab.g * real - lab.b * imaginary, lab.g * imaginary + lab.b * real,
                         lab.a};
    pixel = from_lab_roots(transform(turned, by->from_oklab), by->from_cones);
  }
  return (Rgba){gain * pixel.r, gain * pixel.g, gain * pixel.b, pixel.a};
}

#endif
