#pragma once

enum { SHAPE, START_X, START_Y, END_X, END_Y, ASPECT, CORE };
