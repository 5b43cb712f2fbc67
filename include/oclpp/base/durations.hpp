#pragma once

// libstdc++'s <chrono> brings in string streams, the calendar and more, which takes longer to compile than
// all of this library's headers. Its durations are in a file of their own.
#include <version>
#if defined(_GLIBCXX_RELEASE) && __has_include(<bits/chrono.h>)
#include <bits/chrono.h>
#else
#include <chrono>
#endif
