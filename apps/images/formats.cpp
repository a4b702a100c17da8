#include "apps/images/formats.hpp"

#include <glib.h>

#include <algorithm>
#include <array>
#include <memory>

#include "apps/common/text.hpp"

namespace haar::apps {
namespace {

// libvips' other loaders (PDF, SVG, ImageMagick and more) never see a file.
constexpr auto kFormats = std::to_array<FormatFacts>({
    {ImageFormat::jpeg, "JPEG", R"(\xFF\xD8)", ".jpg .jpeg .jpe .jfif ", "jpegload_source"},
    {ImageFormat::png, "PNG", R"(\x89PNG)", ".png ", "pngload_source"},
    {ImageFormat::webp, "WebP", "RIFF....WEBP", ".webp ", "webpload_source"},
    {ImageFormat::gif, "GIF", "GIF8[79]a", ".gif ", "gifload_source"},
    {ImageFormat::tiff, "TIFF", R"(II[*+]\0|MM\0[*+])", ".tif .tiff ", "tiffload_source"},
    {ImageFormat::heif, "HEIC or AVIF", "....ftyp(he[iv][cxms]|m[is]f1|avi[fs])", ".heic .heif .hif .avif ",
     "heifload_source", "heif"},
    {ImageFormat::bmp, "BMP", R"(BM.{12}[\x0C-\x7C]\0\0\0)", ".bmp .dib ", nullptr},
    {ImageFormat::pnm, "PNM", R"(P[1-6Ff]((\s|#[^\n]*\n)+\d+){2}[\s#])", ".pnm .pbm .pgm .ppm .pfm ",
     "ppmload_source", nullptr, false},
    {ImageFormat::jpeg_2000, "JPEG 2000", R"(\0\0\0\x0CjP  |\xFF\x4F\xFF\x51)",
     ".jp2 .j2k .j2c .jpc .jpf .jpx ", "jp2kload_source", nullptr, false},
    {ImageFormat::jpeg_xl, "JPEG XL", R"(\0\0\0\x0CJXL |\xFF\x0A)", ".jxl ", "jxlload_source", "jxl", false},
});

struct UnreadFormat {
  std::string_view name;
  const char* signature;
  std::string_view extensions;
};

constexpr std::string_view kRawExtensions =
    ".3fr .arw .cr2 .cr3 .crw .dcr .dng .erf .fff .iiq .kdc .mef .mos .mrw .nef .nrw .orf .pef .raf "
    ".rw2 "
    ".rwl .sr2 .srf .srw .x3f ";

// These are known so that a folder's photos are never passed over in silence.
constexpr auto kUnreadFormats = std::to_array<UnreadFormat>({
    {kCameraRaw,
     R"(II\*\0....CR\x02|....ftypcrx |II....HEAPCCDR|FUJIFILMCCD|IIR[OS]\x08|MMOR\0|IIU\0|FOVb|\0MRM)",
     kRawExtensions},
    {"Photoshop", R"(8BPS\0)", ".psd .psb "},
    {"GIMP", "gimp xcf ", ".xcf "},
    {"OpenEXR", R"(v/1\x01)", ".exr "},
    {"Radiance HDR", R"(#\?(RADIANCE|RGBE))", ""},
    {"JPEG XR", R"(II\xBC\x01)", ".jxr .wdp "},
    {"DICOM", ".{128}DICM", ".dcm "},
    {"FITS", "SIMPLE  =", ".fits "},
    {"PAM", R"(P7\n(#[^\n]*\n)*WIDTH )", ""},
    {"QOI", R"(qoif\0)", ".qoi "},
    {"Sun raster", R"(\x59\xA6\x6A\x95)", ""},
    {"SGI", R"(\x01\xDA[\0\x01][\x01\x02]\0)", ""},
    {"PCX", nullptr, ".pcx "},
    {"Targa", nullptr, ".tga "},
});

constexpr std::string_view kVideoExtensions =
    ".mp4 .m4v .mov .mkv .webm .avi .mpg .mpeg .ts .mts .wmv .flv .ogv .3gp ";

bool has_extension(const std::string& path, std::string_view extensions) {
  // macOS keeps the attributes of a.jpg in ._a.jpg.
  if (std::filesystem::path(path).filename().string().starts_with("._")) return false;
  const std::string extension = extension_of(path);
  return !extension.empty() && extensions.contains(extension + ' ');
}

bool begins_with(const std::string& bytes, const char* signature) {
  if (!signature) return false;
  constexpr auto kFlags = static_cast<GRegexCompileFlags>(G_REGEX_RAW | G_REGEX_DOTALL | G_REGEX_ANCHORED);
  const std::unique_ptr<GRegex, decltype(&g_regex_unref)> pattern(g_regex_new(signature, kFlags, {}, nullptr),
                                                                  g_regex_unref);
  return g_regex_match_full(pattern.get(), bytes.data(), std::ssize(bytes), 0, {}, nullptr, nullptr) != 0;
}

// A stranger's upload named a.jpg must not reach a loader that the user never asked for.
void check_unhardened(const FormatFacts& format, const std::string& path) {
  if (g_getenv("VIPS_BLOCK_UNTRUSTED")) {
    throw Failure("VIPS_BLOCK_UNTRUSTED forbids reading {} files; unset it if you trust this one",
                  format.name);
  }
  if (has_extension(path, format.extensions)) return;
  throw Failure(
      "{} is read only from a file that is named so, as its decoder is not hardened; if you trust "
      "this one, give it a name that ends in {}",
      format.name, format.extensions.substr(0, format.extensions.find(' ')));
}

}  // namespace

const FormatFacts& identify(const std::string& start, const std::string& path) {
  if (start.empty()) throw NotAnImage("the file is empty");
  const auto matches = [&](const auto& format) { return begins_with(start, format.signature); };
  const auto* format = std::ranges::find_if(kFormats, matches);
  // Most RAW files are TIFF files too.
  if (format == kFormats.end() || format->id == ImageFormat::tiff) {
    for (const UnreadFormat& unread : kUnreadFormats) {
      if (matches(unread) || has_extension(path, unread.extensions)) refuse_format(unread.name);
    }
  }
  if (format == kFormats.end()) {
    if (has_extension(path, kVideoExtensions)) throw NotAnImage("this is a video; open it with haarcam");
    throw NotAnImage("not a JPEG, PNG, WebP, TIFF, GIF, HEIC, AVIF, BMP, PNM, JPEG 2000 or JPEG XL image");
  }
  if (!format->hardened) check_unhardened(*format, path);
  return *format;
}

void refuse_format(std::string_view name) {
  throw Failure("{} files are not read; export this one as JPEG, PNG or TIFF", name);
}

bool named_like_image(const std::string& path) {
  const auto names_it = [&](const auto& format) { return has_extension(path, format.extensions); };
  return std::ranges::any_of(kFormats, names_it) || std::ranges::any_of(kUnreadFormats, names_it);
}

}  // namespace haar::apps
