// FFmpeg's headers, and owners for its objects.
#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
}

#include <array>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <new>
#include <string>
#include <utility>

namespace haar::apps {

/// The unit of every time stamp that has left the demuxer.
inline constexpr AVRational kMicrosecond = {1, AV_TIME_BASE};
inline constexpr std::int64_t kSecond = AV_TIME_BASE;

template <auto Free>
struct FreeWith {
  template <class Object>
  void operator()(Object* object) const {
    Free(&object);
  }
};

using FramePtr = std::unique_ptr<AVFrame, FreeWith<av_frame_free>>;
using PacketPtr = std::unique_ptr<AVPacket, FreeWith<av_packet_free>>;
using CodecPtr = std::unique_ptr<AVCodecContext, FreeWith<avcodec_free_context>>;
using ParametersPtr = std::unique_ptr<AVCodecParameters, FreeWith<avcodec_parameters_free>>;

template <class Object>
Object* allocated(Object* object) {
  if (object == nullptr) throw std::bad_alloc();
  return object;
}

/// For a call that can fail only for lack of memory.
inline void check_memory(int status) {
  if (status < 0) throw std::bad_alloc();
}

inline FramePtr new_frame() { return FramePtr(allocated(av_frame_alloc())); }
inline PacketPtr new_packet() { return PacketPtr(allocated(av_packet_alloc())); }

inline std::string ffmpeg_cause(int status) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(status, text.data(), text.size());
  return text.data();
}

/// Options by name. FFmpeg passes over those that do not apply.
class Dictionary {
 public:
  Dictionary(std::initializer_list<std::pair<const char*, std::string>> entries = {}) {
    for (const auto& [key, value] : entries) set(key, value);
  }
  Dictionary(Dictionary&& other) noexcept : entries_(std::exchange(other.entries_, nullptr)) {}
  ~Dictionary() { av_dict_free(&entries_); }

  void set(const char* key, const std::string& value) {
    check_memory(av_dict_set(&entries_, key, value.c_str(), 0));
  }
  AVDictionary** address() { return &entries_; }

 private:
  AVDictionary* entries_ = nullptr;
};

}  // namespace haar::apps
