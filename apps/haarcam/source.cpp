#include "apps/haarcam/source.hpp"

#include <glib.h>

#include <memory>
#include <string_view>

#include "apps/haarcam/ffmpeg.hpp"

namespace haar::apps {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFileScheme = "file://";

bool is_number(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

// Stars out what follows the pattern's first group.
std::string starred(const std::string& text, const char* pattern) {
  const auto flags = static_cast<GRegexCompileFlags>(G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_DOTALL);
  const std::unique_ptr<GRegex, decltype(&g_regex_unref)> regex(g_regex_new(pattern, flags, {}, nullptr),
                                                                g_regex_unref);
  const std::unique_ptr<char, decltype(&g_free)> result(
      allocated(g_regex_replace(regex.get(), text.c_str(), -1, 0, "\\1***", {}, nullptr)), g_free);
  return result.get();
}

}  // namespace

std::string without_secrets(const std::string& text) {
  // People leave @ and / in a password unescaped, and mistype the scheme, so it runs to the last @.
  const std::string plain = starred(text, R"(((?:\w+:/+)?+[^:/\s]*:(?!//)).*(?=@))");
  return starred(plain, R"(((?:pas|pw|token|key|secret|auth|sig|credential)[\w-]*=)[^&]*)");
}

Source::Source(const std::string& word) : name(word), path(word) {
  if (word.starts_with(kFileScheme)) {
    path = word.substr(kFileScheme.size());
  } else if (word.contains("://")) {
    kind = Kind::address;
    name = without_secrets(word);
    url = word;
    path.clear();
    return;
  }
  if (word == "-") path = "/dev/stdin";
  if (is_number(word)) {
    name = "camera " + word;
    path = "/dev/video" + word;
  }
  // FFmpeg would take the start of a name like 12:30.mp4 for a protocol.
  url = "file:" + path.string();

  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (is_number(word) || (fs::is_character_file(status) && word != "-")) {
    kind = Kind::camera;
    url = path;
  } else if (fs::is_other(status)) {
    kind = Kind::pipe;
    if (path == "/dev/stdin") url = "pipe:0";
  } else if (!fs::exists(status)) {
    if (av_filename_number_test(path.c_str()) != 0) kind = Kind::sequence;
    name = without_secrets(word);
  }
}

}  // namespace haar::apps
