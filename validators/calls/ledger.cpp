#include "validators/calls/ledger.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <functional>
#include <system_error>

#include "validators/hash.hpp"

namespace cubscope {
namespace {

using Counter = std::atomic<std::uint64_t>;
static_assert(Counter::is_always_lock_free, "only lock-free atomics work across processes");

/// Longer text is cut.
template <std::size_t capacity>
struct Text {
  std::array<char, capacity> characters;

  void set(std::string_view text) { text.copy(characters.data(), capacity - 1); }
  [[nodiscard]] std::string get() const {
    return {characters.begin(), std::ranges::find(characters, '\0')};
  }
};

struct FindingSlot {
  Counter count;
  Rule rule;
  Severity severity;
  bool provisional;
  int line;
  Text<128> api;
  Text<1024> file;
  Text<2048> message;
  Text<1024> fix;
};

struct CallSlot {
  Counter made;
  Counter validated;
  Text<128> api;
};

/// A hash table that only grows. All zeros is an empty one.
template <class Slot, std::size_t capacity>
class Table {
 public:
  struct Found {
    Slot* slot;  ///< Null if the table is full.
    bool is_new;
  };

  template <class Fill>
  Found find_or_add(std::uint64_t hash, Fill fill) {
    const std::uint64_t key = hash | 1;
    for (std::size_t probe = 0; probe < capacity; ++probe) {
      const std::size_t index = ((hash >> 1) + probe) % capacity;
      std::uint64_t owner = keys_[index];
      if (owner == 0 && keys_[index].compare_exchange_strong(owner, key)) {
        fill(slots_[index]);
        published_[size_++] = index + 1;
        return {&slots_[index], true};
      }
      if (owner == key) {
        return {&slots_[index], false};
      }
    }
    return {nullptr, false};
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (const Counter& number : published_) {
      if (const std::uint64_t index = number - 1; index < capacity) {
        visit(slots_[index]);
      }
    }
  }

 private:
  Counter size_;
  std::array<Counter, capacity> keys_;
  std::array<Counter, capacity> published_;
  std::array<Slot, capacity> slots_;
};

std::uint64_t hash_of(std::string_view text) { return std::hash<std::string_view>{}(text); }

[[noreturn]] void fail(const std::string& action) {
  throw std::system_error(errno, std::generic_category(), action);
}

}  // namespace

struct Ledger::Pages {
  Counter processes;
  Counter unobserved;
  Counter suppressed;
  Counter dropped;
  Table<CallSlot, 256> calls;
  Table<FindingSlot, most_findings> findings;

  auto find_or_add(const Finding& finding, bool provisional) {
    const std::uint64_t kind = mix(
        mix(static_cast<std::uint64_t>(finding.rule), static_cast<std::uint64_t>(finding.severity)),
        provisional ? 1 : 0);
    const std::uint64_t site = mix(mix(hash_of(finding.file), hash_of(finding.api)),
                                   static_cast<std::uint64_t>(finding.line));
    return findings.find_or_add(mix(site, kind), [&](FindingSlot& slot) {
      slot.rule = finding.rule;
      slot.severity = finding.severity;
      slot.provisional = provisional;
      slot.line = finding.line;
      slot.api.set(finding.api);
      slot.file.set(finding.file);
      slot.message.set(finding.message);
      slot.fix.set(finding.fix);
    });
  }
};

void Ledger::Unmap::operator()(Pages* pages) const { munmap(pages, sizeof(Pages)); }

void Ledger::map(int flags, int descriptor) {
  void* pages = mmap(nullptr, sizeof(Pages), PROT_READ | PROT_WRITE, flags, descriptor, 0);
  if (pages == MAP_FAILED) {
    fail("mapping the list of findings");
  }
  pages_.reset(static_cast<Pages*>(pages));
}

Ledger::Ledger() { map(MAP_PRIVATE | MAP_ANONYMOUS, -1); }

Ledger::Ledger(const std::string& path) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "r+e"), std::fclose);
  if (!file || ftruncate(fileno(file.get()), sizeof(Pages)) != 0) {
    fail("opening " + path);
  }
  map(MAP_SHARED, fileno(file.get()));
}

bool Ledger::record(const Finding& finding, std::uint64_t count) {
  const auto [slot, is_new] = pages_->find_or_add(finding, false);
  (slot != nullptr ? slot->count : pages_->dropped) += count;
  return is_new;
}

void Ledger::hold(const Finding& finding, bool held) {
  if (FindingSlot* slot = pages_->find_or_add(finding, true).slot) {
    slot->count += held ? 1 : UINT64_MAX;
  }
}

void Ledger::count_call(std::string_view api, Stage stage) {
  const auto name = [&](CallSlot& slot) { slot.api.set(api); };
  if (CallSlot* slot = pages_->calls.find_or_add(hash_of(api), name).slot) {
    ++(stage == Stage::validated ? slot->validated : slot->made);
  }
}

void Ledger::count_process() { ++pages_->processes; }

void Ledger::count_unobserved() { ++pages_->unobserved; }

void Ledger::count_suppressed(std::uint64_t count) { pages_->suppressed += count; }

std::vector<Ledger::Entry> Ledger::entries() const {
  std::vector<Entry> entries;
  pages_->findings.for_each([&](const FindingSlot& slot) {
    entries.push_back({{slot.rule, slot.severity, slot.message.get(), slot.fix.get(),
                        slot.api.get(), slot.file.get(), slot.line},
                       slot.count,
                       slot.provisional});
  });
  return entries;
}

std::vector<Ledger::Calls> Ledger::calls() const {
  std::vector<Calls> calls;
  pages_->calls.for_each(
      [&](const CallSlot& slot) { calls.push_back({slot.api.get(), slot.made, slot.validated}); });
  std::ranges::sort(calls, {}, &Calls::api);
  return calls;
}

Ledger::Totals Ledger::totals() const {
  return {pages_->processes, pages_->unobserved, pages_->suppressed, pages_->dropped};
}

std::string Ledger::closing_words() const {
  std::string text;
  for (const auto& [finding, count, provisional] : entries()) {
    if (provisional && count != 0) {
      text += to_string(finding) + '\n';
    }
    if (count > 1) {
      text += concat(finding.file, ':', finding.line, ": [", name_of(finding.rule), "] occurred ",
                     count, " times\n");
    }
  }
  if (pages_->dropped != 0) {
    text += concat("cubscope: ", pages_->dropped.load(), " findings at sites beyond the first ",
                   most_findings, " are left out\n");
  }
  if (pages_->unobserved != 0) {
    text +=
        "cubscope: CUPTI was not available, so block primitives and the order of streams went "
        "unchecked\n";
  }
  return text;
}

}  // namespace cubscope
