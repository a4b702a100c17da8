#pragma once

#include <stdexcept>

namespace haar::model {

// Why a cascade cannot be used. The caller adds which file it was.
class LoadError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace haar::model
