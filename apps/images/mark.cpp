#include "apps/images/mark.hpp"

#include <glib.h>
#include <zlib.h>

#include <format>
#include <memory>

#include "apps/common/console.hpp"
#include "apps/images/png.hpp"

namespace haar::apps {
namespace {

constexpr std::string_view kPacketStart =
    R"(<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">)"
    R"(<rdf:Description rdf:about="" xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmp:CreatorTool="haardetect" )"
    R"(xmlns:haardetect="urn:haardetect:1" )";
constexpr std::string_view kBeforeSource = R"(haardetect:Source=")";
constexpr std::string_view kBeforeChecksum = R"(" haardetect:Checksum=")";
constexpr std::string_view kNoChecksum = "00000000";
constexpr std::string_view kPacketEnd = R"("/></rdf:RDF></x:xmpmeta>)";

struct Mark {
  std::string_view source;
  std::size_t checksum_at;
};

std::optional<Mark> find_mark(std::string_view file) {
  // JPEG and PNG files have it near the start, which spares reading all of a user's photos.
  constexpr std::size_t kStart = 4096;
  if (file.starts_with("\xFF\xD8") || file.starts_with(kPngSignature)) file = file.substr(0, kStart);
  const std::size_t start = file.find(kBeforeSource);
  const std::size_t end = file.find(kBeforeChecksum, start);
  if (end == std::string_view::npos) return std::nullopt;
  return Mark{file.substr(0, end).substr(start + kBeforeSource.size()), end + kBeforeChecksum.size()};
}

// It leaves out itself, the end of the packet, and the next bytes, where a PNG file has the packet's CRC.
std::string checksum_of(std::string_view file, const Mark& mark) {
  const std::size_t rest = mark.checksum_at + kNoChecksum.size() + kPacketEnd.size() + kPngCrcBytes;
  uLong crc = 0;
  for (const std::string_view part :
       {file.substr(0, mark.checksum_at), file.substr(std::min(rest, file.size()))}) {
    crc = crc32_z(crc, reinterpret_cast<const Bytef*>(part.data()), part.size());
  }
  return std::format("{:08x}", crc);
}

}  // namespace

std::string unsealed_mark(std::string_view source) {
  return std::format("{}{}{}{}{}{}", kPacketStart, kBeforeSource, source, kBeforeChecksum, kNoChecksum,
                     kPacketEnd);
}

std::string sealed(std::string file) {
  const std::optional<Mark> mark = find_mark(file);
  if (!mark) throw Failure("this libvips does not save XMP in that format");
  file.replace(mark->checksum_at, kNoChecksum.size(), checksum_of(file, *mark));
  if (file.starts_with(kPngSignature)) renew_png_crc(file, mark->checksum_at);
  return file;
}

std::optional<std::string> source_of(const std::filesystem::path& path) {
  // Opening a named pipe would wait for its writer.
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return std::nullopt;
  const std::unique_ptr<GMappedFile, decltype(&g_mapped_file_unref)> mapped(
      g_mapped_file_new(path.c_str(), FALSE, nullptr), g_mapped_file_unref);
  if (!mapped) return std::nullopt;
  const std::string_view file(g_mapped_file_get_contents(mapped.get()),
                              g_mapped_file_get_length(mapped.get()));
  const std::optional<Mark> mark = find_mark(file);
  if (!mark || !file.substr(mark->checksum_at).starts_with(checksum_of(file, *mark))) return std::nullopt;
  return std::string(mark->source);
}

}  // namespace haar::apps
