#pragma once

enum { GUIDE, RADIUS, GROW, FEATHER };
