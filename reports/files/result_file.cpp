#include "reports/files/result_file.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <unistd.h>

#include <ctime>
#include <string>
#include <system_error>

#include "core/usage_error.hpp"
#include "reports/files/atomic_file.hpp"
#include "reports/files/json.hpp"
#include "reports/files/output_file.hpp"
#include "reports/files/read.hpp"

// Saves a run as it goes, without losing an earlier one at the same path.

namespace cubscope {
namespace {

namespace fs = std::filesystem;

fs::path unused_path(const fs::path& directory, const std::string& stem) {
  fs::path path = directory / (stem + ".json");
  for (int number = 2; fs::exists(path); ++number) {
    path = directory / fmt::format("{}-{}.json", stem, number);
  }
  return path;
}

/// The date within decides, since a copy of a file has a time of its own.
bool is_later(const fs::path& partial, const fs::path& path, const Context& context) {
  const std::string date = read_results({partial}, Detail::medians).front().results.context.date;
  return date == context.date ? fs::last_write_time(partial) >= fs::last_write_time(path)
                              : date > context.date;
}

}  // namespace

ResultFile::ResultFile(const fs::path& path, const std::vector<std::string>& inputs, Times at_best,
                       Content content)
    : path_(writable_path(path)) {
  refuse_to_replace_inputs(path_, inputs);
  if (format_of(path).value_or(Format::json) != Format::json) {
    refuse_to_write(path, "results are JSON; name them .json, and let `cubscope report` make this");
  }
  refuse_to_lose(path_, {{content}, at_best, true});
  look_at_path();
}

void ResultFile::look_at_path() {
  earlier_ = holdings_at(path_);
  partial_path_ = earlier_.contents.empty()
                      ? path_
                      : unused_path(path_.parent_path(), path_.stem().string() + ".partial");
}

ResultFile ResultFile::dated(const fs::path& directory) {
  try {
    fs::create_directories(directory);
    // The process id keeps apart runs that start in the same second.
    return {unused_path(directory, fmt::format("{:%Y-%m-%dT%H%M%S}Z-{}",
                                               fmt::gmtime(std::time(nullptr)), getpid())),
            {},
            Times::with_gpu};
  } catch (const std::system_error& error) {
    refuse_to_write(directory, error.code().message());
  }
}

fs::path ResultFile::save(const Results& results) const {
  const fs::path& target =
      results.context.complete && !objection_to(results) ? path_ : partial_path_;
  replace_file(target, to_json(results));
  if (target != partial_path_) {
    fs::remove(partial_path_);
  }
  return target;
}

std::string ResultFile::save_and_describe(const Results& results) const {
  ResultFile now = *this;
  now.look_at_path();
  const std::optional<std::string> objection = now.objection_to(results);
  return fmt::format("{}Results: {}\n", objection ? "cubscope: " + *objection + '\n' : "",
                     now.save(results).string());
}

std::optional<std::string> ResultFile::objection_to(const Results& results) const {
  const std::optional<std::string> loss = earlier_.loss_if_replaced_by(holdings_of(results));
  return loss ? std::optional(fmt::format("'{}' is left as it was: {}", path_.string(), *loss))
              : std::nullopt;
}

void refuse_if_outdated(const fs::path& named, const Context& context) {
  std::error_code ignored;
  const fs::path path = fs::is_symlink(named, ignored) ? fs::canonical(named, ignored) : named;
  const std::string prefix = path.stem().string() + ".partial";
  const fs::path folder = path.parent_path();
  for (const auto& neighbour : fs::directory_iterator(folder.empty() ? "." : folder, ignored)) {
    const fs::path name = neighbour.path().filename();
    const bool is_partial = name == prefix + ".json" || (name.string().starts_with(prefix + '-') &&
                                                         name.extension() == ".json");
    if (is_partial && is_later(folder / name, path, context)) {
      throw UsageError(fmt::format(
          "'{}' is out of date: a later run that was to replace it left only '{}'. Run it again, "
          "or delete the partial file",
          named.string(), (folder / name).string()));
    }
  }
}

}  // namespace cubscope
