// This header stays valid C++11, for <haardetect/opencv.hpp>.
#pragma once

#include <haardetect/export.h>

#include <stdexcept>

namespace haar {

/// The base of every error that the library throws, apart from `std::bad_alloc`.
class HAARDETECT_EXPORT Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A cascade that cannot be found, read or used.
class HAARDETECT_EXPORT CascadeError : public Error {
 public:
  using Error::Error;
};

/// An image, option or setting that is invalid or past a limit.
class HAARDETECT_EXPORT ArgumentError : public Error {
 public:
  using Error::Error;
};

/// A GPU that is missing, out of memory or failing.
class HAARDETECT_EXPORT DeviceError : public Error {
 public:
  using Error::Error;
};

}  // namespace haar
