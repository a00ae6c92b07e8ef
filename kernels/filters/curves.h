#pragma once

enum { RGB, RED, GREEN, BLUE };
