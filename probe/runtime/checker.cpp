#include "probe/runtime/checker.hpp"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "core/check_reasons.hpp"
#include "gpu/cuda_error.hpp"
#include "probe/inspections/inspection.hpp"
#include "probe/rules/argument_rules.hpp"
#include "probe/rules/memory_rules.hpp"

namespace cubscope {
namespace {

using Tally = Ledger::Tally;
using Standing = Ledger::Standing;

thread_local int calls_under_way = 0;

struct CallScope {
  CallScope() { ++calls_under_way; }
  CallScope(const CallScope&) = delete;
  CallScope& operator=(const CallScope&) = delete;
  ~CallScope() { --calls_under_way; }
};

bool has_work(const Call& call) { return call.items.used > 0 || call.segments.used > 0; }

/// A finding there would name a line that the user cannot change.
bool made_by_thrust(const Call& call) {
  return std::string_view(call.site.file).find("thrust/system/cuda/detail/") !=
         std::string_view::npos;
}

void join(std::string& text, const std::string& more) {
  if (text.find(more) == std::string::npos) {
    text += ' ' + more;
  }
}

bool same_kind(const Finding& first, const Finding& second) {
  return first.rule == second.rule && first.severity == second.severity;
}

/// A site has one finding for each rule and severity, which names all the arguments at fault.
Findings merged(const Findings& findings) {
  Findings result;
  for (const Finding& finding : findings) {
    const auto known = std::ranges::find_if(
        result, [&](const Finding& other) { return same_kind(finding, other); });
    if (known == result.end()) {
      result.push_back(finding);
    } else {
      join(known->message, finding.message);
      join(known->fix, finding.fix);
    }
  }
  return result;
}

/// After any other error the data cannot be read safely, or has no right result to compare with.
bool stops_inspection(const Finding& finding) {
  return finding.severity == Severity::error && finding.rule != Rule::overlap;
}

}  // namespace

/// One call that is no size query.
class Checker::Run {
 public:
  Run(Checker& checker, const Call& call)
      : checker_(checker),
        platform_(checker.platform_),
        call_(call),
        declared_bytes_(*call.scratch_bytes),
        capture_(platform_.capture_of(call.stream)) {}

  cudaError_t perform() {
    Findings findings = check_values(call_);
    append(findings, check_capture(call_, capture_));
    append(findings, check_known_bugs(call_, platform_));
    append(findings, check_scratch_order());
    Findings memory = check_memory({});
    not_validated_ = obstacle_to_inspection();
    if (not_validated_ == nullptr) {
      inspect([&] { prepare(findings, memory); });
    }
    append(findings, memory);
    publish(findings);

    const cudaError_t status = invoke();
    if (checker_.lacks_gpu(call_, status)) {
      not_validated_ = for_want_of_a_gpu;
    } else if (status != cudaSuccess) {
      not_validated_ = "the call failed";
      // An error that is already reported explains the status better.
      if (first_error(reported_) == nullptr) {
        publish({explain_status(call_, status, declared_bytes_, need_)});
      }
    } else if (inspection_) {
      inspect([&] { conclude(); });
    }
    checker_.ledger_.tally(not_validated_ == nullptr ? Tally::validated : Tally::not_validated,
                           call_.api, not_validated_ == nullptr ? "" : not_validated_);
    return status;
  }

 private:
  cudaError_t invoke() {
    const CheckingScope program(platform_, false);
    return call_.invoke(call_.closure, call_.scratch, *call_.scratch_bytes);
  }

  [[nodiscard]] std::optional<std::size_t> ask_for_size() const {
    std::size_t bytes = 0;
    // CUB would take a pending error away from the real call.
    if (call_.pending_error != cudaSuccess ||
        call_.invoke(call_.closure, nullptr, bytes) != cudaSuccess) {
      return std::nullopt;
    }
    return bytes;
  }

  Findings check_scratch_order() {
    // A call that needs no scratch asks for one byte.
    if (declared_bytes_ <= 1) {
      return {};
    }
    return checker_.stream_order_.use_scratch(call_, platform_.locate(call_.scratch).begin,
                                              capture_.id);
  }

  Findings check_memory(const Extents& extents) {
    const std::vector<Buffer> buffers = buffers_of(call_, extents);
    Findings findings = check_overlaps(call_, buffers);
    append(findings, check_addresses(platform_, buffers, capture_.active()));
    append(findings, check_scratch(platform_, call_, buffers, capture_.active(), need_));
    return findings;
  }

  /// Null if there is none.
  [[nodiscard]] const char* obstacle_to_inspection() const {
    if (checker_.settings_.level != Level::data) {
      return "level args reads no data";
    }
    if (capture_.active()) {
      return "it was captured in a graph";
    }
    return call_.pending_error != cudaSuccess ? "an earlier error was pending" : nullptr;
  }

  /// Each step reads only what the rules have found sound, and may settle the extents of more.
  void prepare(Findings& findings, Findings& memory) {
    const auto sound = [&] {
      return std::ranges::none_of(findings, stops_inspection) &&
             std::ranges::none_of(memory, stops_inspection);
    };
    not_validated_ = "its arguments have an error";
    if (!sound()) {
      return;
    }
    Inspection& inspection = inspection_.emplace(call_, platform_.executor_on(call_.stream));
    if (is_segmented(call_)) {
      append(findings, inspection.read_segments());
      memory = inspection.extents.segments ? check_memory(inspection.extents) : memory;
    }
    if (sound()) {
      append(findings, inspection.read_inputs());
      hold_advice(inspection);
      memory = inspection.extents.counts ? check_memory(inspection.extents) : memory;
    }
    if (!sound()) {
      inspection_.reset();
    }
  }

  void hold_advice(const Inspection& inspection) {
    if (const std::optional<KeySurvey>& survey = inspection.key_survey) {
      checker_.ledger_.add_survey(call_.api, call_.site.file, call_.site.line, *survey);
      checker_.hold(placed(make_note(Rule::slow_shape, "", ""), call_), Standing::by_key_surveys);
    }
    for (const Finding& advice : inspection.shape_advice) {
      checker_.hold(placed(advice, call_), Standing::if_in_every_call);
    }
  }

  void conclude() {
    if (!inspection_) {
      return;
    }
    Inspection& inspection = *inspection_;
    try {
      inspection.executor.synchronize();
    } catch (const CudaError& error) {
      not_validated_ = "the GPU faulted";
      publish({make_finding(
          Rule::out_of_bounds,
          concat("the GPU faulted during the call (", cudaGetErrorName(error.status()), ")."),
          "mend this call's other findings. If there are none, run compute-sanitizer: an iterator, "
          "an operator or another stream's kernel is at fault.")});
      return;
    }
    if (inspection.read_counts()) {
      publish(check_memory(inspection.extents));
    }
    if (std::ranges::any_of(reported_, stops_inspection)) {
      return;
    }
    publish(inspection.judge_result(first_error(reported_) == nullptr));
    not_validated_ = inspection.overlooked();
  }

  /// The checker's own trouble ends the inspection, and never the program.
  template <class Step>
  void inspect(Step step) {
    try {
      step();
    } catch (const OutOfMemory&) {
      not_validated_ = "no memory was left for a copy of the data";
      inspection_.reset();
      publish({make_note(Rule::surprise,
                         "the data was not checked: no memory is left for a copy of it.",
                         "check a smaller input, or use level args.")});
    } catch (const CudaError& error) {
      not_validated_ = "the checker's own CUDA calls failed";
      inspection_.reset();
      // Without a device, the program hears of that from CUB.
      if (platform_.generation() != 0) {
        publish({make_note(Rule::surprise, concat("the data was not checked: ", error.what(), '.'),
                           "mend any earlier fault. If there is none, build cubscope for this GPU "
                           "(CMAKE_CUDA_ARCHITECTURES).")});
      }
    }
  }

  void publish(const Findings& findings) {
    for (const Finding& finding : merged(findings)) {
      if (std::ranges::none_of(reported_,
                               [&](const Finding& known) { return same_kind(known, finding); })) {
        reported_.push_back(finding);
        checker_.report(placed(finding, call_));
      }
    }
  }

  Checker& checker_;
  Platform& platform_;
  const Call& call_;
  std::size_t declared_bytes_;
  Capture capture_;
  ScratchNeed need_ = [this] { return ask_for_size(); };
  std::optional<Inspection> inspection_;
  Findings reported_;
  const char* not_validated_ = nullptr;  ///< The reason.
};

Checker::Checker(Platform& platform, Ledger& ledger, Settings settings, Announce announce)
    : platform_(platform),
      ledger_(ledger),
      settings_(std::move(settings)),
      announce_(std::move(announce)),
      size_queries_([this](const Finding& finding, bool held) {
        hold(finding, Standing::unless_withdrawn, held);
      }) {}

bool Checker::is_in_call() { return calls_under_way != 0; }

cudaError_t Checker::check(const Call& call) {
  if (made_by_thrust(call)) {
    return call.invoke(call.closure, call.scratch, *call.scratch_bytes);
  }
  if (call.scratch == nullptr) {
    return check_query(call);
  }
  const CallScope in_call;
  ledger_.tally(Tally::calls, call.api);
  if ((call.has_bits || is_segmented(call)) && has_work(call)) {
    ledger_.count_call_at(call.api, call.site.file, call.site.line);
  }
  size_queries_.ran(call);
  const CheckingScope checking(platform_, true);
  return Run(*this, call).perform();
}

// A query's pointers may be anything. They are looked up only to tell whether it was meant to run.
cudaError_t Checker::check_query(const Call& call) {
  const cudaError_t status = call.invoke(call.closure, nullptr, *call.scratch_bytes);
  if (status != cudaSuccess) {
    if (!lacks_gpu(call, status)) {
      report(placed(explain_status(call, status, 0, {}), call));
    }
    return status;
  }
  const CheckingScope checking(platform_, true);
  const std::vector<Buffer> buffers = buffers_of(call, {});
  const auto usable = [&](const Buffer& buffer) {
    return platform_.locate(buffer.operand->data).kind == Allocation::Kind::usable;
  };
  if (has_work(call) && !buffers.empty() && std::ranges::all_of(buffers, usable) &&
      first_error(check_overlaps(call, buffers)) == nullptr) {
    size_queries_.asked(call);
  }
  return status;
}

bool Checker::lacks_gpu(const Call& call, cudaError_t status) {
  const bool lacks = status != cudaSuccess && !platform_.has_gpu();
  if (lacks) {
    ledger_.tally(Tally::failed_without_gpu, call.api);
  }
  return lacks;
}

void Checker::hold(const Finding& finding, Standing standing, bool held) {
  if (!settings_.suppresses(finding)) {
    ledger_.hold(finding, standing, held);
  }
}

void Checker::report(const Finding& finding, std::uint64_t count) {
  if (settings_.suppresses(finding)) {
    ledger_.count_suppressed(count);
  } else if (ledger_.record(finding, count)) {
    announce_(finding);
  }
}

}  // namespace cubscope
