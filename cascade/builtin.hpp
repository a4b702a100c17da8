#pragma once

#include <span>
#include <string_view>

#include "cascade/tables.hpp"

namespace haar::model {

struct Builtin {
  std::string_view name;
  Tables tables;
};

// The stock cascades, sorted by name. `embed_cascades` writes the definition at build time.
[[nodiscard]] std::span<const Builtin> builtins();

// Null when no built-in cascade has that name.
[[nodiscard]] const Tables* find_builtin(std::string_view name);

// A built-in name that contains `name`, `favourite` first, or else the one that the fewest edits reach.
// Empty when none is near.
[[nodiscard]] std::string_view nearest_builtin_name(std::string_view name, std::string_view favourite);

}  // namespace haar::model
