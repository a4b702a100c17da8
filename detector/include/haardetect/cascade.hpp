#pragma once

#include <haardetect/export.h>

#include <filesystem>
#include <haardetect/geometry.hpp>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace haar {

namespace model {
struct Tables;
}

inline constexpr std::string_view kDefaultCascade = "face";

/// A trained Haar or LBP cascade. It is immutable, and copies share it. Loading throws `CascadeError`.
class HAARDETECT_EXPORT Cascade {
 public:
  /// The built-in `kDefaultCascade`, which finds faces.
  Cascade();

  /// The built-in cascade of that name if there is one, or else the file at that path, which is UTF-8
  /// on Windows.
  [[nodiscard]] static Cascade load(std::string_view name_or_path);
  /// One of `builtin_names()`. Reads nothing from disk.
  [[nodiscard]] static Cascade builtin(std::string_view name);
  /// An XML file in either of OpenCV's formats, plain or gzipped.
  [[nodiscard]] static Cascade from_file(const std::filesystem::path& path);
  /// The content of such a file.
  [[nodiscard]] static Cascade from_memory(std::string_view bytes);

  [[nodiscard]] static std::vector<std::string> builtin_names();

  /// The size that it was trained at, and so the smallest object that it finds.
  [[nodiscard]] Size window() const;
  [[nodiscard]] int stage_count() const;
  /// Whether its features are local binary patterns, and not Haar features.
  [[nodiscard]] bool is_lbp() const;

 private:
  friend const model::Tables& tables_of(const Cascade& cascade) { return *cascade.tables_; }
  explicit Cascade(std::shared_ptr<const model::Tables> tables);

  std::shared_ptr<const model::Tables> tables_;
};

}  // namespace haar
