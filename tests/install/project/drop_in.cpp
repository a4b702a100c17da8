// A program in the style of OpenCV's samples, in C++11, whose only change is the `haar::` before one name.
#include <haardetect/opencv.hpp>
#include <iostream>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/objdetect.hpp>

// NOLINTBEGIN(google-build-using-namespace)
using namespace cv;
using namespace std;
// NOLINTEND(google-build-using-namespace)

namespace {

vector<Rect> find_in(const UMat& image, haar::CascadeClassifier& classifier, int smallest) {
  vector<Rect> found;
  classifier.detectMultiScale(image, found, 1.1, 2, 0 | CASCADE_SCALE_IMAGE, Size(smallest, smallest));
  return found;
}

}  // namespace

int main(int /*argc*/, char** argv) try {
  haar::CascadeClassifier faces;
  haar::CascadeClassifier eyes;
  if (!faces.load(string("frontalface_alt2")) || !eyes.load("eye") || faces.isOldFormatCascade()) return 1;
  const Mat photo = imread(argv[1]);
  UMat grey;
  cvtColor(photo.getUMat(ACCESS_READ), grey, COLOR_BGR2GRAY);
  for (const Rect& face : find_in(grey, faces, 0)) {
    if (!eyes.empty() && !find_in(grey(face), eyes, 20).empty()) cout << face << '\n';
  }

  haar::Options options;
  options.min_size = Size(60, 60);
  return haar::detect(photo).empty() || haar::detect(photo, options).empty() ? 1 : 0;
} catch (const exception& error) {
  cerr << error.what() << '\n';
  return 1;
}
