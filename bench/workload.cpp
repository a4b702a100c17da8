#include "bench/workload.hpp"

#include <algorithm>
#include <chrono>
#include <format>
#include <opencv2/core/ocl.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <sstream>
#include <stdexcept>
#include <tuple>

namespace haar::bench {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.is_regular_file()) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

std::vector<fs::path> cascades_in(const fs::path& folder) {
  std::vector<fs::path> cascades;
  for (const fs::path& part : {folder, folder / "haarcascades", folder / "lbpcascades"}) {
    if (!fs::is_directory(part)) continue;
    std::ranges::copy_if(files_in(part), std::back_inserter(cascades), [](const fs::path& file) {
      return file.extension() == ".xml" || file.extension() == ".gz";
    });
  }
  return cascades;
}

cv::Mat central_part(const cv::Mat& photo, const std::string& form) {
  cv::Size size;
  char separator = 0;
  std::istringstream(form) >> size.width >> separator >> size.height;
  if (separator != 'x' || size.empty()) {
    throw std::runtime_error("image form '" + form +
                             "' is unknown; use grey, bgr, crops or a size as 640x480");
  }
  const double scale =
      std::min(static_cast<double>(photo.cols) / size.width, static_cast<double>(photo.rows) / size.height);
  const cv::Size part(cvRound(size.width * scale), cvRound(size.height * scale));
  cv::Mat resized;
  cv::resize(photo({{(photo.cols - part.width) / 2, (photo.rows - part.height) / 2}, part}), resized, size, 0,
             0, scale > 1 ? cv::INTER_AREA : cv::INTER_CUBIC);
  return resized;
}

void add_crops(const cv::Mat& photo, std::vector<cv::Mat>& images) {
  for (int i = 0; i < 20; ++i) {
    const cv::Point centre(photo.cols * (1 + i % 5) / 6, photo.rows * (1 + i / 5) / 5);
    const cv::Size size(90 + i, 90 + i * 7 % 20);
    images.push_back(photo(cv::Rect(centre - cv::Point(size / 2), size) & cv::Rect({}, photo.size())));
  }
}

}  // namespace

std::vector<cv::Mat> read_photos(const fs::path& folder) {
  std::vector<cv::Mat> photos;
  for (const fs::path& file : files_in(folder)) {
    if (const cv::Mat photo = cv::imread(file); !photo.empty()) photos.push_back(photo);
  }
  if (photos.empty()) throw std::runtime_error("there are no photos in " + folder.string());
  return photos;
}

std::vector<cv::Mat> in_form(const std::vector<cv::Mat>& photos, const std::string& form) {
  if (form == "bgr") return photos;
  std::vector<cv::Mat> images;
  for (const cv::Mat& photo : photos) {
    cv::Mat grey;
    cv::cvtColor(photo, grey, cv::COLOR_BGR2GRAY);
    if (form == "crops") {
      add_crops(grey, images);
    } else {
      images.push_back(form == "grey" ? grey : central_part(grey, form));
    }
  }
  return images;
}

std::vector<fs::path> cascade_files(const std::string& name, const fs::path& stock_folder) {
  if (fs::is_regular_file(name)) return {name};
  const bool is_folder = fs::is_directory(name);
  std::vector<fs::path> files = cascades_in(is_folder ? fs::path(name) : stock_folder);
  if (!is_folder && name != "stock") {
    std::erase_if(files, [&](const fs::path& file) { return short_name(file) != name; });
  }
  if (files.empty())
    throw std::runtime_error("'" + name + "' names no cascade here or in " + stock_folder.string());
  return files;
}

std::string short_name(const fs::path& file) {
  const std::string stem = file.stem().stem();
  std::string rest = stem.substr(stem.find('_') + 1);
  if (stem.starts_with("haarcascade_")) return rest;
  return stem.starts_with("lbpcascade_") ? "lbp_" + rest : stem;
}

OpenCvDetector::OpenCvDetector(const fs::path& file, int threads) : classifier_(file) {
  if (classifier_.empty()) throw std::runtime_error("OpenCV cannot load " + file.string());
  cv::ocl::setUseOpenCL(false);
  cv::setNumThreads(threads);
}

std::vector<Detection> OpenCvDetector::detect(const cv::Mat& image, const Options& options) {
  std::vector<cv::Rect> boxes;
  std::vector<int> neighbors;
  classifier_.detectMultiScale(image, boxes, neighbors, options.scale_factor, options.min_neighbors, 0,
                               {options.min_size.width, options.min_size.height},
                               {options.max_size.width, options.max_size.height});
  std::vector<Detection> found;
  found.reserve(boxes.size());
  for (const cv::Rect& box : boxes) {
    found.push_back(
        {{box.x, box.y, box.width, box.height}, options.min_neighbors > 0 ? neighbors[found.size()] : 1});
  }
  return found;
}

void require_same(std::vector<Detection> ours, std::vector<Detection> opencvs) {
  const auto key = [](const Detection& found) {
    return std::tuple(found.box.x, found.box.y, found.box.width, found.box.height, found.neighbors);
  };
  std::ranges::sort(ours, {}, key);
  std::ranges::sort(opencvs, {}, key);
  if (std::ranges::equal(ours, opencvs, {}, key, key)) return;
  throw std::runtime_error(
      std::format("our {} detections differ from OpenCV's {}", ours.size(), opencvs.size()));
}

double median_ms(const std::function<void()>& call, double seconds) {
  using Clock = std::chrono::steady_clock;
  std::vector<double> times;
  double total = 0;
  while (times.empty() || total < 1000 * seconds) {
    const Clock::time_point start = Clock::now();
    call();
    times.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
    total += times.back();
  }
  std::ranges::sort(times);
  return (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
}

}  // namespace haar::bench
