// Preloaded, it makes /dev/zero a Video4Linux camera whose raw frames are black and, above 640x480, slow.
// If there is a file camera.jpg, it offers Motion JPEG too, with that picture at the full rate.
#include <dlfcn.h>
#include <linux/videodev2.h>
#include <sys/types.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <thread>

namespace {

constexpr unsigned kBuffers = 16;

struct Camera {
  v4l2_pix_format format{};
  std::array<void*, kBuffers> buffers{};
  unsigned mapped = 0;
  unsigned frames = 0;
  bool maps_next = false;

  [[nodiscard]] bool is_raw() const { return format.pixelformat == V4L2_PIX_FMT_YUYV; }
  [[nodiscard]] unsigned rate() const { return is_raw() && format.width > 640 ? 5 : 30; }
};

Camera& camera() {
  static Camera instance;
  return instance;
}

// Gives how many bytes of camera.jpg it has read.
std::size_t read_picture(void* to, std::size_t room) {
  std::FILE* file = std::fopen("camera.jpg", "rb");
  if (file == nullptr) return 0;
  const std::size_t bytes = std::fread(to, 1, room, file);
  std::fclose(file);
  return bytes;
}

void set_format(v4l2_pix_format& format) {
  char byte = 0;
  if (format.pixelformat != V4L2_PIX_FMT_MJPEG || read_picture(&byte, 1) == 0) {
    format.pixelformat = V4L2_PIX_FMT_YUYV;
  }
  format.field = V4L2_FIELD_NONE;
  format.sizeimage = 2 * format.width * format.height;
  camera() = {format};
}

void deliver(v4l2_buffer& buffer) {
  Camera& self = camera();
  const std::chrono::microseconds step(1'000'000 / self.rate());
  std::this_thread::sleep_for(step);
  const std::int64_t time = step.count() * self.frames;
  buffer.timestamp = {1000 + time / 1'000'000, time % 1'000'000};
  buffer.index = self.frames++ % kBuffers;
  buffer.bytesused =
      self.is_raw() ? self.format.sizeimage : read_picture(self.buffers[buffer.index], self.format.sizeimage);
}

int answer(std::uint32_t request, void* argument) {
  switch (request) {
    case VIDIOC_QUERYCAP:
      static_cast<v4l2_capability*>(argument)->capabilities = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
      break;
    case VIDIOC_G_INPUT:
      *static_cast<int*>(argument) = 0;
      break;
    case VIDIOC_S_FMT:
      set_format(static_cast<v4l2_format*>(argument)->fmt.pix);
      break;
    case VIDIOC_G_STD:
      errno = ENOTTY;
      return -1;
    case VIDIOC_G_PARM:
    case VIDIOC_S_PARM:
      static_cast<v4l2_streamparm*>(argument)->parm.capture.capability = V4L2_CAP_TIMEPERFRAME;
      static_cast<v4l2_streamparm*>(argument)->parm.capture.timeperframe = {1, camera().rate()};
      break;
    case VIDIOC_REQBUFS:
      static_cast<v4l2_requestbuffers*>(argument)->count = kBuffers;
      break;
    case VIDIOC_QUERYBUF:
      static_cast<v4l2_buffer*>(argument)->length = camera().format.sizeimage;
      camera().maps_next = true;
      break;
    case VIDIOC_DQBUF:
      deliver(*static_cast<v4l2_buffer*>(argument));
      break;
    default:
      break;
  }
  return 0;
}

template <class Function>
Function* original(Function* /*ours*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

extern "C" [[gnu::visibility("default")]] int ioctl(int file, unsigned long request, ...) {
  va_list arguments;
  va_start(arguments, request);
  void* argument = va_arg(arguments, void*);
  va_end(arguments);
  if (_IOC_TYPE(request) == 'V') return answer(request, argument);
  return original(ioctl, "ioctl")(file, request, argument);
}

extern "C" [[gnu::visibility("default")]] void* mmap64(void* address, std::size_t bytes, int protection,
                                                       int flags, int file, off64_t offset) {
  void* memory = original(mmap64, "mmap64")(address, bytes, protection, flags, file, offset);
  if (Camera& self = camera(); self.maps_next && bytes == self.format.sizeimage) {
    self.buffers.at(self.mapped++) = memory;
    self.maps_next = false;
  }
  return memory;
}
