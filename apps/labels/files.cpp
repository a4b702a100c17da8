#include "apps/labels/files.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <utility>

#include "apps/common/console.hpp"
#include "apps/common/text.hpp"

namespace haar::apps {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMarkedBytes = 200;

// `above` holds the folders that led here, as a link may lead back to one.
void add_files(const fs::path& folder, std::vector<fs::path> above, std::vector<std::string>& files) {
  const fs::path real = fs::canonical(folder);
  if (std::ranges::count(above, real) > 0) return;
  above.push_back(real);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().filename().native().starts_with('.')) continue;
    if (std::error_code ignored; entry.is_directory(ignored)) {
      add_files(entry, above, files);
    } else {
      files.push_back(entry.path());
    }
  }
}

std::optional<std::string> first_that_exists(const fs::path& path, std::span<const fs::path> folders) {
  for (const fs::path& folder : folders) {
    if (std::error_code ignored; fs::exists(folder / path, ignored)) return folder / path;
  }
  return std::nullopt;
}

}  // namespace

std::string read_bytes(const std::string& path, std::size_t at_most) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  for (std::array<char, 16384> block; file && bytes.size() < at_most;) {
    bytes.append(block.data(), file.read(block.data(), block.size()).gcount());
  }
  if (!file && !file.eof()) throw Failure("{}: {}", path, system_cause());
  bytes.resize(std::min(bytes.size(), at_most));
  return bytes;
}

TextFile read_text(const std::string& path) { return {path, read_bytes(path)}; }

bool has_mark(const fs::path& path, std::string_view mark) {
  return read_bytes(path, kMarkedBytes).contains(mark);
}

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

fs::path full_path(const fs::path& path) {
  const fs::path full = (path.is_absolute() ? path : fs::current_path() / path).lexically_normal();
  return full.has_filename() ? full : full.parent_path();
}

std::vector<std::string> files_under(const fs::path& folder) try {
  std::vector<std::string> files;
  add_files(folder, {}, files);
  std::ranges::sort(files);
  return files;
} catch (const fs::filesystem_error& error) {
  throw Failure("{}: {}", error.path1().string(), error.code().message());
}

std::optional<fs::path> twin_of(const fs::path& path, std::initializer_list<std::string_view> names,
                                std::string_view twin) {
  fs::path below;
  for (fs::path above = full_path(path); above.has_relative_path(); above = above.parent_path()) {
    if (std::ranges::count(names, above.filename().native()) > 0) return above.parent_path() / twin / below;
    below = above.filename() / below;
  }
  return std::nullopt;
}

std::optional<std::string> locate(std::string written, std::span<const fs::path> folders) {
  // A backslash may be part of the name, or stand before a byte that is not UTF-8, or come from Windows.
  if (written.contains('\\')) {
    for (const std::string& name : {written, as_bytes(written)}) {
      if (auto found = first_that_exists(name, folders)) return found;
    }
  }
  std::ranges::replace(written, '\\', '/');
  std::optional<std::string> found = first_that_exists(written, folders);
  const bool is_from_elsewhere =
      written.starts_with('/') || written.starts_with("../") || written.find(":/") == 1;
  if (!is_from_elsewhere) return found;
  // The longest tail of the path that leads to something.
  for (std::size_t slash = written.find('/'); !found && slash < written.size() - 1;
       slash = written.find('/', slash + 1)) {
    found = first_that_exists(written.substr(slash + 1), folders);
  }
  return found;
}

void locate_image(Annotation& annotation, std::span<const fs::path> folders) {
  std::optional<std::string> path = locate(annotation.image, folders);
  if (!path || annotation.image.empty()) {
    throw Failure("{}: cannot find the image '{:.300}'{}", annotation.place, annotation.image,
                  as_utf8(annotation.image) == annotation.image ? "" : "; save the file as UTF-8");
  }
  annotation.image = *std::move(path);
}

}  // namespace haar::apps
