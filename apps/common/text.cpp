#include "apps/common/text.hpp"

#include <glib.h>

#include <format>
#include <memory>

namespace haar::apps {
namespace {

enum class Controls : bool { keep, escape };

std::string escaped(std::string_view bytes, Controls controls) {
  std::string text;
  while (!bytes.empty()) {
    const gunichar letter = g_utf8_get_char_validated(bytes.data(), static_cast<gssize>(bytes.size()));
    const bool plain =
        g_unichar_validate(letter) != 0 && (controls == Controls::keep || g_unichar_iscntrl(letter) == 0);
    const std::size_t length = plain ? g_unichar_to_utf8(letter, nullptr) : 1;
    if (plain) {
      text += bytes.substr(0, length);
    } else {
      text += letter == '\n' ? "\\n" : std::format("\\x{:02x}", static_cast<unsigned char>(bytes.front()));
    }
    bytes.remove_prefix(length);
  }
  return text;
}

}  // namespace

std::string as_utf8(std::string_view bytes) { return escaped(bytes, Controls::keep); }

std::string as_bytes(std::string text) {
  for (std::size_t at = text.find("\\x"); at != std::string::npos && at + 4 <= text.size();
       at = text.find("\\x", at + 1)) {
    const int high = g_ascii_xdigit_value(text[at + 2]);
    const int low = g_ascii_xdigit_value(text[at + 3]);
    if (high >= 8 && low >= 0) text.replace(at, 4, 1, static_cast<char>(16 * high + low));
  }
  return text;
}

std::string one_line(std::string_view bytes) { return escaped(bytes, Controls::escape); }

std::string csv_path(std::string_view path) {
  // "./" disarms a formula and still names the same file. A lone "-" is standard input.
  std::string field = path != "-" && path.find_first_of("=+-@ \t\r\n") == 0 ? "./" : "";
  for (const char letter : as_utf8(path)) field.append(letter == '"' ? 2 : 1, letter);
  return field.find_first_of("\",;\t\r\n") == std::string::npos ? field : '"' + field + '"';
}

std::string digest_of(std::string_view bytes) {
  const std::unique_ptr<char, decltype(&g_free)> digits(
      g_compute_checksum_for_data(G_CHECKSUM_SHA256, reinterpret_cast<const guchar*>(bytes.data()),
                                  bytes.size()),
      g_free);
  return digits.get();
}

std::string extension_of(const std::filesystem::path& path) {
  std::string extension = path.extension();
  for (char& letter : extension) letter = g_ascii_tolower(letter);
  return extension;
}

}  // namespace haar::apps
