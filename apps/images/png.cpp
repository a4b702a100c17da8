#include "apps/images/png.hpp"

#include <glib.h>
#include <zlib.h>

#include <cstdint>
#include <cstring>
#include <vector>

namespace haar::apps {
namespace {

constexpr std::size_t kLengthBytes = 4;
constexpr std::size_t kTypeBytes = 4;

// A chunk is the big-endian length of its data, its type, the data, and a CRC of the type and the data.
struct Chunk {
  std::size_t start;
  std::size_t end;
  std::string_view type;
};

std::string big_endian(std::uint32_t number) {
  const std::uint32_t stored = GUINT32_TO_BE(number);
  return {reinterpret_cast<const char*>(&stored), sizeof stored};
}

// Up to the first that is not complete.
std::vector<Chunk> chunks_of(std::string_view file) {
  std::vector<Chunk> chunks;
  for (std::size_t start = kPngSignature.size(); start + kLengthBytes <= file.size();) {
    std::uint32_t length = 0;
    std::memcpy(&length, &file[start], kLengthBytes);
    const std::size_t end = start + kLengthBytes + kTypeBytes + GUINT32_FROM_BE(length) + kPngCrcBytes;
    if (end > file.size()) break;
    chunks.push_back({start, end, file.substr(start + kLengthBytes, kTypeBytes)});
    start = end;
  }
  return chunks;
}

}  // namespace

std::optional<std::string> with_exif_before_pixels(std::string_view file) {
  std::optional<std::size_t> pixels;
  for (const Chunk& chunk : chunks_of(file)) {
    if (chunk.type == "IDAT" && !pixels) pixels = chunk.start;
    if (chunk.type != "eXIf") continue;
    if (!pixels) break;
    return std::string(file).insert(*pixels, file, chunk.start, chunk.end - chunk.start);
  }
  return std::nullopt;
}

void add_png_xmp(std::string& file, std::string_view packet) {
  // The five zeros end the keyword, and say that there is no compression, language or translation.
  const std::string data = "XML:com.adobe.xmp" + std::string(5, '\0') + std::string(packet);
  const std::size_t start = chunks_of(file).front().end;
  file.insert(start, big_endian(data.size()) + "iTXt" + data + big_endian(0));
  renew_png_crc(file, start);
}

void renew_png_crc(std::string& file, std::size_t offset) {
  for (const Chunk& chunk : chunks_of(file)) {
    if (offset < chunk.start || offset >= chunk.end) continue;
    const std::size_t first = chunk.start + kLengthBytes;
    const std::size_t crc_at = chunk.end - kPngCrcBytes;
    const std::uint32_t crc = crc32_z(0, reinterpret_cast<const Bytef*>(&file[first]), crc_at - first);
    file.replace(crc_at, kPngCrcBytes, big_endian(crc));
  }
}

}  // namespace haar::apps
