#include "cascade/builtin.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>
#include <vector>

namespace haar::model {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::ranges::iota(row, 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t best =
          std::min({row[i] + 1, row[i - 1] + 1, diagonal + (letter == to[i - 1] ? 0 : 1)});
      diagonal = std::exchange(row[i], best);
    }
  }
  return row.back();
}

}  // namespace

const Tables* find_builtin(std::string_view name) {
  const std::span<const Builtin> all = builtins();
  const auto found = std::ranges::find(all, name, &Builtin::name);
  return found == all.end() ? nullptr : &found->tables;
}

std::string_view nearest_builtin_name(std::string_view name, std::string_view favourite) {
  // People often give the stock file's name.
  constexpr std::string_view kFilePrefix = "haarcascade_";
  constexpr std::string_view kFileSuffix = ".xml";
  constexpr std::size_t kLongestComparedName = 64;
  if (name.starts_with(kFilePrefix)) name.remove_prefix(kFilePrefix.size());
  if (name.ends_with(kFileSuffix)) name.remove_suffix(kFileSuffix.size());
  name = name.substr(0, kLongestComparedName);
  // A part of a name beats a near miss: "frontalface" does not mean "frontalcatface".
  const auto rank = [&](const Builtin& builtin) {
    const bool lacks_name = !builtin.name.contains(name);
    return std::tuple(lacks_name, lacks_name || builtin.name != favourite, edit_distance(name, builtin.name));
  };
  const Builtin& nearest = *std::ranges::min_element(builtins(), {}, rank);
  const auto [lacks_name, other_than_favourite, distance] = rank(nearest);
  return lacks_name && 2 * distance > name.size() ? "" : nearest.name;
}

}  // namespace haar::model
