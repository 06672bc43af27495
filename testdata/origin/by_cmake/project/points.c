#include "width.h"

int points(void) { return WIDTH * SCALE; }
