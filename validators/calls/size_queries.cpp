#include "validators/calls/size_queries.hpp"

#include <algorithm>
#include <string_view>

namespace cubscope {
namespace {

std::string_view class_of(std::string_view api) { return api.substr(0, api.find(':')); }

const void* output_of(const Call& call) {
  if (call.primitive == Primitive::histogram) {
    return call.image.channel[0].histogram.data;
  }
  return present(call.keys_out) ? call.keys_out.data : call.values_out.data;
}

Finding nothing_ran(const Call& call) {
  return placed(
      make_warning(
          Rule::temp_storage,
          concat("nothing ran: d_temp_storage is null, which only asks for the size (",
                 *call.scratch_bytes, "), and no call with scratch followed."),
          "allocate that many bytes, check that the allocation worked, and make the call again."),
      call);
}

}  // namespace

void SizeQueries::set_open(Query& query, bool open) {
  if (query.open != open) {
    query.open = open;
    hold_(query.finding, open);
  }
}

bool SizeQueries::close(const Call& call, bool any_output) {
  bool closed = false;
  for (Query& query : queries_) {
    if (query.open && class_of(query.finding.api) == class_of(call.api) &&
        (any_output || query.output == output_of(call))) {
      set_open(query, false);
      closed = true;
    }
  }
  return closed;
}

void SizeQueries::asked(const Call& call) {
  const std::scoped_lock lock(mutex_);
  // Of a query and a second call with null scratch, the second is the one at fault.
  close(call, false);
  auto query = std::ranges::find_if(queries_, [&](const Query& known) {
    return known.finding.line == call.site.line && known.finding.file == call.site.file &&
           known.finding.api == call.api;
  });
  if (query == queries_.end()) {
    query = queries_.insert(query, {nothing_ran(call)});
  }
  set_open(*query, false);
  query->finding.severity = Severity::warning;
  query->output = output_of(call);
  query->bytes = *call.scratch_bytes;
  set_open(*query, true);
}

void SizeQueries::ran(const Call& call) {
  const std::scoped_lock lock(mutex_);
  // A query may have other arguments than the call that it is for.
  if (!close(call, false)) {
    close(call, true);
  }
  for (Query& query : queries_) {
    // Programs size one scratch for several calls, and need not make them all.
    if (query.open && query.finding.severity == Severity::warning &&
        query.bytes <= *call.scratch_bytes) {
      set_open(query, false);
      query.finding.severity = Severity::note;
      set_open(query, true);
    }
  }
}

}  // namespace cubscope
