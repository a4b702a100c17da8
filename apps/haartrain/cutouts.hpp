#pragma once

#include <optional>
#include <random>
#include <span>
#include <string>

#include "apps/labels/entry.hpp"

namespace haar::apps {

/// An object on a transparent ground. In a photo, anything may show through there, so the colour under the
/// transparency must not be learnt.
class Cutout {
 public:
  /// Nothing for an image without transparency. The file must be known to open.
  static std::optional<Cutout> read(const std::string& path);

  /// A crop of the object on a piece of one of the `grounds`, which are in colour.
  [[nodiscard]] Entry pasted_on(std::span<const Photo> grounds, std::mt19937_64& random) const;

 private:
  std::string path_;
  Photo colours_;
  Photo opacity_;
};

}  // namespace haar::apps
