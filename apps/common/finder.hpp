#pragma once

#include <haardetect/search.hpp>
#include <vector>

#include "apps/common/options.hpp"
#include "apps/common/picture.hpp"

namespace haar::apps {

/// A detector that searches as the command line says. Any number of threads may use it.
class Finder {
 public:
  /// Throws for a bad cascade, option or backend, so that no picture is blamed for it.
  explicit Finder(SearchOptions options);

  [[nodiscard]] std::vector<Finding> find(const Picture& picture) const;
  /// The same search on another backend.
  [[nodiscard]] Finder on(Backend backend) const;

  [[nodiscard]] Backend backend() const { return search_.backend(); }
  [[nodiscard]] int threads() const { return search_.threads(); }

 private:
  SearchOptions options_;
  SearchPlan plan_;
  Search search_;
};

}  // namespace haar::apps
