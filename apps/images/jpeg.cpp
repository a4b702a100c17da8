#include "apps/images/jpeg.hpp"

#include <algorithm>
#include <csetjmp>
#include <cstdio>
#include <optional>
#include <span>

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

// libjpeg goes on as if an end marker followed a file, and fills what is missing with grey. It only warns.
class Survey {
 public:
  Survey() {
    decoder_.err = jpeg_std_error(&errors_);
    decoder_.client_data = this;
    errors_.emit_message = on_message;
    errors_.error_exit = [](j_common_ptr decoder) { std::longjmp(of(decoder).on_error_, 1); };  // NOLINT
  }
  ~Survey() { jpeg_destroy_decompress(&decoder_); }
  Survey(const Survey&) = delete;
  Survey& operator=(const Survey&) = delete;

  // libjpeg is C, so its errors come back by a jump, and nothing here may need a destructor.
  [[nodiscard]] bool finds_cut(std::string_view file) {
    // Damage of another kind is for libvips to name.
    if (setjmp(on_error_) != 0) return file_ended_ || gap_;  // NOLINT
    jpeg_create_decompress(&decoder_);
    jpeg_mem_src(&decoder_, reinterpret_cast<const unsigned char*>(file.data()), file.size());
    jpeg_read_header(&decoder_, TRUE);
    decoder_.scale_denom = DCTSIZE;  // The pixels are not needed, so a block may be one.
    jpeg_start_decompress(&decoder_);
    JSAMPARRAY row = decoder_.mem->alloc_sarray(reinterpret_cast<j_common_ptr>(&decoder_), JPOOL_IMAGE,
                                                decoder_.output_width * decoder_.output_components, 1);
    while (decoder_.output_scanline < decoder_.output_height) jpeg_read_scanlines(&decoder_, row, 1);
    return is_cut();
  }

 private:
  static Survey& of(j_common_ptr decoder) { return *static_cast<Survey*>(decoder->client_data); }

  static void on_message(j_common_ptr decoder, int /*level*/) {
    Survey& self = of(decoder);
    const jpeg_decompress_struct& state = self.decoder_;
    const int code = self.errors_.msg_code;
    self.file_ended_ |= code == JWRN_JPEG_EOF;
    // The arithmetic decoder may meet a marker early by design, so it never warns of that.
    const bool starved =
        ((code == JWRN_HIT_MARKER || code == JWRN_MUST_RESYNC) && state.unread_marker == JPEG_EOI) ||
        (code == JWRN_JPEG_EOF && state.arith_code != 0);
    if (starved && !self.gap_) self.gap_ = {state.total_iMCU_rows - state.input_iMCU_row - 1, state.Ah != 0};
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
};

}  // namespace

bool ends_in_zeros(std::string_view file) {
  constexpr std::size_t kMoreThanChance = 64;
  return file.size() - (file.find_last_not_of('\0') + 1) >= kMoreThanChance;
}

void check_jpeg_is_complete(std::string_view file) {
  if (ends_in_zeros(file)) file = file.substr(0, file.find_last_not_of('\0') + 1);
  if (Survey().finds_cut(file)) throw CutShort();
}

}  // namespace haar::apps
