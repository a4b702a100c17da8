// Gathers photos from all the sources, so that each is there once.
#pragma once

#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "apps/common/input_files.hpp"
#include "apps/labels/entry.hpp"

namespace haar::apps {

/// A photo that is named twice must not be background in one place and hold an object in the other.
class Collection {
 public:
  /// None of the `outputs` may be a file that is read.
  explicit Collection(const std::vector<std::string>& outputs);

  /// Call it before a source is read, so that a file that cannot be read is protected too.
  void protect(const std::string& input);
  void add(const std::string& source, std::vector<Annotation> photos);
  void add(std::vector<Entry> samples);

  /// Throws if two label files disagree about a photo.
  std::vector<Entry> take();

 private:
  struct Source {
    /// A file names a photo more directly than a folder, and a folder than its parent.
    std::size_t directness;
    std::set<std::string> classes = {};
  };
  /// What one label file says of a photo, or else what is assumed of it.
  struct Account {
    Annotation annotation;
    std::size_t source;
  };

  void refuse_outputs() const;
  [[nodiscard]] bool is_earlier_output(const std::string& path) const;
  void merge(std::vector<Account>& known, Account account) const;
  [[nodiscard]] bool complement(const Account& a, const Account& b) const;
  [[nodiscard]] Annotation settled(std::vector<Account> accounts) const;

  std::vector<std::string> outputs_;
  InputFiles inputs_;
  std::vector<Source> sources_;
  std::vector<Entry> entries_;
  std::vector<std::vector<Account>> accounts_;            // By entry. A sample has none.
  std::unordered_map<std::string, std::size_t> indices_;  // Of the entries, by full path.
};

}  // namespace haar::apps
