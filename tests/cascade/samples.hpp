// One small cascade in both XML formats, and ways to alter its text.
#pragma once

#include <zlib.h>

#include <stdexcept>
#include <string>
#include <string_view>

#include "tests/support/files.hpp"

namespace haar::test {

[[nodiscard]] inline std::string new_format() { return read_file(data_file("two_stages.xml")); }
[[nodiscard]] inline std::string old_format() { return read_file(data_file("two_stages_old.xml")); }

// Replaces every occurrence, of which there must be one at least.
[[nodiscard]] inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  std::size_t at = text.find(from);
  if (at == std::string::npos) throw std::logic_error("the sample has no " + std::string(from));
  for (; at != std::string::npos; at = text.find(from, at + to.size())) text.replace(at, from.size(), to);
  return text;
}

[[nodiscard]] inline std::string repeated(std::string_view text, std::size_t times) {
  std::string result;
  result.reserve(text.size() * times);
  while (times-- > 0) result += text;
  return result;
}

[[nodiscard]] inline std::string gzipped(std::string_view text, int times = 1) {
  const TemporaryFolder folder;
  const std::filesystem::path path = folder.path() / "packed.gz";
  gzFile file = gzopen(path.c_str(), "wb1");
  while (times-- > 0) gzwrite(file, text.data(), text.size());
  gzclose(file);
  return read_file(path);
}

}  // namespace haar::test
