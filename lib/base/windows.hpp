#pragma once

// On Windows, this gives <windows.h> without its macros `min` and `max`. Elsewhere it gives nothing.

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#endif
