#include "tuner/tuner.hpp"

#include <fmt/format.h>

#include "bench/compile/compiled_variant.hpp"
#include "tuner/confirmation.hpp"
#include "tuner/screening.hpp"

namespace cubscope {
namespace {

/// Our own kernel, and what the user would lose or gain by another CCCL alone.
class Peers {
 public:
  explicit Peers(const Subject& subject) : subject_(subject) {
    const Configuration& tuned = subject.configuration;
    if (const Variant* fast = tuned.family->find_variant("fast")) {
      own_ = configure(*tuned.family, *fast, tuned.params, tuned.keys);
      if (needs_compiling(*own_)) {
        source_ = source_of(on_demand_of(*own_)->call(own_->params));
        subject.compiler.submit({*source_}, 1);
      }
    }
  }

  /// Once the compiler is done.
  [[nodiscard]] Plan plan() const {
    Plan peers;
    const std::string& built = subject_.context.build.cub;
    if (Configuration older = subject_.configuration;
        !needs_compiling(older) && built != subject_.compiler.toolchain().cub()) {
      Variant variant = *older.variant;
      variant.api = concat("CUB ", built, "'s policy");
      older.replace_variant(std::move(variant));
      peers.push_back(std::move(older));
    }
    const Compiler& compiler = subject_.compiler;
    if (own_ &&
        (!source_ || compiler.state_of(compiler.entry_point(*source_)) == Compiler::State::ready)) {
      peers.push_back(source_ ? compiled_as(*own_, *source_, compiler) : *own_);
    }
    return peers;
  }

 private:
  const Subject& subject_;
  std::optional<Configuration> own_;
  std::optional<Source> source_;
};

/// Nothing if there is something to confirm.
std::optional<std::string> obstacle_of(const Subject& subject, const Screening& screening,
                                       const Tuning& tuning) {
  if (screening.cubs && !screening.cubs->measurement) {
    return "with CUB's own policy it is " + screening.cubs->outcome();
  }
  if (!screening.fastest_first.empty()) {
    return std::nullopt;
  }
  if (tuning.ended_by == SearchEnd::interrupt) {
    return "no policy had been timed yet";
  }
  if (tuning.ended_by == SearchEnd::budget && tuning.candidates.empty()) {
    return "no policy was compiled and timed within --budget";
  }
  if (!screening.cubs) {
    return "CUB's own policy did not compile: " +
           subject.compiler.error_of(
               subject.compiler.entry_point(subject.code.variant(std::nullopt)));
  }
  return tuning.candidates.empty() ? "its space has no other policy for items of this size"
                                   : "no other policy gave a right result";
}

}  // namespace

bool can_be_tuned(const Configuration& configuration) {
  return on_demand_of(configuration) != nullptr &&
         space_of(configuration.family->name, configuration.variant->name) != nullptr;
}

Tuned tune(const Configuration& configuration, const std::string& selector, Compiler& compiler,
           const Context& context, const TuneOptions& options,
           const std::function<void(double, const std::string&)>& on_progress) {
  Tuned tuned{{.name = configuration.name, .cub_version = compiler.toolchain().cub()}};
  Tuning& tuning = tuned.tuning;
  const Budget budget{options.budget};
  const PolicySpace& space = *space_of(configuration.family->name, configuration.variant->name);
  const Subject subject{
      configuration,
      space,
      shape_of(configuration, options.run.seed),
      {space, on_demand_of(configuration)->call(configuration.params), compiler.architecture()},
      compiler,
      context,
      options.run,
      [&](const std::string& step) {
        on_progress(budget.since_start.elapsed() / budget.limit, step);
      }};
  subject.on_progress("reading CUB's policy");
  compiler.submit({subject.code.variant(std::nullopt)}, 1);
  const Peers peers(subject);
  const Policy cubs = subject.code.cubs_policy(compiler);
  tuning.policy = tuning.cub_policy = space.describe(cubs);

  const Screening screening = screen(subject, cubs, options.is_exhaustive, budget, tuning);
  tuned.signal = screening.signal;
  tuning.fails = screening.cubs && screening.cubs->fails();
  tuning.obstacle = obstacle_of(subject, screening, tuning);
  try {
    const std::optional<Policy> winner =
        tuning.obstacle ? std::nullopt
                        : confirm(subject, screening.fastest_first, peers.plan(), tuning);
    tuning.policy = space.describe(winner.value_or(cubs));
    tuning.code = tuning.obstacle ? "" : subject.code.to_paste(winner, selector);
    if (winner && space.adds_items && is_float(configuration.params.type())) {
      tuning.notes.emplace_back("It adds in another order, so its sums round differently.");
    }
  } catch (const Interrupted& interrupted) {
    tuned.signal = interrupted.signal;
    tuning.elsewhere.clear();
    tuning.obstacle = concat("the best so far, ",
                             tuning.changes_in(space.describe(screening.fastest_first.front())),
                             ", was not confirmed");
  }
  tuning.seconds = budget.since_start.elapsed().count();
  return tuned;
}

}  // namespace cubscope
