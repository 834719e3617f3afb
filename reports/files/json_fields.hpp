#pragma once

#include "reports/model/results.hpp"

// The file format: each type's keys, listed once for both writing and reading. `field(key, member)`
// is called for each. Released keys keep their names and meanings; a new one must be optional.

namespace cubscope {

void visit_fields(auto& field, Bandwidth& bandwidth) {
  field("read_bytes_per_second", bandwidth.read);
  field("copy_bytes_per_second", bandwidth.copy);
}

void visit_fields(auto& field, GpuInfo& gpu) {
  field("name", gpu.name);
  field("index", gpu.index);
  field("compute_capability", gpu.compute_capability);
  field("multiprocessors", gpu.multiprocessors);
  field("memory_bytes", gpu.memory_bytes);
  field("l2_bytes", gpu.l2_bytes);
  field("sm_clock_mhz", gpu.sm_clock_mhz);
  field("memory_clock_mhz", gpu.memory_clock_mhz);
  field("ecc", gpu.ecc);
  field("driver", gpu.driver);
  field("driver_cuda", gpu.driver_cuda);
  field("uuid", gpu.uuid);
  field("code", gpu.code);
}

void visit_fields(auto& field, Shard& shard) {
  field("index", shard.index);
  field("count", shard.count);
}

void visit_fields(auto& field, BuildInfo& build) {
  field("cubscope_version", build.version);
  field("commit", build.commit);
  field("toolkit", build.toolkit);
  field("cub_version", build.cub);
  field("compiler", build.compiler);
  field("architectures", build.architectures);
  field("library_build_type", build.build_type);
}

void visit_fields(auto& field, CpuCache& cache) {
  field("type", cache.type);
  field("level", cache.level);
  field("size", cache.size);
  field("num_sharing", cache.num_sharing);
}

void visit_fields(auto& field, HostInfo& host) {
  field("host_name", host.host_name);
  field("num_cpus", host.num_cpus);
  field("mhz_per_cpu", host.mhz_per_cpu);
  field("cpu_scaling_enabled", host.cpu_scaling_enabled);
  field("caches", host.caches);
  field("load_avg", host.load_avg);
}

void visit_fields(auto& field, Context& context) {
  field("date", context.date);
  field("executable", context.executable);
  field("arguments", context.arguments);
  field("complete", context.complete);
  field("suite", context.suite);
  field("seed", context.seed);
  field("cache", context.cache);
  field("launch", context.launch);
  field("rounds", context.rounds);
  field("shard", context.shard);
  field("input", context.input);
  field("is_reference", context.is_reference);
  field("gpu_count", context.gpu_count);
  field("gpu", context.gpu);
  field("no_gpu_reason", context.no_gpu_reason);
  field("gpu_bandwidth", context.gpu_bandwidth);
  field("host_bandwidth", context.host_bandwidth);
  visit_fields(field, context.build);
  visit_fields(field, context.host);
}

void visit_fields(auto& field, Interval& interval) {
  field("low", interval.low);
  field("high", interval.high);
  field("confidence", interval.confidence);
}

void visit_fields(auto& field, Clocks& clocks) {
  field("sm_mhz_min", clocks.sm_mhz_min);
  field("sm_mhz_max", clocks.sm_mhz_max);
  field("throttled_by", clocks.throttled_by);
}

void visit_fields(auto& field, Round& round) {
  field("median", round.median);
  field("order", round.order);
  field("samples", round.samples);
}

void visit_fields(auto& field, SumBits& sums) {
  field("checksum", sums.checksum);
  field("repeat", sums.repeat);
}

void visit_fields(auto& field, Occupancy& occupancy) {
  field("blocks", occupancy.blocks);
  field("share", occupancy.share);
  field("limited_by", occupancy.limited_by);
}

void visit_fields(auto& field, KernelRecord& kernel) {
  field("name", kernel.name);
  field("launches", kernel.launches);
  field("gpu_us", kernel.gpu_us);
  field("grid", kernel.grid);
  field("threads", kernel.threads);
  field("registers", kernel.registers);
  field("shared_bytes", kernel.shared_bytes);
  field("local_bytes", kernel.local_bytes);
  field("occupancy", kernel.occupancy);
}

void visit_fields(auto& field, Measurement& measurement) {
  field("iterations", measurement.iterations);
  field("real_time", measurement.real_time);
  field("cpu_time", measurement.cpu_time);
  field("interval", measurement.interval);
  field("items_per_second", measurement.items_per_second);
  field("bytes_per_second", measurement.bytes_per_second);
  field("bandwidth_ceiling", measurement.bandwidth_ceiling);
  field("bandwidth_share", measurement.bandwidth_share);
  field("temporary_bytes", measurement.temporary_bytes);
  field("device_allocations", measurement.device_allocations);
  field("timing_mode", measurement.timing_mode);
  field("stopped_by", measurement.stopped_by);
  field("clocks", measurement.clocks);
  field("validators", measurement.validators);
  field("rounds", measurement.rounds);
  field("is_floor", measurement.is_floor);
  field("float_sums", measurement.sums);
  field("kernels", measurement.kernels);
  field("kernel_time", measurement.kernel_time);
}

void visit_fields(auto& field, Entry& entry) {
  field("name", entry.name);
  field("family", entry.family);
  field("variant", entry.variant);
  field("api", entry.api);
  field("params", entry.params);
  field("status", entry.status);
  if (entry.status != Status::ok) {
    field("reason", entry.reason);
    if (is_failure(entry.status)) {
      field("known_bug", entry.known_bug);
      field("reproduce", entry.reproduce);
      field("shrunk", entry.shrunk);
    }
    return;
  }
  visit_fields(field, entry.measurement ? *entry.measurement : entry.measurement.emplace());
}

void visit_fields(auto& field, CodePlace& place) {
  field("file", place.file);
  field("line", place.line);
  field("function", place.function);
  field("module", place.module);
}

void visit_fields(auto& field, Finding& finding) {
  field("rule", finding.rule);
  field("severity", finding.severity);
  field("api", finding.api);
  field("file", finding.file);
  field("line", finding.line);
  field("message", finding.message);
  field("fix", finding.fix);
  field("callers", finding.callers);
}

void visit_fields(auto& field, ReportedFinding& reported) {
  field("benchmark", reported.benchmark);
  visit_fields(field, reported.finding);
  field("count", reported.count);
  field("function", reported.function);
  field("known", reported.known);
  field("programs", reported.programs);
}

void visit_fields(auto& field, NamedCount& named) {
  field("name", named.name);
  field("count", named.count);
}

void visit_fields(auto& field, CheckedCalls& calls) {
  field("api", calls.api);
  field("calls", calls.calls);
  field("validated", calls.validated);
  field("not_validated", calls.not_validated);
}

void visit_fields(auto& field, CheckedProgram& program) {
  field("name", program.name);
  field("exit_status", program.exit_status);
  field("signal", program.signal);
  field("status_is_expected", program.status_is_expected);
  field("calls", program.calls);
  field("failure", program.failure);
}

void visit_fields(auto& field, BaselineChanges& changes) {
  field("checked", changes.checked);
  field("gone", changes.gone);
  field("remarks", changes.remarks);
}

void visit_fields(auto& field, CheckSummary& check) {
  field("program", check.program);
  field("level", check.level);
  field("checked", check.checked);
  field("observed", check.observed);
  field("exit_status", check.exit_status);
  field("signal", check.signal);
  field("suppressed", check.suppressed);
  field("dropped", check.dropped);
  field("calls", check.calls);
  field("fail_on", check.fail_on);
  field("collectives", check.collectives);
  field("failed_without_gpu", check.failed_without_gpu);
  field("unchecked_kernels", check.unchecked_kernels);
  field("unchecked_programs", check.unchecked_programs);
  field("programs_to_rebuild", check.programs_to_rebuild);
  field("unchecked_calls", check.unchecked_calls);
  field("inner_calls", check.inner_calls);
  field("sanitizers", check.sanitizers);
  field("unknowns", check.unknowns);
  field("failures", check.failures);
  field("test", check.test);
  field("status_is_expected", check.status_is_expected);
  field("allows_unchecked", check.allows_unchecked);
  field("programs", check.programs);
  field("baseline", check.baseline);
}

void visit_fields(auto& field, SiteKernel& kernel) {
  field("name", kernel.name);
  field("launches", kernel.launches);
  field("gpu_us", kernel.gpu_us);
}

void visit_fields(auto& field, CountRange& range) {
  field("least", range.least);
  field("most", range.most);
}

void visit_fields(auto& field, Advice& advice) {
  field("change", advice.change);
  field("code", advice.code);
  field("before_us", advice.before_us);
  field("after_us", advice.after_us);
  field("saved_us", advice.saved_us);
  field("saves_host_time", advice.saves_host_time);
  field("begin_bit", advice.begin_bit);
  field("end_bit", advice.end_bit);
  field("key_type", advice.key_type);
  field("benchmark", advice.benchmark);
  field("rests_on_data", advice.rests_on_data);
  field("equals", advice.equals);
}

void visit_fields(auto& field, Site& site) {
  field("id", site.id);
  field("api", site.api);
  visit_fields(field, site.place);
  field("callers", site.callers);
  field("is_backward", site.is_backward);
  field("calls", site.calls);
  field("gpu_us", site.gpu_us);
  field("share", site.share);
  field("rounds", site.rounds);
  field("totals", site.totals);
  field("kernels", site.kernels);
  field("bandwidth_share", site.bandwidth_share);
  field("allocating_us", site.allocating_us);
  field("waiting_us", site.waiting_us);
  field("key_type", site.key_type);
  field("value_type", site.value_type);
  field("items", site.items);
  field("segments", site.segments);
  field("rows", site.rows);
  field("row_length", site.row_length);
  field("k", site.k);
  field("begin_bit", site.begin_bit);
  field("end_bit", site.end_bit);
  field("notes", site.notes);
  field("advice", site.advice);
}

/// Its sites are at the top of the document.
void visit_fields(auto& field, Profile& profile) {
  field("program", profile.program);
  field("exit_status", profile.exit_status);
  field("signal", profile.signal);
  field("gpu_us", profile.gpu_us);
  field("obstacle", profile.obstacle);
  field("gaps", profile.gaps);
  field("other_kernels", profile.other_kernels);
}

void visit_fields(auto& field, TriedPolicy& tried) {
  field("policy", tried.policy);
  field("status", tried.status);
  field("time_us", tried.time_us);
  field("reason", tried.reason);
}

void visit_fields(auto& field, OtherInput& other) {
  field("label", other.label);
  field("name", other.name);
  field("before_us", other.before_us);
  field("after_us", other.after_us);
}

void visit_fields(auto& field, Peer& peer) {
  field("api", peer.api);
  field("time_us", peer.time_us);
}

void visit_fields(auto& field, Tuning& tuning) {
  field("name", tuning.name);
  field("policy", tuning.policy);
  field("before_us", tuning.before_us);
  field("after_us", tuning.after_us);
  field("code", tuning.code);
  field("cub_policy", tuning.cub_policy);
  field("cub_version", tuning.cub_version);
  field("seconds", tuning.seconds);
  field("ended_by", tuning.ended_by);
  field("elsewhere", tuning.elsewhere);
  field("peers", tuning.peers);
  field("notes", tuning.notes);
  field("obstacle", tuning.obstacle);
  field("fails", tuning.fails);
  field("candidates", tuning.candidates);
}

void visit_fields(auto& field, Attempt& attempt) {
  field("symptoms", attempt.symptoms);
  field("evidence", attempt.evidence);
  field("failure", attempt.failure);
  field("skipped", attempt.skipped);
  field("remark", attempt.remark);
  field("microseconds", attempt.microseconds);
}

void visit_fields(auto& field, Investigation& investigation) {
  field("title", investigation.title);
  field("rows", investigation.rows);
  field("columns", investigation.columns);
  field("explanation", investigation.explanation);
  field("cells", investigation.cells);
}

void visit_fields(auto& field, Diagnosis& diagnosis) {
  field("name", diagnosis.name);
  field("rule", diagnosis.rule);
  field("file", diagnosis.file);
  field("level", diagnosis.level);
  field("symptom", diagnosis.symptom);
  field("cause", diagnosis.cause);
  field("fix", diagnosis.fix);
  field("outcome", diagnosis.outcome);
  field("fix_is_clean", diagnosis.fix_is_clean);
  field("wrong", diagnosis.wrong);
  field("fixed", diagnosis.fixed);
  field("investigation", diagnosis.investigation);
}

}  // namespace cubscope
