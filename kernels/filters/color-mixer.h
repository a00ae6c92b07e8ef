#pragma once

/* Each of the last three begins a run of eight bands. */
enum { MONOCHROME, HUES, SATURATIONS = HUES + 8, LIGHTNESSES = SATURATIONS + 8 };
