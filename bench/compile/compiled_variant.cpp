#include "bench/compile/compiled_variant.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>
#include <thread>

namespace cubscope {
namespace {

using Run = cudaError_t (*)(void*, std::size_t&, cudaStream_t, const std::uint64_t*);

/// The library stays loaded: its runtime has registered its kernels with the driver.
Run load(const EntryPoint& entry) {
  const std::unique_ptr<void, int (*)(void*)> library(
      dlopen(entry.library.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE), dlclose);
  void* const function = library ? dlsym(library.get(), entry.symbol.c_str()) : nullptr;
  if (function == nullptr) {
    throw std::runtime_error(concat("loading the variant: ", dlerror()));
  }
  return reinterpret_cast<Run>(function);
}

std::string cpp_type(KeyType type) {
  switch (type) {
    case KeyType::f16:
      return "__half";
    case KeyType::bf16:
      return "__nv_bfloat16";
    case KeyType::f32:
      return "float";
    case KeyType::f64:
      return "double";
    default:
      return concat(is_signed_integer(type) ? "std::int" : "std::uint", bit_width(type), "_t");
  }
}

}  // namespace

std::string Call::arguments() const {
  std::string names;
  for (const Operand& operand : operands) {
    names += (names.empty() ? "" : ", ") + operand.name;
  }
  return names;
}

void Call::alias(const char* name, KeyType type) {
  types.push_back(concat("using ", name, " = ", cpp_type(type), ';'));
  if (is_short_float(type)) {
    headers.insert(type == KeyType::f16 ? "cuda_fp16.h" : "cuda_bf16.h");
  }
}

const OnDemand* on_demand_of(const Configuration& configuration) {
  const auto& all = configuration.family->on_demand;
  const auto found = all.find(configuration.variant->name);
  return found == all.end() ? nullptr : found->second.get();
}

Objection objection_once_compiled(const Configuration& configuration) {
  Variant variant = *configuration.variant;
  variant.is_compiled_on_demand = on_demand_of(configuration) != nullptr;
  return Configuration{configuration.family, &variant, configuration.params, "",
                       configuration.invalid}
      .objection();
}

bool needs_compiling(const Configuration& configuration) {
  const OnDemand* on_demand = on_demand_of(configuration);
  if (on_demand == nullptr || configuration.variant->is_compiled_on_demand ||
      objection_once_compiled(configuration)) {
    return false;
  }
  const std::vector<std::string>& built = on_demand->built_types;
  return !configuration.variant->run || configuration.objection() ||
         (!built.empty() && std::ranges::count(built, configuration.params.text("type")) == 0);
}

Source source_of(const Call& call, const std::string& statement) {
  std::string operands;
  for (std::size_t i = 0; i < call.operands.size(); ++i) {
    operands += fmt::format("  const auto {} = from_word<{}>(words[{}]);\n", call.operands[i].name,
                            call.operands[i].type, i);
  }
  return {
      call.headers,
      fmt::format("{}\n{}\ncudaError_t run(void* scratch, std::size_t& bytes, cudaStream_t stream, "
                  "const std::uint64_t* words) {{\n{}  {}\n}}",
                  fmt::join(call.types, "\n"), call.definitions, operands, statement)};
}

Source source_of(const Call& call) {
  return source_of(
      call, fmt::format("return {}(scratch, bytes, {}, stream);", call.function, call.arguments()));
}

Configuration compiled_as(Configuration configuration, const Source& source,
                          const Compiler& compiler) {
  const OnDemand& on_demand = *configuration.family->on_demand.at(configuration.variant->name);
  Variant variant = *configuration.variant;
  variant.is_compiled_on_demand = true;
  variant.run = [&on_demand, operands = on_demand.call(configuration.params).operands,
                 entry = compiler.entry_point(source)](Problem& problem, Trial& trial) {
    const Run run = load(entry);
    const Binding binding = on_demand.bind(problem, trial);
    std::vector<std::uint64_t> words(operands.size());
    std::ranges::transform(operands, words.begin(),
                           [&](const Call::Operand& one) { return binding.words.at(one.name); });
    trial.measure_two_phase(
        [&](void* scratch, std::size_t& bytes) {
          return run(scratch, bytes, trial.stream(), words.data());
        },
        binding.traits);
  };
  configuration.replace_variant(std::move(variant));
  return configuration;
}

CompiledPlan compile_in_place(const std::vector<Configuration*>& configurations, Compiler& compiler,
                              Seconds limit, const std::function<void()>& before_waiting) {
  std::vector<Source> sources;
  std::set<std::string> distinct;
  for (const Configuration* one : configurations) {
    distinct.insert(sources.emplace_back(source_of(on_demand_of(*one)->call(one->params))).text);
  }
  const Interrupts interrupts;
  CompiledPlan plan;
  // Few to a file, so that the first are ready though the time runs out.
  constexpr std::size_t most_per_file = 4;
  compiler.submit(
      sources, std::clamp<std::size_t>((distinct.size() + compiler.cores() - 1) / compiler.cores(),
                                       1, most_per_file));
  if (compiler.is_busy()) {
    before_waiting();
  }
  for (const Stopwatch stopwatch; compiler.is_busy() && !plan.signal && stopwatch.elapsed() < limit;
       plan.signal = interrupts.take()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    compiler.poll();
  }
  compiler.cancel();
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (const EntryPoint entry = compiler.entry_point(sources[i]);
        compiler.state_of(entry) == Compiler::State::ready) {
      *configurations[i] = compiled_as(*configurations[i], sources[i], compiler);
    } else {
      plan.errors.push_back(compiler.error_of(entry));
    }
  }
  return plan;
}

}  // namespace cubscope
