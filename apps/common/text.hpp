// Text for output. File names are any bytes, which these make safe to print.
#pragma once

#include <filesystem>
#include <ranges>
#include <string>
#include <string_view>

namespace haar::apps {

/// Valid UTF-8: each byte that is not becomes \xHH.
std::string as_utf8(std::string_view bytes);

/// Turns each \xHH that `as_utf8` may have written into its byte again.
std::string as_bytes(std::string text);

/// Like `as_utf8`, and without control characters: a line feed becomes \n, and the others \xHH.
std::string one_line(std::string_view bytes);

/// A field that a spreadsheet reads as this path, and not as a formula.
std::string csv_path(std::string_view path);

/// The texts one after another, with `separator` between them.
std::string joined(const std::ranges::range auto& texts, std::string_view separator) {
  return texts | std::views::join_with(separator) | std::ranges::to<std::string>();
}

/// The SHA-256 digest, in hexadecimal.
std::string digest_of(std::string_view bytes);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

}  // namespace haar::apps
