// Any bytes are either refused in one line, or give a cascade on which the CPU backend equals the reference.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>
#include <string_view>

#include "cascade/error.hpp"
#include "cascade/load.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/images.hpp"
#include "tests/support/random.hpp"
#include "tests/support/random_cascade.hpp"

namespace haar::test {
namespace {

bool backend_agrees(const std::shared_ptr<const model::Tables>& cascade, std::uint32_t seed) {
  static const std::vector<Variant> variants = [] {
    std::vector<Variant> all = all_variants();
    std::erase_if(all, [](const Variant& variant) { return variant.highway_targets == 0; });
    return all;
  }();
  Random random(seed);
  const GreyImage grey = patchwork_image(cascade->window_width + random.between(0, 40),
                                         cascade->window_height + random.between(0, 12), seed);
  const ImageView image{grey.pixels.data(), grey.width, grey.height};
  const Options options{.scale_factor = 1.45, .min_neighbors = 1};
  return VariantDetector(variants[random.bits() % variants.size()], cascade).detect(image, options) ==
         VariantDetector({}, cascade).detect(image, options);
}

std::string fresh_cascade(std::uint32_t seed) {
  CascadeRecipe recipe = random_recipe(seed);
  recipe.stages = std::min(recipe.stages, 3);
  recipe.most_trees = std::min(recipe.most_trees, 4);
  return random_cascade_xml(recipe, seed);
}

// Changes of single bytes mostly break the XML. This keeps it whole, and so reaches what lies behind.
std::string with_another_number(std::string xml, Random& random) {
  constexpr std::array kEdges{"0",    "-0",    "1",     "-1",   "255",   "256",        "257",        "0.5",
                              "1e-5", "1e-45", "65793", "3e38", "-3e38", "2147483647", "-2147483648"};
  constexpr std::string_view kNumberLetters = "0123456789.e-";
  const std::size_t digit = xml.find_first_of("0123456789", random.bits() % (xml.size() + 1));
  if (digit == std::string::npos) return xml;
  const std::size_t begin = xml.find_last_not_of(kNumberLetters, digit) + 1;
  const std::size_t end = xml.find_first_not_of(kNumberLetters, digit);
  return xml.replace(
      begin, end - begin,
      random.one_in(2) ? kEdges[random.bits() % kEdges.size()] : std::to_string(random.between(-3, 24)));
}

}  // namespace
}  // namespace haar::test

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  haar::test::Random random(seed);
  if (random.one_in(2)) return LLVMFuzzerMutate(data, size, max_size);
  const std::string xml = random.one_in(50) ? haar::test::fresh_cascade(seed)
                                            : haar::test::with_another_number({data, data + size}, random);
  if (xml.size() > max_size) return size;
  std::ranges::copy(xml, data);
  return xml.size();
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  const auto cascade = haar::model::load_bytes({reinterpret_cast<const char*>(data), size});
  if (!haar::test::backend_agrees(cascade, size)) std::abort();
  return 0;
} catch (const haar::model::LoadError& error) {
  if (std::string_view(error.what()).contains('\n')) std::abort();
  return 0;
}
