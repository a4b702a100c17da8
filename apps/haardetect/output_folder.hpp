#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "apps/haardetect/inputs.hpp"
#include "apps/haardetect/reserved_files.hpp"

namespace haar::apps {

/// Names and writes the pictures in the folder of -o or of --crops.
///
/// The pictures of an input a.jpg fill a slot: slot 1 is a.jpg, or a-face1.jpg and so on, and slot 2 is
/// a-2.jpg, or a-2-face1.jpg and so on. An input takes the slot that holds its earlier results, or else one
/// that was free when the run began. The nth input of a name takes the nth of those, so that names do not
/// depend on which thread is first. With `force`, a slot counts as free whatever it holds.
class OutputFolder {
 public:
  struct Encoded {
    std::string bytes;
    std::string class_name = {};  ///< Empty for a marked picture.
  };

  /// Makes the folder. It is one of marked pictures if there are no `classes`, and else of their crops.
  OutputFolder(const std::filesystem::path& folder, std::span<const std::string> classes,
               std::span<const Input> inputs, bool force, ReservedFiles& reserved);

  /// The input's name in the folder, before any number is added.
  [[nodiscard]] const std::filesystem::path& wanted_path(std::size_t input) const;

  /// Writes an input's encoded pictures, adding each path to `written`, and removes its other results.
  /// Any number of threads may call it.
  void store(std::size_t input, const std::string& source, std::span<const Encoded> pictures,
             std::vector<std::string>& written);

 private:
  struct Result {
    std::filesystem::path path;
    int slot;
  };

  // The inputs that want one name, and what its slots held when the run began.
  struct Namesakes {
    std::filesystem::path wanted;
    std::size_t count = 0;
    std::mutex mutex;
    bool surveyed = false;
    std::map<int, std::string> owners;           // By slot: the source of all its files, or else empty.
    std::multimap<std::string, Result> results;  // By source.
    std::vector<int> free_slots;
  };

  struct Place {
    Namesakes* namesakes;
    std::size_t rank;
  };

  [[nodiscard]] const std::set<std::string>& listing(const std::filesystem::path& folder);
  [[nodiscard]] std::optional<int> slot_of(const Namesakes& namesakes, const std::string& name) const;
  void survey(Namesakes& namesakes);
  [[nodiscard]] int free_slot(Namesakes& namesakes, std::size_t rank) const;
  [[nodiscard]] bool fill(const Namesakes& namesakes, int slot, std::span<const Encoded> pictures,
                          std::vector<std::string>& written);

  std::vector<std::string> classes_;
  bool force_;
  ReservedFiles* reserved_;
  std::map<std::string, Namesakes> namesakes_;  // By the path wanted.
  std::vector<Place> places_;                   // By input.
  std::mutex listings_mutex_;
  std::map<std::string, std::set<std::string>> listings_;
};

}  // namespace haar::apps
