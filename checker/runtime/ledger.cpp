#include "checker/runtime/ledger.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <functional>
#include <sstream>
#include <system_error>
#include <tuple>

#include "core/hash.hpp"

namespace cubscope {
// Named, since Ledger::Pages has members of these types and is declared in the header.
// NOLINTBEGIN(misc-use-internal-linkage)
namespace ledger_pages {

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
  Ledger::Condition condition;
  int line;
  Text<128> api;
  Text<1024> file;
  Text<2048> message;
  Text<1024> fix;
  Text<8192> stack;
};

struct TallySlot {
  Counter count;
  Ledger::Tally kind;
  Text<512> name;
  Text<192> detail;
};

/// Tells without a lock whether all the values that it was given are one.
struct Agreement {
  Counter ones;
  Counter zeros;

  void add(std::uint64_t value) {
    ones |= value;
    zeros |= ~value;
  }
  [[nodiscard]] bool holds() const { return (ones ^ zeros) == UINT64_MAX; }
};

struct SiteSlot {
  Counter calls;
  Counter surveyed;
  Counter needed_bits;
  Counter large;
  Agreement type;
  Agreement begin_bit;
  Agreement end_bit;

  [[nodiscard]] SiteHistory history() const {
    SiteHistory site{calls, surveyed, needed_bits, large != 0};
    if (type.holds()) {
      site.type = static_cast<KeyType>(type.ones.load());
    }
    if (begin_bit.holds() && end_bit.holds()) {
      site.given = BitRange{static_cast<int>(begin_bit.ones), static_cast<int>(end_bit.ones)};
    }
    return site;
  }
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

}  // namespace ledger_pages
// NOLINTEND(misc-use-internal-linkage)

namespace {

using namespace ledger_pages;

std::uint64_t hash_of(std::string_view text) { return std::hash<std::string_view>{}(text); }

std::uint64_t hash_of(std::string_view api, std::string_view file, int line) {
  return mix(mix(hash_of(file), hash_of(api)), static_cast<std::uint64_t>(line));
}

/// A line a frame: its offset, and its module if that is not the one before.
std::string stack_to_text(const CallStack& stack) {
  std::string text;
  const std::string* module = nullptr;
  for (const ModuleAddress& frame : stack) {
    text += concat(frame.offset,
                   module != nullptr && *module == frame.module ? "" : ' ' + frame.module, '\n');
    module = &frame.module;
  }
  return text;
}

CallStack stack_from_text(const std::string& text) {
  CallStack stack;
  std::istringstream lines(text);
  ModuleAddress frame;
  for (std::string module; lines >> frame.offset && std::getline(lines, module);) {
    frame.module = module.empty() ? frame.module : module.substr(1);
    stack.push_back(frame);
  }
  return stack;
}

Ledger::Entry entry_of(const FindingSlot& slot) {
  return {{slot.rule, slot.severity, slot.message.get(), slot.fix.get(), slot.api.get(),
           slot.file.get(), slot.line},
          slot.count,
          slot.condition,
          stack_from_text(slot.stack.get())};
}

/// Its message is about one call, and its fix about all of the site's.
bool needs_wider_range(const Finding& finding) {
  return finding.rule == Rule::bit_range && finding.severity != Severity::error;
}

[[noreturn]] void fail(const std::string& action) {
  throw std::system_error(errno, std::generic_category(), action);
}

}  // namespace

struct Ledger::Pages {
  Counter processes;
  Counter unobserved;
  Counter suppressed;
  Counter dropped;
  Counter closed;
  Counter lost_tallies;
  Table<TallySlot, 4096> tallies;
  Table<SiteSlot, most_findings> sites;
  Table<FindingSlot, most_findings> findings;

  SiteSlot* site(std::string_view api, std::string_view file, int line) {
    return sites.find_or_add(hash_of(api, file, line), [](SiteSlot& /*zeros*/) {}).slot;
  }

  auto find_or_add(const Finding& finding, const CallStack& stack, Condition condition) {
    const std::uint64_t kind = mix(
        mix(static_cast<std::uint64_t>(finding.rule), static_cast<std::uint64_t>(finding.severity)),
        // Calls that draw different advice do not agree on any.
        condition == Condition::if_in_every_call ? hash_of(finding.fix)
                                                 : static_cast<std::uint64_t>(condition));
    std::uint64_t place = hash_of(finding.api, finding.file, finding.line);
    if (condition == Condition::at_once) {
      place = mix(place, hash_of(stack_to_text(stack)));
    }
    return findings.find_or_add(mix(place, kind), [&](FindingSlot& slot) {
      slot.rule = finding.rule;
      slot.severity = finding.severity;
      slot.condition = condition;
      slot.line = finding.line;
      slot.api.set(finding.api);
      slot.file.set(finding.file);
      slot.message.set(finding.message);
      slot.fix.set(finding.fix);
      slot.stack.set(stack_to_text(stack));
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
  if (!file) {
    fail("opening " + path);
  }
  // A write to a hole would end the program once the disk is full. Only the first finds it empty.
  if (lseek(fileno(file.get()), 0, SEEK_END) < static_cast<off_t>(sizeof(Pages))) {
    if (const int error = posix_fallocate(fileno(file.get()), 0, sizeof(Pages)); error != 0) {
      throw std::system_error(error, std::generic_category(), "making room in " + path);
    }
  }
  map(MAP_SHARED, fileno(file.get()));
}

bool Ledger::record(const Finding& finding, const CallStack& stack, std::uint64_t count) {
  const auto [slot, is_new] = pages_->find_or_add(finding, stack, Condition::at_once);
  (slot != nullptr ? slot->count : pages_->dropped) += count;
  return is_new;
}

void Ledger::hold(const Finding& finding, const CallStack& stack, Condition condition, bool held) {
  FindingSlot* slot = pages_->find_or_add(finding, stack, condition).slot;
  if (slot != nullptr || finding.severity != Severity::note) {
    (slot != nullptr ? slot->count : pages_->dropped) += held ? 1 : UINT64_MAX;
  }
}

void Ledger::count_call_at(std::string_view api, std::string_view file, int line) {
  if (SiteSlot* slot = pages_->site(api, file, line)) {
    ++slot->calls;
  }
}

void Ledger::add_survey(std::string_view api, std::string_view file, int line,
                        const KeySurvey& survey) {
  if (SiteSlot* slot = pages_->site(api, file, line)) {
    slot->needed_bits |= survey.needed_bits;
    slot->large |= survey.is_large ? 1 : 0;
    slot->type.add(static_cast<std::uint64_t>(survey.type));
    slot->begin_bit.add(static_cast<std::uint64_t>(survey.given.begin));
    slot->end_bit.add(static_cast<std::uint64_t>(survey.given.end));
    ++slot->surveyed;
  }
}

void Ledger::tally(Tally kind, std::string_view name, std::string_view detail, std::int64_t count) {
  const auto fill = [&](TallySlot& slot) {
    slot.kind = kind;
    slot.name.set(name);
    slot.detail.set(detail);
  };
  const std::uint64_t hash = hash_of(name, detail, static_cast<int>(kind));
  if (TallySlot* slot = pages_->tallies.find_or_add(hash, fill).slot) {
    slot->count += static_cast<std::uint64_t>(count);
  } else {
    ++pages_->lost_tallies;
  }
}

void Ledger::count_process() { ++pages_->processes; }

void Ledger::count_unobserved() { ++pages_->unobserved; }

void Ledger::count_suppressed(std::uint64_t count) { pages_->suppressed += count; }

void Ledger::close() { pages_->closed = 1; }

bool Ledger::is_closed() const { return pages_->closed != 0; }

std::vector<Ledger::Entry> Ledger::entries() const {
  std::vector<Entry> entries;
  pages_->findings.for_each([&](const FindingSlot& slot) {
    if (slot.condition == Condition::at_once) {
      entries.push_back(entry_of(slot));
    }
  });
  return entries;
}

std::vector<Ledger::Entry> Ledger::conclusions() const {
  std::vector<Entry> entries;
  pages_->findings.for_each([&](const FindingSlot& slot) {
    Entry entry = entry_of(slot);
    Finding& finding = entry.finding;
    const SiteSlot* of_site = pages_->site(finding.api, finding.file, finding.line);
    const SiteHistory site = of_site != nullptr ? of_site->history() : SiteHistory{};
    bool holds = entry.count != 0;
    if (needs_wider_range(finding)) {
      finding.fix = advise_wider_range(site);
    } else if (entry.condition == Condition::if_in_every_call) {
      holds = entry.count == site.calls;
    } else if (entry.condition == Condition::by_key_surveys ||
               entry.condition == Condition::by_allocations) {
      const std::optional<Finding> advice = entry.condition == Condition::by_allocations
                                                ? advise_allocator(entry.count)
                                                : advise_narrower_range(site, finding.api);
      holds = advice.has_value();
      finding.message = advice.value_or(finding).message;
      finding.fix = advice.value_or(finding).fix;
    }
    if (holds) {
      entries.push_back(std::move(entry));
    }
  });
  return entries;
}

std::vector<Ledger::Count> Ledger::counts(Tally kind) const {
  std::vector<Count> counts;
  pages_->tallies.for_each([&](const TallySlot& slot) {
    if (slot.kind == kind && slot.count != 0) {
      counts.push_back({slot.name.get(), slot.detail.get(), slot.count});
    }
  });
  if (kind == Tally::failures && pages_->lost_tallies != 0) {
    counts.push_back({"the summary has no room for more names", "", pages_->lost_tallies});
  }
  std::ranges::sort(counts, {}, [](const Count& one) { return std::tie(one.name, one.detail); });
  return counts;
}

Ledger::Totals Ledger::totals() const {
  return {pages_->processes, pages_->unobserved, pages_->suppressed, pages_->dropped};
}

std::string Ledger::closing_words(const std::vector<Entry>& conclusions) const {
  std::string text;
  for (const auto& [finding, count, condition, stack] : conclusions) {
    if (condition != Condition::at_once) {
      text += to_string(finding) + '\n';
    } else if (needs_wider_range(finding)) {
      text += concat(finding.file, ':', finding.line, ": [bit-range] fix: ", finding.fix, '\n');
    }
    if (count > 1) {
      text += concat(finding.file, ':', finding.line, via_callers(finding), ": [",
                     name_of(finding.rule), "] occurred ", count, " times\n");
    }
  }
  if (pages_->dropped != 0) {
    text += concat("cubscope: ", pages_->dropped.load(), " findings at sites beyond the first ",
                   most_findings, " are left out\n");
  }
  if (pages_->unobserved != 0) {
    text +=
        "cubscope: another tool had CUPTI, which serves one at a time. From then on, collectives, "
        "the order of streams and Thrust's allocations went unchecked, and unchecked kernels are "
        "not listed\n";
  }
  return text;
}

}  // namespace cubscope
