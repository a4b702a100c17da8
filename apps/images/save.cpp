#include "apps/images/save.hpp"

#include <vips/vips8>

#include "apps/common/console.hpp"
#include "apps/common/text.hpp"
#include "apps/common/whole_file.hpp"
#include "apps/images/libvips.hpp"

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

void save(const Photo& photo, const std::filesystem::path& path) {
  void* bytes = nullptr;
  std::size_t length = 0;
  try {
    with_libvips([&] { image_of(photo).write_to_buffer(saver_for(path), &bytes, &length); });
  } catch (const Failure& failure) {
    throw WriteFailure(path, failure.what());
  }
  const std::unique_ptr<void, decltype(&g_free)> owner(bytes, g_free);
  write_whole_file(path, {static_cast<const char*>(bytes), length});
}

}  // namespace haar::apps
