#include "tests/detector/oracle.hpp"

#include <algorithm>
#include <haardetect/opencv.hpp>
#include <opencv2/objdetect.hpp>

#include "tests/support/limits.hpp"

namespace haar::test {
namespace {

// OpenCV's grouping takes quadratic time.
constexpr std::size_t kMostHitsToGroup = 20'000;

// No one call gives both neighbours and scores.
std::vector<Detection> ask(cv::CascadeClassifier& classifier, const Question& question, int min_neighbors,
                           bool with_scores) {
  const Options& options = question.options;
  const cv::Size least(options.min_size.width, options.min_size.height);
  const cv::Size most(options.max_size.width, options.max_size.height);
  std::vector<cv::Rect> boxes;
  std::vector<int> neighbors;
  std::vector<int> levels;
  std::vector<double> scores;
  if (min_neighbors > 0 || !with_scores) {
    classifier.detectMultiScale(question.image, boxes, neighbors, options.scale_factor, min_neighbors, 0,
                                least, most);
  }
  if (with_scores) {
    classifier.detectMultiScale(question.image, boxes, levels, scores, options.scale_factor, min_neighbors, 0,
                                least, most, true);
  }
  neighbors.resize(boxes.size(), 1);
  scores.resize(boxes.size());
  return to_detections(boxes, neighbors, scores);
}

void copy_scores(const std::vector<Detection>& from, std::vector<Detection>& to) {
  for (std::size_t i = 0; i < std::min(from.size(), to.size()); ++i) to[i].score = from[i].score;
}

Answer reference_answer(const Trial& trial, const Question& question) {
  return VariantDetector({}, trial.cascade).detect(haar::view_of(question.image), question.options);
}

// The scalar reference supplies only what OpenCV cannot.
Answer answer(cv::CascadeClassifier& classifier, const Trial& trial, const Question& question) {
  // Asked for scores, OpenCV takes the flat windows of a one-stage Haar cascade for hits.
  const bool has_scores = trial.cascade->stages.size() > 1 || trial.cascade->kind == model::FeatureKind::lbp;
  Answer answer{ask(classifier, question, 0, has_scores), {}};
  if (answer.hits.empty()) return answer;
  const bool has_groups = answer.hits.size() <= kMostHitsToGroup;
  if (has_groups) answer.groups = ask(classifier, question, question.options.min_neighbors, has_scores);
  if (has_scores && has_groups) return answer;

  const Answer reference = reference_answer(trial, question);
  if (!has_groups) answer.groups = reference.groups;
  if (!has_scores) {
    copy_scores(reference.hits, answer.hits);
    copy_scores(reference.groups, answer.groups);
  }
  return answer;
}

}  // namespace

std::vector<Detection> to_detections(const std::vector<cv::Rect>& boxes, const std::vector<int>& neighbors,
                                     const std::vector<double>& scores) {
  std::vector<Detection> found;
  found.reserve(boxes.size());
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    found.push_back({{boxes[i].x, boxes[i].y, boxes[i].width, boxes[i].height}, neighbors[i], scores[i]});
  }
  return found;
}

std::vector<Trial> answered_by_opencv(std::vector<Trial> trials) {
  cv::setNumThreads(0);  // On several threads its order varies.
  Threads(0).for_each(static_cast<int>(trials.size()), [&](int index) {
    Trial& trial = trials[index];
    // OpenCV's loader moves its tables for every tree, which a sanitizer's allocator draws out to minutes.
    const bool asks_opencv = !kIsSanitized || trial.cascade->roots.size() < 20'000;
    cv::CascadeClassifier classifier;
    if (asks_opencv) classifier.load(trial.file);
    for (Question& question : trial.questions) {
      question.options.order = Order::scan;
      question.options.lenient = true;
      question.expected =
          asks_opencv ? answer(classifier, trial, question) : reference_answer(trial, question);
    }
  });
  return trials;
}

}  // namespace haar::test
