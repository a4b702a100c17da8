#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace haar::apps {

/// What a word on the command line names.
struct Source {
  enum class Kind : std::uint8_t { file, sequence, pipe, camera, address };

  explicit Source(const std::string& word);

  [[nodiscard]] bool is_stored() const { return kind == Kind::file || kind == Kind::sequence; }

  Kind kind = Kind::file;
  std::string name;            ///< Safe to print: it holds no password.
  std::string url;             ///< For FFmpeg alone.
  std::filesystem::path path;  ///< Empty for an address.
};

/// The text with *** in place of the passwords and tokens of any address in it.
std::string without_secrets(const std::string& text);

}  // namespace haar::apps
