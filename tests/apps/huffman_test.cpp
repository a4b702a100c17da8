// `HuffmanScan` reads every ordinary file, and whatever it reads gives libjpeg's own pixels.
#include "apps/images/huffman.hpp"

#include <gtest/gtest.h>
#include <jpegint.h>

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "tests/support/images.hpp"
#include "tests/support/random.hpp"

namespace haar::apps {
namespace {

using Bytes = std::vector<std::uint8_t>;

// A corner of the portrait with some noise, coded in a random way.
Bytes random_jpeg(test::Random& random, bool is_progressive = false) {
  jpeg_error_mgr errors = {};
  jpeg_compress_struct encoder = {};
  encoder.err = jpeg_std_error(&errors);
  jpeg_create_compress(&encoder);
  unsigned char* file = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&encoder, &file, &size);
  encoder.image_width = random.between(1, 70);
  encoder.image_height = random.between(1, 70);
  encoder.input_components = random.between(0, 3) == 0 ? 1 : 3;
  encoder.in_color_space = encoder.input_components == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(&encoder);
  jpeg_set_quality(&encoder, std::min(100, random.between(1, 130)), FALSE);
  encoder.comp_info[0].h_samp_factor = random.between(1, 4);
  encoder.comp_info[0].v_samp_factor = random.between(1, 2);
  encoder.optimize_coding = random.between(0, 1);
  encoder.restart_interval = std::max(0, random.between(-5, 5));
  if (is_progressive) jpeg_simple_progression(&encoder);
  errors.emit_message = [](j_common_ptr, int) {};
  jpeg_start_compress(&encoder, TRUE);
  const int noise = (1 << random.between(0, 8)) - 1;
  Bytes row(std::size_t{encoder.image_width} * encoder.input_components);
  while (encoder.next_scanline < encoder.image_height) {
    const auto* source =
        &test::portrait().pixels[std::size_t{encoder.next_scanline} * test::portrait().width];
    for (std::uint8_t& sample : row) sample = *source++ + random.between(0, noise);
    JSAMPROW rows = row.data();
    jpeg_write_scanlines(&encoder, &rows, 1);
  }
  jpeg_finish_compress(&encoder);
  jpeg_destroy_compress(&encoder);
  Bytes bytes(file, file + size);
  std::free(file);  // NOLINT(*-no-malloc, *-owning-memory)
  return bytes;
}

class Reading {
 public:
  explicit Reading(const Bytes& file) {
    decoder_.err = jpeg_std_error(&errors_);
    errors_.emit_message = [](j_common_ptr, int) {};
    jpeg_create_decompress(&decoder_);
    jpeg_mem_src(&decoder_, file.data(), file.size());
    jpeg_read_header(&decoder_, TRUE);
    scan_bytes = static_cast<int>(decoder_.src->bytes_in_buffer);
    jpeg_start_decompress(&decoder_);
    suits = HuffmanScan::suits(decoder_);
  }
  ~Reading() { jpeg_destroy_decompress(&decoder_); }
  Reading(const Reading&) = delete;
  Reading& operator=(const Reading&) = delete;

  // Nothing if it is suspended.
  std::optional<Bytes> pixels() {
    const std::size_t row_bytes = std::size_t{decoder_.output_width} * decoder_.output_components;
    Bytes all(row_bytes * decoder_.output_height);
    while (decoder_.output_scanline < decoder_.output_height) {
      JSAMPROW row = &all[row_bytes * decoder_.output_scanline];
      if (jpeg_read_scanlines(&decoder_, &row, 1) == 0) return std::nullopt;
    }
    return all;
  }

  std::optional<Bytes> pixels_by_our_scan() {
    decoder_.client_data = &scan_.emplace(decoder_);
    decoder_.entropy->decode_mcu = [](j_decompress_ptr decoder, JBLOCKROW* blocks) -> boolean {
      return static_cast<HuffmanScan*>(decoder->client_data)->read_unit(blocks) ? TRUE : FALSE;
    };
    return pixels();
  }

  int scan_bytes = 0;
  bool suits = false;

 private:
  jpeg_error_mgr errors_ = {};
  jpeg_decompress_struct decoder_ = {};
  std::optional<HuffmanScan> scan_;
};

TEST(HuffmanScan, ReadsEveryOrdinaryFile) {
  test::Random random(1);
  for (int trial = 0; trial < 500; ++trial) {
    const Bytes file = random_jpeg(random);
    ASSERT_TRUE(Reading(file).suits) << trial;
    ASSERT_EQ(Reading(file).pixels_by_our_scan(), Reading(file).pixels()) << trial;
  }
}

TEST(HuffmanScan, LeavesProgressiveFiles) {
  test::Random random(2);
  EXPECT_FALSE(Reading(random_jpeg(random, /*is_progressive=*/true)).suits);
}

TEST(HuffmanScan, GivesUpOnAFileThatIsCutShort) {
  test::Random random(3);
  for (int trial = 0; trial < 500; ++trial) {
    Bytes file = random_jpeg(random);
    // More than the end marker.
    file.resize(file.size() - random.between(3, Reading(file).scan_bytes));
    ASSERT_FALSE(Reading(file).pixels_by_our_scan()) << trial;
  }
}

TEST(HuffmanScan, ReadsDamageAsLibjpegDoesOrGivesUp) {
  constexpr int kTrials = 3000;
  test::Random random(4);
  int read = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    Bytes file = random_jpeg(random);
    const int scan_bytes = Reading(file).scan_bytes;
    for (int left = random.between(1, 3); left > 0; --left)
      *(file.end() - random.between(1, scan_bytes)) = std::min(255, random.between(0, 300));
    const std::optional<Bytes> ours = Reading(file).pixels_by_our_scan();
    if (!ours) continue;
    ++read;
    ASSERT_EQ(ours, Reading(file).pixels()) << trial;
  }
  EXPECT_GT(read, kTrials / 10);
  EXPECT_LT(read, kTrials);
}

}  // namespace
}  // namespace haar::apps
