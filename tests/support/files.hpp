// Where tests find their input. Environment variables move each folder, for a run on another machine.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace haar::test {

// A file of tests/data, or of the folder HAARDETECT_TEST_DATA.
[[nodiscard]] std::filesystem::path data_file(std::string_view name);

// The XML file behind a built-in cascade's name, under the folder HAARDETECT_STOCK_CASCADES.
[[nodiscard]] std::filesystem::path stock_cascade_file(std::string_view name);

// The files, sorted, in the folders that an environment variable lists between colons. None if it is unset.
[[nodiscard]] std::vector<std::filesystem::path> extra_files(const char* variable);

[[nodiscard]] std::string read_file(const std::filesystem::path& path);

// A new, empty folder, removed with all that it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  // Returns the new file's path.
  [[nodiscard]] std::filesystem::path write(std::string_view name, std::string_view content) const;

 private:
  std::filesystem::path path_;
};

}  // namespace haar::test
