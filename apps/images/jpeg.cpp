#include "apps/images/jpeg.hpp"

#include <libexif/exif-data.h>

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <new>
#include <optional>
#include <span>
#include <vector>

// clang-format off: these need <cstdio> first, and the second needs the first.
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include "apps/images/formats.hpp"

namespace haar::apps {
namespace {

// Where the data ended while a scan needed more.
struct Gap {
  JDIMENSION rows_left;  // Of blocks, after the one in which it ended.
  bool only_refines;     // A progressive scan that adds a bit to what earlier ones gave.
};

// EXIF's orientations from 5 on swap the rows and the columns.
Size upright_size(JDIMENSION width, JDIMENSION height, int orientation) {
  const Size stored = {static_cast<int>(width), static_cast<int>(height)};
  return orientation < 5 ? stored : Size{stored.height, stored.width};
}

// Puts stored rows, from the row `top` on, where they belong in the upright picture.
template <int ChannelCount>
void place_rows(std::span<const JSAMPROW> rows, int top, int orientation, const Picture& upright) {
  const bool swaps = orientation >= 5;
  const bool reverses_x = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool reverses_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  const int width = swaps ? upright.height : upright.width;
  const int height = swaps ? upright.width : upright.height;
  const int first_y = reverses_y ? height - 1 - top : top;
  const std::ptrdiff_t step =
      std::ptrdiff_t{reverses_y ? -1 : 1} * (swaps ? 1 : upright.width) * ChannelCount;
  for (std::ptrdiff_t x = 0; x < width; ++x) {
    const int new_x = reverses_x ? width - 1 - x : x;
    std::uint8_t* first = swaps ? upright.at(first_y, new_x) : upright.at(new_x, first_y);
    for (std::ptrdiff_t y = 0; y < std::ssize(rows); ++y) {
      std::copy_n(rows[y] + x * ChannelCount, ChannelCount, first + y * step);
    }
  }
}

// One reading of a file. libjpeg goes on as if an end marker followed it, and fills what is missing with
// grey. It only warns.
class Decoder {
 public:
  explicit Decoder(std::string_view file) : Decoder() {
    call([&] {
      jpeg_create_decompress(&decoder_);
      jpeg_mem_src(&decoder_, reinterpret_cast<const unsigned char*>(file.data()), file.size());
      for (const int marker : {kExifMarker, kProfileMarker}) jpeg_save_markers(&decoder_, marker, UINT16_MAX);
      jpeg_read_header(&decoder_, TRUE);
    });
  }
  ~Decoder() { jpeg_destroy_decompress(&decoder_); }
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;

  [[nodiscard]] const jpeg_decompress_struct& header() const { return decoder_; }

  [[nodiscard]] int orientation() const {
    for (jpeg_saved_marker_ptr marker = decoder_.marker_list; marker; marker = marker->next) {
      const std::string_view content(reinterpret_cast<const char*>(marker->data), marker->data_length);
      if (marker->marker != kExifMarker || !content.starts_with("Exif")) continue;
      const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(
          exif_data_new_from_data(marker->data, marker->data_length), exif_data_unref);
      if (!exif) throw std::bad_alloc();
      const ExifEntry* entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
      if (!entry || entry->size < sizeof(ExifShort)) continue;
      const int value = exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
      return value >= 1 && value <= 8 ? value : 1;
    }
    return 1;
  }

  [[nodiscard]] std::string colour_profile() {
    JOCTET* bytes = nullptr;
    unsigned length = 0;
    call([&] { jpeg_read_icc_profile(&decoder_, &bytes, &length); });
    const std::unique_ptr<JOCTET, decltype(&std::free)> owner(bytes, std::free);
    return {bytes, bytes + length};
  }

  [[nodiscard]] Photo decode(Channels channels, int eighths, int orientation) {
    decoder_.out_color_space = channels == Channels::grey ? JCS_GRAYSCALE : JCS_RGB;
    start(eighths);
    const Size size = upright_size(decoder_.output_width, decoder_.output_height, orientation);
    Picture picture = {nullptr, size.width, size.height, channels};
    const std::shared_ptr<void> memory(operator new(picture.bytes()),
                                       [](void* bytes) { operator delete(bytes); });
    picture.data = static_cast<std::uint8_t*>(memory.get());
    const auto place = channels == Channels::grey ? place_rows<1> : place_rows<3>;
    while (decoder_.output_scanline < decoder_.output_height) {
      const auto top = static_cast<int>(decoder_.output_scanline);
      const std::span<const JSAMPROW> rows =
          read_strip(orientation == 1 ? picture.at(0, top) : strip_.data());
      if (orientation != 1) place(rows, top, orientation, picture);
    }
    if (is_cut()) throw CutShort();
    return {picture, memory};
  }

  void check_is_complete() {
    start(1);
    while (decoder_.output_scanline < decoder_.output_height) read_strip(strip_.data());
    if (is_cut()) throw CutShort();
  }

 private:
  static constexpr int kExifMarker = JPEG_APP0 + 1;
  static constexpr int kProfileMarker = JPEG_APP0 + 2;
  static constexpr JDIMENSION kStripRows = 32;
  static constexpr int kMostWarnings = 100;  // More are no slight damage.

  // The other constructor passes through this one, so that the destructor runs if it throws.
  Decoder() {
    decoder_.err = jpeg_std_error(&errors_);
    decoder_.client_data = this;
    errors_.emit_message = on_message;
    errors_.error_exit = [](j_common_ptr decoder) { std::longjmp(of(decoder).on_error_, 1); };  // NOLINT
  }

  // libjpeg is C, so its errors come back by a jump, and nothing in `work` may need a destructor.
  template <class Work>
  void call(Work work) {
    if (setjmp(on_error_) != 0) fail();  // NOLINT
    work();
  }

  [[noreturn]] void fail() {
    if (errors_.msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
    if (file_ended_ || gap_) throw CutShort();
    std::array<char, JMSG_LENGTH_MAX> message = {};
    errors_.format_message(reinterpret_cast<j_common_ptr>(&decoder_), message.data());
    throw Failure("{}", message.data());
  }

  void start(int eighths) {
    decoder_.scale_num = eighths;
    decoder_.scale_denom = DCTSIZE;
    call([&] { jpeg_start_decompress(&decoder_); });
    strip_.resize(kStripRows * row_bytes());
  }

  [[nodiscard]] std::size_t row_bytes() const {
    return std::size_t{decoder_.output_width} * decoder_.output_components;
  }

  std::span<const JSAMPROW> read_strip(std::uint8_t* target) {
    const JDIMENSION count = std::min(kStripRows, decoder_.output_height - decoder_.output_scanline);
    for (JDIMENSION row = 0; row < count; ++row) rows_[row] = target + row * row_bytes();
    call([&] {
      for (JDIMENSION done = 0; done < count;)
        done += jpeg_read_scanlines(&decoder_, &rows_[done], count - done);
    });
    return {rows_.data(), count};
  }

  static Decoder& of(j_common_ptr decoder) { return *static_cast<Decoder*>(decoder->client_data); }

  static void on_message(j_common_ptr decoder, int level) {
    Decoder& self = of(decoder);
    const jpeg_decompress_struct& state = self.decoder_;
    const int code = self.errors_.msg_code;
    self.file_ended_ |= code == JWRN_JPEG_EOF;
    // The arithmetic decoder may meet a marker early by design, so it never warns of that.
    const bool starved =
        ((code == JWRN_HIT_MARKER || code == JWRN_MUST_RESYNC) && state.unread_marker == JPEG_EOI) ||
        (code == JWRN_JPEG_EOF && state.arith_code != 0);
    if (starved && !self.gap_) self.gap_ = {state.total_iMCU_rows - state.input_iMCU_row - 1, state.Ah != 0};
    if (level < 0 && !self.gap_ && ++self.errors_.num_warnings >= kMostWarnings)
      self.errors_.error_exit(decoder);
  }

  [[nodiscard]] bool is_cut() const {
    constexpr JDIMENSION kShareForgiven = 20;
    // For each coefficient of a progressive file: the low bits that have not come, or -1 if none has.
    std::span<const int> lacking;
    if (decoder_.coef_bits)
      lacking = {decoder_.coef_bits[0], std::size_t{DCTSIZE2} * decoder_.num_components};
    if (file_ended_) return gap_ || std::ranges::any_of(lacking, [](int bits) { return bits != 0; });
    if (!gap_) return false;
    return std::ranges::count(lacking, -1) > 0 ||
           (!gap_->only_refines && gap_->rows_left * kShareForgiven > decoder_.total_iMCU_rows);
  }

  jpeg_decompress_struct decoder_ = {};
  jpeg_error_mgr errors_ = {};
  std::jmp_buf on_error_ = {};
  bool file_ended_ = false;
  std::optional<Gap> gap_;
  std::vector<std::uint8_t> strip_;
  std::array<JSAMPROW, kStripRows> rows_ = {};
};

// An unfinished download ends in zeros, which would decode without a warning.
std::string_view without_padding(std::string_view file) {
  constexpr std::size_t kMoreThanChance = 64;
  const std::size_t length = file.find_last_not_of('\0') + 1;
  return file.size() - length >= kMoreThanChance ? file.substr(0, length) : file;
}

}  // namespace

JpegFile::JpegFile(std::string_view file) : file_(without_padding(file)) {
  const Decoder decoder(file_);
  orientation_ = decoder.orientation();
  size_ = upright_size(decoder.header().image_width, decoder.header().image_height, orientation_);
  is_cmyk_ = decoder.header().out_color_space == JCS_CMYK;
}

Photo JpegFile::decode() const {
  Decoder decoder(file_);
  const bool is_grey = decoder.header().num_components == 1;
  Photo photo = decoder.decode(is_grey ? Channels::grey : Channels::rgb, DCTSIZE, orientation_);
  photo.colour_profile = decoder.colour_profile();
  return photo;
}

Photo JpegFile::decode_luma(int eighths) const {
  return Decoder(file_).decode(Channels::grey, eighths, orientation_);
}

std::string JpegFile::mended() const {
  Decoder(file_).check_is_complete();
  return std::string(file_) + "\xFF\xD9";
}

}  // namespace haar::apps
