#include "apps/images/huffman.hpp"

#include <endian.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>

namespace haar::apps {
namespace {

constexpr int kMostZeros = 15;

// A block is read before its end is checked. Each of its coefficients takes under four bytes.
constexpr std::size_t kOverrunBytes = std::size_t{4} * DCTSIZE2 + 2 * sizeof(std::uint64_t);

// The place in its block of each coefficient. As in libjpeg, those past the last one fall on the last one.
constexpr auto kZigzag = [] {
  std::array<std::uint8_t, std::size_t{2} * DCTSIZE2> places = {};
  places.fill(DCTSIZE2 - 1);
  std::size_t count = 0;
  for (int diagonal = 0; diagonal < 2 * DCTSIZE - 1; ++diagonal) {
    for (int step = 0; step <= diagonal; ++step) {
      const int x = diagonal % 2 == 0 ? step : diagonal - step;
      const int y = diagonal - x;
      if (x < DCTSIZE && y < DCTSIZE) places[count++] = y * DCTSIZE + x;
    }
  }
  return places;
}();

}  // namespace

HuffmanScan::Table::Table(const JHUFF_TBL& codes, bool is_dc) {
  const std::uint8_t* meaning = codes.huffval;
  std::size_t short_count = 0;
  for (int length = 1; length <= kLongBits; ++length) {
    for (int left = codes.bits[length]; left > 0; --left, ++meaning) {
      const int value_bits = *meaning % 16;
      const int zeros = *meaning / 16;
      const bool ends_block = !is_dc && value_bits == 0 && zeros != kMostZeros;
      const Symbol symbol = {static_cast<std::uint8_t>(length + value_bits),
                             static_cast<std::uint8_t>(ends_block ? DCTSIZE2 : zeros),
                             static_cast<std::uint16_t>((1 << value_bits) - 1)};
      if (length > kShortBits) {
        long_.insert(long_.end(), 1U << (kLongBits - length), symbol);
      } else {
        std::fill_n(&short_.at(short_count), 1U << (kShortBits - length), symbol);
        short_count += 1U << (kShortBits - length);
      }
    }
  }
  long_.emplace_back();
  first_long_ = short_count << (kLongBits - kShortBits);
}

inline const HuffmanScan::Symbol& HuffmanScan::Table::find(std::uint64_t bits) const {
  const Symbol& symbol = short_[bits >> (64 - kShortBits)];
  if (symbol.all_bits != 0) [[likely]]
    return symbol;
  const std::size_t index = (bits >> (64 - kLongBits)) - first_long_;
  return long_[std::min(index, long_.size() - 1)];
}

inline void HuffmanScan::Bits::refill() {
  std::uint64_t more = 0;
  std::memcpy(&more, next_, sizeof more);
  bits_ |= be64toh(more) >> count_;
  next_ += (63 - count_) / 8;
  count_ |= 56;
}

inline const HuffmanScan::Symbol& HuffmanScan::Bits::read(const Table& table, int& value) {
  // The last symbol left enough bits for a code, so the look-up need not wait for the refill.
  const Symbol& symbol = table.find(bits_);
  refill();
  const int mask = symbol.value_mask;
  const int coded = static_cast<int>(std::rotl(bits_, symbol.all_bits)) & mask;
  value = coded - (mask & ((2 * coded - mask) >> 31));  // The lower half of the values are negative.
  bits_ <<= symbol.all_bits;
  count_ -= symbol.all_bits;
  return symbol;
}

bool HuffmanScan::suits(jpeg_decompress_struct& decoder) {
  return decoder.Ss == 0 && decoder.Se == DCTSIZE2 - 1 && decoder.arith_code == FALSE &&
         jpeg_has_multiple_scans(&decoder) == FALSE;
}

HuffmanScan::HuffmanScan(const jpeg_decompress_struct& decoder)
    : decoder_(&decoder),
      rest_(reinterpret_cast<const char*>(decoder.src->next_input_byte), decoder.src->bytes_in_buffer),
      interval_(rest_.size() + kOverrunBytes) {
  components_.reserve(decoder.comps_in_scan);
  for (const jpeg_component_info* one : std::span(decoder.cur_comp_info, decoder.comps_in_scan)) {
    components_.push_back({{*decoder.dc_huff_tbl_ptrs[one->dc_tbl_no], true},
                           {*decoder.ac_huff_tbl_ptrs[one->ac_tbl_no], false}});
  }
  start_interval();
}

void HuffmanScan::start_interval() {
  constexpr std::string_view kStuffed("\xFF\0", 2);
  std::uint8_t* end = interval_.data();
  while (true) {
    const std::size_t plain = std::min(rest_.find(kStuffed.front()), rest_.size());
    std::memcpy(end, rest_.data(), plain);
    end += plain;
    rest_.remove_prefix(plain);
    if (!rest_.starts_with(kStuffed)) break;
    *end++ = kStuffed.front();
    rest_.remove_prefix(kStuffed.size());
  }
  end_ = end;
  bits_ = Bits(interval_.data());
  bits_.refill();
  units_ = 0;
  for (Component& component : components_) component.last_dc = 0;
}

bool HuffmanScan::restart() {
  const std::array marker = {'\xFF', static_cast<char>(JPEG_RST0 + restarts_++ % 8)};
  if (bits_.left_before(end_) >= 8 || !rest_.starts_with({marker.data(), marker.size()})) return false;
  rest_.remove_prefix(marker.size());
  start_interval();
  return true;
}

inline bool HuffmanScan::read_block(Component& component, JCOEF* block) {
  Bits bits = bits_;  // A copy stays in registers.
  int value = 0;
  if (bits.read(component.dc, value).all_bits == 0) return false;
  block[0] = component.last_dc = static_cast<JCOEF>(component.last_dc + value);
  for (std::size_t index = 1; index < DCTSIZE2; ++index) {
    const Symbol& symbol = bits.read(component.ac, value);
    if (symbol.all_bits == 0) return false;
    index += symbol.zeros;
    block[kZigzag[index]] = static_cast<JCOEF>(value);  // A symbol without a coefficient writes a zero.
  }
  bits_ = bits;
  return bits.left_before(end_) >= 0;
}

bool HuffmanScan::read_unit(JBLOCKROW* blocks) noexcept {
  if (decoder_->restart_interval != 0 && units_ == decoder_->restart_interval && !restart()) return false;
  ++units_;
  for (int i = 0; i < decoder_->blocks_in_MCU; ++i) {
    if (!read_block(components_[decoder_->MCU_membership[i]], *blocks[i])) return false;
  }
  return true;
}

}  // namespace haar::apps
