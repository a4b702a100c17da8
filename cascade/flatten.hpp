#pragma once

#include <memory>

#include "cascade/draft.hpp"
#include "cascade/tables.hpp"

namespace haar::model {

// Checks a draft and lays it out as tables, which the pointer keeps alive. Throws LoadError.
[[nodiscard]] std::shared_ptr<const Tables> flatten(const Draft& draft);

}  // namespace haar::model
