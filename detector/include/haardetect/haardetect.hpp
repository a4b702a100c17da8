// The whole C++ interface, apart from <haardetect/opencv.hpp>.
#pragma once

#include <haardetect/cascade.hpp>
#include <haardetect/detector.hpp>
#include <haardetect/error.hpp>
#include <haardetect/geometry.hpp>
#include <haardetect/image.hpp>
#include <haardetect/search.hpp>
#include <haardetect/tracker.hpp>
