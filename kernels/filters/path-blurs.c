#include "kernels/filters/path-blurs.h"

#include "kernels/api/params.h"

static const ClfxParam motion_params[] = {
    [LENGTH] = {.name = "length",
                .type = CLFX_PARAM_NUMBER,
                .initial = "20",
                .label = N_("_Length"),
                .help = N_("How long a streak each point leaves, in pixels"),
                .max = 2000,
                .slider_max = 300,
                .digits = 1,
                .in_pixels = TRUE,
                .main = TRUE,
                .gesture = CLFX_GESTURE_LENGTH},
    [DIRECTION] = {.name = "angle",
                   .type = CLFX_PARAM_ANGLE,
                   .initial = "0",
                   .label = N_("_Direction"),
                   .help = N_("The direction of the streaks, in degrees anticlockwise; 0 is level"),
                   .min = -360,
                   .max = 360,
                   .slider_min = -180,
                   .slider_max = 180,
                   .digits = 1,
                   .main = TRUE,
                   .gesture = CLFX_GESTURE_DIRECTION},
    [MOTION_EDGE] = CLFX_EDGE_PARAM(clfx_edge_choices),
    [MOTION_LIGHT] = CLFX_LIGHT_PARAM("linear"),
};

static const ClfxParam spin_params[] = {
    [SPAN] = {.name = "angle",
              .type = CLFX_PARAM_NUMBER,
              .initial = "10",
              .label = N_("_Angle"),
              .help = N_("How far the picture turns, in degrees"),
              .max = 360,
              .slider_max = 90,
              .digits = 1,
              .main = TRUE},
    [CENTER_X] = CLFX_CENTER_X_PARAM,
    [CENTER_Y] = CLFX_CENTER_Y_PARAM,
    [EDGE] = CLFX_EDGE_PARAM(clfx_edge_choices),
    [LIGHT] = CLFX_LIGHT_PARAM("linear"),
};

static const ClfxParam zoom_params[] = {
    [SPAN] = {.name = "amount",
              .type = CLFX_PARAM_NUMBER,
              .initial = "0.2",
              .label = N_("_Amount"),
              .help = N_("How far the lens zooms in; 0.7 doubles the size of things"),
              .max = 3,
              .slider_max = 1,
              .digits = 3,
              .main = TRUE},
    [CENTER_X] = CLFX_CENTER_X_PARAM,
    [CENTER_Y] = CLFX_CENTER_Y_PARAM,
    [EDGE] = CLFX_EDGE_PARAM(clfx_edge_choices),
    [LIGHT] = CLFX_LIGHT_PARAM("linear"),
};

const ClfxFilter clfx_motion_blur = {
    .name = "motion-blur",
    .label = N_("_Motion Blur"),
    .blurb = N_("Streak the picture in one direction, as a moving camera does"),
    .help = N_("The mean of the bilinearly interpolated image along a straight line of that "
               "length, centred on the pixel. A neighbour counts by its alpha, and alpha is "
               "blurred too."),
    .group = CLFX_GROUP_BLUR,
    .synonyms = "mblur motion linear-blur directional-blur streak pan",
    CLFX_FILTER_PARAMS(motion_params),
};

const ClfxFilter clfx_spin_blur = {
    .name = "spin-blur",
    .label = N_("S_pin Blur"),
    .blurb = N_("Streak the picture round a point, like a turning wheel"),
    .help = N_("The mean of the bilinearly interpolated image along the arc round the centre that "
               "runs half the angle to each side of the pixel. A neighbour counts by its alpha, "
               "and alpha is blurred too."),
    .group = CLFX_GROUP_BLUR,
    .sees_frame = TRUE,
    .synonyms = "spin radial-blur circular-blur rotational-blur",
    CLFX_FILTER_PARAMS(spin_params),
};

const ClfxFilter clfx_zoom_blur = {
    .name = "zoom-blur",
    .label = N_("_Zoom Blur"),
    .blurb = N_("Streak the picture outwards from a point, as zooming during the exposure does"),
    .help = N_("For a pixel p, the mean of the bilinearly interpolated image at centre + (p − "
               "centre) · exp(t), for t from −amount to 0. A neighbour counts by its alpha, and "
               "alpha is blurred too."),
    .group = CLFX_GROUP_BLUR,
    .sees_frame = TRUE,
    .synonyms = "zoom zoom-burst burst rays",
    CLFX_FILTER_PARAMS(zoom_params),
};
