// The whole C++ interface, apart from <haardetect/opencv.hpp>.
#pragma once

#ifdef __cpp_structured_bindings  // C++17, also where `__cplusplus` understates it, as with MSVC.
#include <haardetect/cascade.hpp>
#include <haardetect/detector.hpp>
#include <haardetect/error.hpp>
#include <haardetect/image.hpp>
#include <haardetect/search.hpp>
#include <haardetect/tracker.hpp>
#else
#error \
    "<haardetect/haardetect.hpp> needs C++17. Older C++ can use <haardetect/opencv.hpp> or the C interface."
#endif
