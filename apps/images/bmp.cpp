#include "apps/images/bmp.hpp"

#include <algorithm>
#include <cstdlib>

#include "apps/common/console.hpp"

#define STBI_ONLY_BMP
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STB_IMAGE_IMPLEMENTATION
#include <stb_image.h>

namespace haar::apps {
namespace {

// Feeds stb_image, which takes missing bytes for zeros, and notices when it asks past the end.
struct Reader {
  std::string_view rest;
  bool cut_short = false;

  static int read(void* self, char* bytes, int count) {
    Reader& reader = *static_cast<Reader*>(self);
    reader.cut_short |= reader.rest.empty();
    const auto copied = static_cast<int>(reader.rest.copy(bytes, count));
    skip(self, copied);
    return copied;
  }
  static void skip(void* self, int count) {
    std::string_view& rest = static_cast<Reader*>(self)->rest;
    rest.remove_prefix(std::min<std::size_t>(count, rest.size()));
  }
  static int at_end(void* self) { return static_cast<int>(static_cast<Reader*>(self)->rest.empty()); }
};

constexpr stbi_io_callbacks kCallbacks = {Reader::read, Reader::skip, Reader::at_end};

}  // namespace

Size bmp_size(std::string_view file) {
  Reader reader = {file};
  Size size;
  if (stbi_info_from_callbacks(&kCallbacks, &reader, &size.width, &size.height, nullptr) == 0) {
    throw Failure("its header is damaged, or it is compressed");
  }
  size.height = std::abs(size.height);  // Negative when the top row comes first.
  return size;
}

Photo decode_bmp(std::string_view file) {
  // A pixel takes at least a bit. Without this, a tiny file could cost gigabytes before it is refused.
  const Size size = bmp_size(file);
  if (std::int64_t{size.width} * size.height / 8 > std::ssize(file)) throw Failure("it is cut short");

  Reader reader = {file};
  Picture picture = {.channels = Channels::rgb};
  picture.data = stbi_load_from_callbacks(&kCallbacks, &reader, &picture.width, &picture.height, nullptr, 3);
  const std::shared_ptr<void> memory(picture.data, stbi_image_free);
  if (reader.cut_short) throw Failure("it is cut short");
  if (!memory) throw Failure("{}", stbi_failure_reason());
  return {picture, memory};
}

}  // namespace haar::apps
