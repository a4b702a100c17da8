#include "apps/haarcam/overlay.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "apps/common/drawing.hpp"
#include "apps/haarcam/images.hpp"

namespace haar::apps {
namespace {

constexpr int kFont = cv::FONT_HERSHEY_SIMPLEX;
constexpr double kTextScale = 0.5;
constexpr int kLineHeight = 28;
constexpr int kPadding = 12;

constexpr Rgb kDark = {24, 26, 30};
constexpr Rgb kLight = {235, 238, 240};
constexpr Rgb kDim = {150, 156, 165};

cv::Scalar bgr(Rgb colour) { return cv::Vec3d(colour[2], colour[1], colour[0]); }

int text_width(const std::string& text) { return cv::getTextSize(text, kFont, kTextScale, 1, nullptr).width; }

// In a line of `kLineHeight` that begins at `corner`.
void draw_text(cv::Mat& image, const std::string& text, cv::Point corner, Rgb colour) {
  cv::putText(image, text, corner + cv::Point(0, 19), kFont, kTextScale, bgr(colour), 1, cv::LINE_AA);
}

// A round-ended tag that sits on the top edge of the box.
void draw_number(cv::Mat& image, const Face& face, Rgb colour) {
  const std::string text = std::to_string(face.id);
  const int unit = line_width(picture_of(image));
  const int radius = 5 * unit;
  const double scale = 0.25 * unit;
  const int stroke = std::max(1, unit - 1);
  const cv::Size size = cv::getTextSize(text, kFont, scale, stroke, nullptr);
  const Box box = bounds_of(face);
  const cv::Point left(box.x + radius, std::max(radius, box.y - radius - unit));
  const cv::Point right = left + cv::Point(std::max(0, size.width - radius), 0);
  cv::line(image, left, right, bgr(colour), 2 * radius, cv::LINE_AA);
  const cv::Point origin = (left + right + cv::Point(stroke - size.width, size.height - stroke)) / 2;
  cv::putText(image, text, origin, kFont, scale, bgr(kDark), stroke, cv::LINE_AA);
}

}  // namespace

void draw_faces(cv::Mat& image, std::span<const Face> faces) {
  for (const Face& face : faces) {
    const Rgb colour = palette_colour(face.id - 1);
    draw_detection(picture_of(image), face, colour);
    draw_number(image, face, colour);
  }
}

cv::Mat with_status_bar(const cv::Mat& image, const std::string& status, const std::string& hint) {
  cv::Mat result;
  cv::copyMakeBorder(image, result, 0, kLineHeight, 0, 0, cv::BORDER_CONSTANT, bgr(kDark));
  draw_text(result, status, {kPadding, image.rows}, kLight);
  const int hint_left = image.cols - kPadding - text_width(hint);
  if (hint_left > 2 * kPadding + text_width(status)) draw_text(result, hint, {hint_left, image.rows}, kDim);
  return result;
}

void draw_keys(cv::Mat& image, std::span<const KeyHelp> keys) {
  constexpr int kKeyWidth = 80;
  constexpr int kPanelWidth = 300;
  const cv::Rect panel(kPadding, kPadding, kPanelWidth,
                       static_cast<int>(keys.size()) * kLineHeight + kPadding);
  image(panel & cv::Rect({}, image.size())) *= 0.2;
  cv::Point corner = panel.tl() + cv::Point(kPadding, kPadding / 2);
  for (const auto& [key, action] : keys) {
    draw_text(image, key, corner, palette_colour(0));
    draw_text(image, action, corner + cv::Point(kKeyWidth, 0), kLight);
    corner.y += kLineHeight;
  }
}

}  // namespace haar::apps
