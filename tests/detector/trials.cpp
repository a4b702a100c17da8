#include "tests/detector/trials.hpp"

#include <algorithm>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <pugixml.hpp>
#include <sstream>
#include <utility>

#include "cascade/builtin.hpp"
#include "cascade/load.hpp"
#include "tests/support/files.hpp"
#include "tests/support/images.hpp"
#include "tests/support/random.hpp"
#include "tests/support/random_cascade.hpp"

namespace haar::test {
namespace {

cv::Mat to_mat(const GreyImage& image) { return cv::Mat(image.pixels, true).reshape(1, image.height); }

// The project's own come first.
const std::vector<cv::Mat>& photos() {
  static const std::vector<cv::Mat> all = [] {
    std::vector<cv::Mat> images{cv::imread(data_file("astronaut.jpg")),
                                cv::imread(data_file("grace_hopper.jpg"))};
    for (const auto& file : extra_files("HAARDETECT_EXTRA_PHOTOS")) images.push_back(cv::imread(file));
    return images;
  }();
  return all;
}

std::vector<cv::Mat> extra_photos() { return {photos().begin() + 2, photos().end()}; }

Trial stock(std::string_view name) {
  return {std::string(name), stock_cascade_file(name), {std::shared_ptr<void>(), model::find_builtin(name)}};
}

Trial from_xml(const std::string& name, const std::string& xml) {
  static const TemporaryFolder folder;
  return {name, folder.write(name + ".xml", xml), model::load_bytes(xml)};
}

Trial synthetic(const std::string& name, const CascadeRecipe& recipe, std::uint32_t seed = 1) {
  return from_xml(name, random_cascade_xml(recipe, seed));
}

std::vector<Trial> stock_and_extra() {
  std::vector<Trial> trials;
  for (const model::Builtin& builtin : model::builtins()) trials.push_back(stock(builtin.name));
  for (const auto& file : extra_files("HAARDETECT_EXTRA_CASCADES")) {
    trials.push_back({file.filename(), file, model::load_file(file)});
  }
  return trials;
}

Trial shortened(const Trial& whole, int stage_count) {
  pugi::xml_document document;
  document.load_file(whole.file.c_str());
  pugi::xml_node stages = document.first_child().first_child().child("stages");
  while (std::distance(stages.begin(), stages.end()) > stage_count) stages.remove_child(stages.last_child());
  std::ostringstream xml;
  document.save(xml);
  return from_xml(whole.name + "_to_stage_" + std::to_string(stage_count), xml.str());
}

Size window_of(const Trial& trial) { return {trial.cascade->window_width, trial.cascade->window_height}; }

// A sub-matrix, so that its stride and alignment vary too.
cv::Mat random_crop(const cv::Mat& image, Size least, int most_spare, Random& random) {
  const int width = std::min(image.cols, least.width + random.between(0, most_spare));
  const int height = std::min(image.rows, least.height + random.between(0, most_spare));
  return image(
      {random.between(0, image.cols - width), random.between(0, image.rows - height), width, height});
}

cv::Mat random_photo_crop(Size least, int most_spare, Random& random) {
  const cv::Mat& photo = photos()[random.bits() % photos().size()];
  const cv::Mat margin = random_crop(photo, {least.width + 9, least.height}, 2 * most_spare, random);
  cv::Mat converted = margin;
  if (!random.one_in(3)) {
    cv::cvtColor(margin, converted, random.one_in(3) ? cv::COLOR_BGR2BGRA : cv::COLOR_BGR2GRAY);
  }
  return random_crop(converted, least, most_spare, random);
}

Options random_options(Size window, Random& random) {
  const auto random_size = [&](int most_windows) -> Size {
    return {random.between(0, most_windows * window.width), random.between(0, most_windows * window.height)};
  };
  // Round factors put sizes and taps on ties.
  const double factor = random.one_in(3) ? 1 + 0.25 * random.between(1, 4) : random.real(1.06, 1.4);
  return {.scale_factor = factor,
          .min_neighbors = random.between(1, 4),
          .min_size = random.one_in(3) ? random_size(3) : Size{},
          .max_size = random.one_in(3) ? random_size(8) : Size{}};
}

void ask_about_crops(Trial& trial, int count, int most_spare, Random& random) {
  const Size window = window_of(trial);
  for (int i = 0; i < count; ++i) {
    trial.questions.push_back(
        {random_photo_crop(window, most_spare, random), random_options(window, random)});
  }
}

}  // namespace

std::vector<Trial> each_kind_of_cascade() {
  std::vector<Trial> trials{
      stock("frontalface_default"),
      stock("frontalface_alt2"),
      stock("lbp_frontalface"),
      synthetic("stumps", {}),
      synthetic("trees", {.most_nodes = 3}),
      synthetic("deep_trees", {.most_nodes = 15}),
      synthetic("deep_trees_after_stumps", {.most_trees = 50, .most_nodes = 15, .stump_stages = 3}),
      synthetic("wide_features", {.most_nodes = 3, .wide_features = true}),
      synthetic("tilted", {.width = 30, .height = 17, .tilted = true}),
      synthetic("deep_lbp_trees", {.most_nodes = 40, .lbp = true}),
      synthetic("fractional_weights", {.tilted = true, .fractional_weights = true}),
      synthetic("sums_at_threshold", {.sums_at_threshold = true}),
      synthetic("lbp_sums_at_threshold", {.lbp = true, .sums_at_threshold = true}),
      synthetic("chain", {.most_nodes = 3, .chain_length = 5}),
      synthetic("grid_chain", {.grid_leaves = true, .chain_length = 5}),
      synthetic("broken_chain", {.sums_at_threshold = true, .chain_length = 3}),
      synthetic("lbp_chain", {.most_nodes = 3, .lbp = true, .chain_length = 5, .stump_stages = 3}),
      synthetic("long_chain", long_chain_recipe()),
      synthetic("one_stage", {.stages = 1}),
      synthetic("smallest_lbp_window", {.width = 3, .height = 3, .stages = 2, .lbp = true}),
      synthetic("largest_window", {.width = 256, .height = 256, .stages = 2, .tilted = true}),
      synthetic("largest_lbp_window", {.width = 256, .height = 256, .stages = 2, .lbp = true}),
  };
  cv::Mat face;
  cv::resize(photos()[0]({120, 20, 210, 190}), face, {70, 63}, 0, 0, cv::INTER_AREA);
  for (Trial& trial : trials) {
    const bool is_large = trial.cascade->window_width > face.cols;
    trial.questions.push_back({is_large ? photos()[0]({0, 0, 331, 317}) : face, {.scale_factor = 1.2}});
  }
  return trials;
}

std::vector<Trial> trained_cascades() {
  Random random(1);
  const std::vector<cv::Mat> extras = extra_photos();
  std::vector<Trial> trials = stock_and_extra();
  for (std::size_t i = 0; i < trials.size(); ++i) {
    trials[i].questions.push_back({photos()[0]({100, 0, 260, 240}), {}});
    if (!extras.empty()) {
      trials[i].questions.push_back({random_crop(extras[i % extras.size()], {1280, 720}, 0, random), {}});
    }
    ask_about_crops(trials[i], 3, 250, random);
  }
  return trials;
}

std::vector<Trial> shortened_cascades() {
  Random random(2);
  std::vector<Trial> trials;
  for (const Trial& whole : stock_and_extra()) {
    if (whole.file.extension() != ".xml") continue;
    trials.push_back(shortened(whole, 1 + static_cast<int>(whole.cascade->stages.size()) / 3));
    ask_about_crops(trials.back(), 8, 300, random);
  }
  // Kernels have the first stages of these compiled in, so a cut may fall before, at or after their end.
  for (int stages = 1; stages <= 14; ++stages) {
    trials.push_back(shortened(stock(stages % 2 == 0 ? "frontalface_default" : "frontalface_alt2"), stages));
    ask_about_crops(trials.back(), 4, 20 * stages + 60, random);
  }
  return trials;
}

std::vector<Trial> random_cascades() {
  std::vector<Trial> trials;
  for (std::uint32_t seed = 1; seed <= 250; ++seed) {
    Random random(seed);
    Trial& trial = trials.emplace_back(synthetic("seed_" + std::to_string(seed), random_recipe(seed), seed));
    const Size window = window_of(trial);
    const cv::Mat patchwork = to_mat(patchwork_image(window.width + 100, window.height + 100, seed));
    trial.questions.push_back({random_crop(patchwork, window, 100, random), random_options(window, random)});
    ask_about_crops(trial, 2, 200, random);
  }
  return trials;
}

std::vector<Trial> long_chains() {
  std::vector<CascadeRecipe> recipes(6, long_chain_recipe());
  recipes[1].grid_leaves = false;
  recipes[2].chain_length = 7;
  recipes[2].width = 31;
  recipes[3].most_nodes = 7;
  recipes[3].wide_features = true;
  recipes[3].stages = 13;
  recipes[3].height = 9;
  recipes[4].lbp = true;
  recipes[5].tilted = true;
  Random random(3);
  std::vector<Trial> trials;
  for (const CascadeRecipe& recipe : recipes) {
    trials.push_back(synthetic("long_chain_" + std::to_string(trials.size()), recipe, 2));
    ask_about_crops(trials.back(), 2, 120, random);
  }
  trials[0].questions.push_back({to_mat(noise_image(330, 280, 1)), {.scale_factor = 1.5}});
  return trials;
}

std::vector<Trial> odd_sizes() {
  const cv::Mat noise = to_mat(noise_image(4100, 2100, 1));
  std::vector<Trial> trials{synthetic("odd_haar", {.width = 9, .height = 7, .stages = 3, .tilted = true}),
                            synthetic("odd_lbp", {.width = 9, .height = 7, .stages = 3, .lbp = true}),
                            shortened(stock("frontalface_alt2"), 2)};
  for (Trial& trial : trials) {
    const auto [width, height] = window_of(trial);
    const auto ask = [&](int columns, int rows, const Options& options = {}) {
      trial.questions.push_back({noise({0, 0, columns, rows}), options});
    };
    for (int spare = -1; spare < 70; ++spare) ask(width + spare, height + (spare * 7 + 7) % 13 - 1);
    ask(noise.cols, height);
    ask(noise.cols, height + 3);
    ask(width, noise.rows);
    ask(width + 3, noise.rows);
    ask(64, 48, {.scale_factor = 1.01});
    ask(64, 48, {.scale_factor = 100});
    ask(64, 48, {.min_size = {500, 500}});
    ask(64, 48, {.max_size = {2, 2}});
    ask(64, 48, {.max_size = {2, 0}});
    ask(64, 48, {.min_size = {40, 40}, .max_size = {25, 25}});
    ask(64, 48, {.min_neighbors = -1, .min_size = {-5, -5}, .max_size = {-30, -30}});
  }
  return trials;
}

std::vector<Trial> extremes() {
  std::vector<Trial> trials{
      synthetic("deepest_tree", {.stages = 1, .most_trees = 1, .most_nodes = 100'000, .ladders = true}),
      synthetic("deepest_lbp_tree",
                {.stages = 1, .most_trees = 1, .most_nodes = 70'000, .lbp = true, .ladders = true}),
      synthetic("longest_stage", {.stages = 1, .most_trees = 70'000}),
      synthetic("longest_lbp_stage", {.stages = 1, .most_trees = 70'000, .lbp = true}),
      synthetic("most_stages", {.stages = 40'000, .most_trees = 1})};
  for (Trial& trial : trials)
    trial.questions.push_back({to_mat(noise_image(50, 26, 1)), {.scale_factor = 2}});

  // A trial each, as one OpenCV classifier keeps room for its greatest width times its greatest height.
  const Trial tiny =
      synthetic("longest_side", {.width = 5, .height = 5, .stages = 7, .most_trees = 2, .tilted = true});
  trials.emplace_back(tiny).questions.push_back({to_mat(noise_image(kMaxImageSide, 5, 1)), {}});
  trials.emplace_back(tiny).questions.push_back({to_mat(noise_image(5, kMaxImageSide, 1)), {}});
  return trials;
}

std::vector<Trial> large_images() {
  std::vector<Trial> trials;
  const auto ask = [&](Trial trial, const cv::Mat& image, const Options& options) {
    trials.emplace_back(std::move(trial)).questions.push_back({image, options});
  };
  for (const cv::Mat& photo : extra_photos()) {
    ask(stock(trials.size() % 2 == 0 ? "frontalface_default" : "frontalface_alt2"), photo, {});
  }
  const cv::Mat faces = to_mat(tiled_portrait(1920, 1080));
  ask(stock("frontalface_alt2"), faces, {.scale_factor = 1.5});
  ask(stock("lbp_frontalface"), faces, {.scale_factor = 1.5});
  ask(synthetic("many_hits", {.stages = 1, .most_trees = 2}), to_mat(noise_image(1500, 1100, 2)), {});
  return trials;
}

}  // namespace haar::test
