#pragma once

enum { LOW, HIGH, SOFTNESS, COLORS, TOLERANCE };
