#include "preflight.c"
