#include "kernels/cuda/plan/bank_order.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace haar::kernels::cuda {
namespace {

using Terms = std::span<Term>;  // Of one node.

constexpr int kPasses = 4;

bool is_padding(Term term) { return weight_of(term) == 0; }

// Which words each of a batch's loads reads. Lanes that read the same word share one access.
class Loads {
 public:
  void add(Terms node, int change) {
    for (int load = 0; load < std::ssize(node); ++load) {
      if (is_padding(node[load])) continue;
      const int word = word_of(node[load]);
      std::uint8_t& readers = readers_[word][load];
      if (readers == 0 || readers + change == 0) words_in_bank_[load][word % kLanes] += change;
      readers += change;
    }
  }

  // A load is as slow as its busiest bank, so clashes cost least when they gather in the same few loads.
  [[nodiscard]] int cost_of_adding(int load, Term term) const {
    constexpr std::array<int, kMaxCorners> kClashCost{3, 4, 8, 16, 24, 32, 32, 32, 32, 32, 32, 32};
    if (is_padding(term)) return 0;
    if (readers_[word_of(term)][load] > 0) return -2;
    const int others = words_in_bank_[load][word_of(term) % kLanes];
    return others * others * kClashCost[load];
  }

 private:
  std::vector<std::array<std::uint8_t, kMaxCorners>> readers_{kWordsInReach};
  std::array<std::array<int, kLanes>, kMaxCorners> words_in_bank_{};
};

void improve_order(Terms terms, const Loads& others) {
  for (int a = 0; a < std::ssize(terms); ++a) {
    for (int b = a + 1; b < std::ssize(terms); ++b) {
      const int as_is = others.cost_of_adding(a, terms[a]) + others.cost_of_adding(b, terms[b]);
      const int swapped = others.cost_of_adding(a, terms[b]) + others.cost_of_adding(b, terms[a]);
      if (swapped <= as_is) std::swap(terms[a], terms[b]);
    }
  }
}

void point_padding_at_used_words(std::span<const Terms> batch) {
  for (int load = 0; load < std::ssize(batch.front()); ++load) {
    const auto user =
        std::ranges::find_if_not(batch, [&](const auto& node) { return is_padding(node[load]); });
    if (user == batch.end()) continue;
    for (const Terms node : batch) {
      if (is_padding(node[load])) node[load] = make_term(word_of((*user)[load]), 0);
    }
  }
}

}  // namespace

void order_terms_by_bank(std::span<const Terms> nodes) {
  Loads loads;
  for (std::size_t first = 0; first < nodes.size(); first += kLanes) {
    const std::span<const Terms> batch = nodes.subspan(first, kLanes);
    for (int pass = 0; pass < kPasses; ++pass) {
      for (const Terms node : batch) {
        if (pass > 0) loads.add(node, -1);
        improve_order(node, loads);
        loads.add(node, 1);
      }
    }
    for (const Terms node : batch) loads.add(node, -1);
    point_padding_at_used_words(batch);
  }
}

}  // namespace haar::kernels::cuda
