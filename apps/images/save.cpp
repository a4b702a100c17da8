#include "apps/images/save.hpp"

#include <utility>

#include "apps/common/console.hpp"
#include "apps/common/text.hpp"
#include "apps/common/whole_file.hpp"
#include "apps/images/codecs.hpp"
#include "apps/images/mark.hpp"
#include "apps/images/png.hpp"

namespace haar::apps {
namespace {

// libvips' name for the format, with its options; null if we do not write it.
const char* saver_for(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".jpg" || extension == ".jpeg") return ".jpg[Q=92]";
  if (extension == ".png") return ".png[compression=3]";
  if (extension == ".webp") return ".webp[Q=90]";
  if (extension == ".tif" || extension == ".tiff") return ".tif[compression=deflate]";
  return nullptr;
}

}  // namespace

bool can_save_as(const std::filesystem::path& path) { return saver_for(path) != nullptr; }

bool is_our_picture(const std::filesystem::path& path) { return can_save_as(path) && source_of(path); }

std::string encode(const Photo& photo, const std::filesystem::path& path, std::string_view source) {
  const std::string mark = unsealed_mark(source);
  const bool is_png = extension_of(path) == ".png";
  try {
    std::string file = codecs().encode(photo, saver_for(path), is_png ? "" : mark);
    if (is_png) add_png_xmp(file, mark);
    return sealed(std::move(file));
  } catch (const Failure& failure) {
    throw WriteFailure(path, failure.what());
  }
}

void check_picture_replaceable(const std::filesystem::path& path, bool force) {
  check_replaceable(path, force,
                    [](const std::filesystem::path& file) { return source_of(file).has_value(); });
}

void save(const Photo& photo, const std::filesystem::path& path, bool force, std::string_view source) {
  check_picture_replaceable(path, force);
  write_whole_file(path, encode(photo, path, source));
}

}  // namespace haar::apps
