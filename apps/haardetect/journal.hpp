#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace haar::apps {

/// A file of ours that only grows, a line at a time. A kill can cut a line short, and harms no other line.
class Journal {
 public:
  /// Makes the file, with `title` as its first line, unless there is one. Throws if that has another title.
  Journal(std::filesystem::path path, std::string_view title);

  /// Those after the title.
  [[nodiscard]] std::vector<std::string> read_lines() const;
  /// Any number of threads and programs may call it.
  void append(std::string_view line) const;

 private:
  std::filesystem::path path_;
};

}  // namespace haar::apps
