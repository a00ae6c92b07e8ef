/* The presets that ship in the binary. Recipes name them, so a name never changes. */
#include "plugin/base/i18n.h"
#include "plugin/recipe/preset-store.h"

const ClfxShippedPreset *clfx_shipped_presets(void) {
  static const ClfxShippedPreset presets[] = {
      {N_("Soft skin"), "smooth-skin amount=0.85"},
      {N_("Remove noise"), "denoise"},
      {N_("Sharpen for the web"), "unsharp-mask sigma=0.7 amount=0.9"},
      {N_("Local contrast"), "local-contrast"},
      {N_("Seamless blur"), "gaussian-blur sigma=8 edge=wrap"},
      {N_("Relief"), "convolve matrix=shadow offset=0.5"},
      {N_("Green screen"), "replace-color from=#00b140 tolerance=0.15 softness=0.1 "
                           "output=transparent"},
      {N_("Ink outline"), "canny sigma=1.6 brightness-contrast contrast=-1"},
      {N_("Pencil sketch"),
       "gaussian-blur sigma=0.8 sobel amount=3 brightness-contrast contrast=-1"},
      {N_("Painted"), "surface-blur sigma-space=6 sigma-color=0.25 "
                      "surface-blur sigma-space=6 sigma-color=0.15 "
                      "unsharp-mask sigma=2 amount=0.8"},
      {N_("Portrait"), "smooth-skin "
                       "unsharp-mask sigma=1.2 amount=0.7 threshold=0.01 apply=lightness "
                       "lut file=warm-film opacity=0.8"},
      {N_("Sharpen lightness"), "unsharp-mask sigma=0.8 amount=0.9 apply=lightness"},
      {N_("High ISO"),
       "denoise chroma=1.5 opacity=0.9 deconvolve sigma=0.7 iterations=8 threshold=0.02"},
      {N_("Capture sharpening"), "deconvolve sigma=0.7"},
      {N_("Clarity"), "local-contrast amount=0.6 shadows=0.3 highlights=-0.3"},
      {N_("Warm film"), "adjust exposure=0.1 lut file=warm-film"},
      {N_("Darker sky"), "gradient start-y=0.1 end-y=0.6 as=Top "
                         "range low=0.55 softness=0.35 mask=Top as=Sky "
                         "adjust exposure=-0.7 vibrance=0.2 mask=Sky"},
      {N_("Tilt-shift"), "gradient shape=mirrored start-y=0.55 end-y=0.95 core=0.15 as=Band "
                         "lens-blur radius=24 guide=Band focus=1 focus-range=0.02 "
                         "curves rgb=\"0 0; 0.25 0.21; 0.75 0.8; 1 1\" adjust vibrance=0.5"},
      {N_("Black and white, red filter"),
       "color-mixer monochrome=yes red-lightness=0.4 orange-lightness=0.25 "
       "yellow-lightness=0.1 green-lightness=-0.3 aqua-lightness=-0.7 blue-lightness=-0.9 "
       "purple-lightness=-0.4 magenta-lightness=0.2 "
       "curves rgb=\"0 0; 0.25 0.22; 0.75 0.79; 1 1\""},
      {N_("Grainy film"), "lut file=warm-film vignette amount=-0.5 grain amount=0.35"},
      {N_("Cut out"), "select-object output=transparent"},
      {N_("Hazy landscape"),
       "dehaze amount=0.65 local-contrast amount=0.35 "
       "gradient start-y=0.05 end-y=0.55 as=Top range low=0.6 softness=0.35 mask=Top as=Sky "
       "adjust exposure=-0.1 gamma=0.7 saturation=0.85 mask=Sky adjust temperature=0.08 "
       "saturation=0.92 "
       "curves rgb=\"0 0; 0.3 0.32; 0.7 0.75; 1 1\" vignette amount=-0.3"},
      {NULL, NULL},
  };
  return presets;
}
