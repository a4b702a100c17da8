#pragma once

#include <string>
#include <string_view>

namespace haar::apps {

/// A file or a pipe, of which no more is read than is asked for. Errors are `Failure`s that name the cause.
class FileBytes {
 public:
  /// "-" is standard input.
  explicit FileBytes(const std::string& path);
  ~FileBytes();
  FileBytes(const FileBytes&) = delete;
  FileBytes& operator=(const FileBytes&) = delete;

  /// The first `count` bytes, or all if there are fewer.
  [[nodiscard]] std::string start(std::size_t count);
  /// Valid as long as this is.
  [[nodiscard]] std::string_view all();

 private:
  void read_up_to(std::size_t count);

  int descriptor_;
  bool has_ended_ = false;
  std::string bytes_;
  std::string_view mapped_;
};

}  // namespace haar::apps
