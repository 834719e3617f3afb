#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/finding.hpp"

namespace cubscope {

/// A checked program's findings, once a site with a count, and the calls that it made. It lives
/// in memory that `cubscope check` shares with the program and all its children, so it takes no
/// lock and no system call, and nothing is lost when the program dies.
class Ledger {
 public:
  static constexpr std::size_t most_findings = 4096;

  struct Entry {
    Finding finding;
    std::uint64_t count = 0;
    bool provisional = false;  ///< A later call may yet show it to be wrong.
  };

  struct Calls {
    std::string api;
    std::uint64_t made = 0;
    std::uint64_t validated = 0;  ///< Whose results were checked too.
  };

  struct Totals {
    std::uint64_t processes = 0;   ///< That were built with the checker.
    std::uint64_t unobserved = 0;  ///< Of those, the ones whose streams and kernels went unseen.
    std::uint64_t suppressed = 0;
    std::uint64_t dropped = 0;  ///< Findings beyond `most_findings`.
  };

  /// For this process alone.
  Ledger();
  /// Shares the file, which starts out empty. Throws `std::system_error`.
  explicit Ledger(const std::string& path);

  /// True if it is the first of its rule and severity at its site, whose text is the one kept.
  bool record(const Finding& finding, std::uint64_t count = 1);
  /// Enters a provisional finding or withdraws it.
  void hold(const Finding& finding, bool held);

  enum class Stage : std::uint8_t { made, validated };
  void count_call(std::string_view api, Stage stage);
  void count_process();
  void count_unobserved();
  void count_suppressed(std::uint64_t count);

  /// In the order of their first occurrence. Withdrawn ones have a count of 0.
  [[nodiscard]] std::vector<Entry> entries() const;
  [[nodiscard]] std::vector<Calls> calls() const;
  [[nodiscard]] Totals totals() const;

  /// What can be said only at the end: provisional findings, repeats, and what went unrecorded.
  [[nodiscard]] std::string closing_words() const;

 private:
  struct Pages;
  struct Unmap {
    void operator()(Pages* pages) const;
  };

  void map(int flags, int descriptor);

  std::unique_ptr<Pages, Unmap> pages_;
};

}  // namespace cubscope
