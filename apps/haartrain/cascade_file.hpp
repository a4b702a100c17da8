#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "apps/haartrain/command.hpp"

namespace haar::apps {

/// The output. No run, finished or not, loses the stages that an earlier one left there.
class CascadeFile {
 public:
  /// Throws now what writing would throw after the first stage.
  explicit CascadeFile(const TrainCommand& command);

  /// The cascade to go on from, or an empty string.
  [[nodiscard]] const std::string& start() const { return start_; }
  void write(std::string_view xml);

 private:
  std::filesystem::path path_;
  /// Where the result of an earlier run goes before it is replaced, if it has to.
  std::optional<std::filesystem::path> previous_;
  /// With opencv_traincascade's flags, a rerun may ask for fewer stages. This file then keeps them all.
  std::optional<std::filesystem::path> all_stages_;
  int most_stages_ = 0;
  std::string start_;
};

}  // namespace haar::apps
