// The entropy decoding of an ordinary, undamaged JPEG file. Most of libjpeg's time goes to its own, whose
// branches follow the data. This one has a single such branch, at the end of a block.
#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <string_view>
#include <vector>

// clang-format off: it needs <cstdio> first.
#include <jpeglib.h>
// clang-format on

namespace haar::apps {

/// Reads the only scan of a file, and gives libjpeg's coefficients or gives up.
class HuffmanScan {
 public:
  /// Whether the file has one sequential, Huffman-coded scan.
  [[nodiscard]] static bool suits(jpeg_decompress_struct& decoder);

  /// After `jpeg_start_decompress`, which checks the tables. All of the file must be in the source's buffer.
  explicit HuffmanScan(const jpeg_decompress_struct& decoder);

  /// Fills the next unit's blocks, which must be zero. False at anything irregular, and then of no more use.
  [[nodiscard]] bool read_unit(JBLOCKROW* blocks) noexcept;

 private:
  // A code, and the bits of the coefficient that follow it.
  struct Symbol {
    std::uint8_t all_bits = 0;  // 0 if there is no such code.
    std::uint8_t zeros = 0;     // Before the coefficient. The end of a block skips all that are left.
    std::uint16_t value_mask = 0;
  };

  class Table {
   public:
    Table(const JHUFF_TBL& codes, bool is_dc);
    /// For the code at the top of `bits`.
    [[nodiscard]] const Symbol& find(std::uint64_t bits) const;

   private:
    static constexpr int kShortBits = 11;
    static constexpr int kLongBits = 16;

    std::array<Symbol, 1 << kShortBits> short_ = {};
    // Longer codes follow all the short ones, so they are looked up by how far they lie past those.
    // The last entry is no code.
    std::vector<Symbol> long_;
    std::uint32_t first_long_ = 0;
  };

  class Bits {
   public:
    explicit Bits(const std::uint8_t* data = nullptr) : next_(data) {}
    /// Leaves at least 56.
    void refill();
    /// Reads a code and its coefficient, and refills.
    const Symbol& read(const Table& table, int& value);
    [[nodiscard]] std::ptrdiff_t left_before(const std::uint8_t* end) const {
      return 8 * (end - next_) + count_;
    }

   private:
    const std::uint8_t* next_;
    std::uint64_t bits_ = 0;
    unsigned count_ = 0;
  };

  struct Component {
    Table dc;
    Table ac;
    JCOEF last_dc = 0;
  };

  void start_interval();
  [[nodiscard]] bool restart();
  [[nodiscard]] bool read_block(Component& component, JCOEF* block);

  const jpeg_decompress_struct* decoder_;
  std::vector<Component> components_;
  std::string_view rest_;               // Of the file, from the marker that ends this interval.
  std::vector<std::uint8_t> interval_;  // The bytes between two markers, without their stuffing.
  const std::uint8_t* end_ = nullptr;
  Bits bits_;
  unsigned units_ = 0;  // Read in this interval.
  unsigned restarts_ = 0;
};

}  // namespace haar::apps
