#include "cascade/load.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <cerrno>
#include <format>
#include <fstream>
#include <new>
#include <string>
#include <system_error>
#include <utility>

#include "cascade/error.hpp"
#include "cascade/flatten.hpp"
#include "cascade/xml.hpp"

namespace haar::model {
namespace {

using Chunk = std::array<char, 1UZ << 15>;

void append_within_limit(std::string& text, std::string_view more) {
  if (text.size() + more.size() > kMaxCascadeBytes) {
    throw LoadError(
        std::format("it holds over {} MiB, the limit for a cascade; check that it is the right file",
                    kMaxCascadeBytes >> 20));
  }
  text += more;
}

[[noreturn]] void throw_unreadable(int error) {
  throw LoadError(std::generic_category().message(error) + "; check the path");
}

std::string gunzip(std::string_view packed) {
  z_stream stream{};
  stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream.avail_in = static_cast<uInt>(packed.size());
  constexpr int kGzipHeader = 16;
  if (inflateInit2(&stream, MAX_WBITS + kGzipHeader) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> cleanup(&stream, inflateEnd);

  std::string text;
  Chunk chunk{};
  for (int status = Z_OK; status != Z_STREAM_END;) {
    stream.next_out = reinterpret_cast<Bytef*>(chunk.data());
    stream.avail_out = chunk.size();
    status = inflate(&stream, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status != Z_OK && status != Z_STREAM_END) {
      throw LoadError("its gzip data is cut short or damaged; download or copy it again");
    }
    append_within_limit(text, {chunk.data(), chunk.size() - stream.avail_out});
  }
  return text;
}

std::shared_ptr<const Tables> load(std::string bytes) {
  return flatten(parse_xml(plain_text(std::move(bytes))));
}

}  // namespace

std::string plain_text(std::string bytes) {
  return bytes.starts_with("\x1f\x8b") ? gunzip(bytes) : std::move(bytes);
}

std::string file_bytes(const std::filesystem::path& path) {
  // Some standard libraries would read a folder as an empty file.
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) throw_unreadable(EISDIR);
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  Chunk chunk{};
  while (file) {
    file.read(chunk.data(), chunk.size());
    append_within_limit(bytes, {chunk.data(), static_cast<std::size_t>(file.gcount())});
  }
  if (!file.eof()) throw_unreadable(errno);
  return bytes;
}

std::shared_ptr<const Tables> load_file(const std::filesystem::path& path) { return load(file_bytes(path)); }

std::shared_ptr<const Tables> load_bytes(std::string_view bytes) {
  std::string copy;
  append_within_limit(copy, bytes);
  return load(std::move(copy));
}

}  // namespace haar::model
