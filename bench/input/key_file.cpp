#include "bench/input/key_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "bench/input/binary_keys.hpp"
#include "bench/input/key_text.hpp"
#include "bench/input/npy.hpp"
#include "bench/input/text_keys.hpp"
#include "core/usage_error.hpp"
#include "reports/document/escape.hpp"
#include "reports/model/units.hpp"

// Tells which format a user's file of keys has, and hands it to that format's reader.

namespace cubscope {
namespace {

constexpr std::size_t most_text_bytes = std::size_t{256} << 20;

bool is_control(char byte) {
  return static_cast<unsigned char>(byte) < ' ' && byte != '\t' && byte != '\n' && byte != '\r';
}

std::string read_start(std::istream& file, std::size_t bytes) {
  std::string text(bytes, '\0');
  file.seekg(0).read(text.data(), static_cast<std::streamsize>(bytes)).seekg(0);
  return text;
}

BinaryLayout raw_layout(std::size_t bytes, std::optional<KeyType> type) {
  if (!type) {
    throw UsageError("raw binary needs --type");
  }
  if (bytes % byte_width(*type) != 0) {
    throw UsageError(
        fmt::format("{} bytes are not a whole number of {} keys", bytes, name_of(*type)));
  }
  return {*type, {bytes / byte_width(*type)}};
}

/// What the first bytes show a file to be, which holds no raw keys whatever its name.
const char* other_format(const std::string& start) {
  using namespace std::string_view_literals;
  for (const std::string_view magic :
       {"PK\3\4"sv, "\x1F\x8B\x08"sv, "\3757zXZ"sv, "BZh91"sv, "\x28\xB5\x2F\xFD"sv, "7z\xBC\xAF"sv,
        "\x04\x22\x4D\x18"sv}) {
    if (start.starts_with(magic)) {
      return "an archive or a workbook";
    }
  }
  static const std::array<std::pair<std::regex, const char*>, 4> formats{{
      {std::regex(R"([^]{4}\0{4}\{[ "])"), "in the format safetensors"},
      {std::regex(R"(\x80(\x02|\x03)([\]}(]q\0|c[a-z_]{3}|\x8A\n)|\x80(\x04|\x05)\x95)"),
       "a pickle"},
      {std::regex(R"(PAR1|ARROW1|GGUF|\x89HDF|MATLAB |SQLite )"),
       "a container of tables or tensors"},
      {std::regex(R"(\xFF\xFE[^]\0|\xFE\xFF\0)"), "not text in UTF-8, but in UTF-16"},
  }};
  for (const auto& [pattern, name] : formats) {
    if (std::regex_search(start, pattern, std::regex_constants::match_continuous)) {
      return name;
    }
  }
  return nullptr;
}

KeyFile read_text(std::istream& file, std::size_t bytes, const KeySource& source) {
  if (bytes > most_text_bytes) {
    throw UsageError(
        fmt::format("text may have at most {}; save it as .npy", format_bytes(most_text_bytes)));
  }
  const std::string text = read_start(file, bytes);
  if (const auto control = std::ranges::find_if(text, is_control); control != text.end()) {
    throw UsageError(
        fmt::format("line {}: it is not text in UTF-8; for raw binary, give --raw and --type",
                    1 + std::count(text.begin(), control, '\n')));
  }
  return keys_from_text(text, source);
}

KeyFile read_file(const KeySource& source) {
  if (std::filesystem::exists(source.path) && !std::filesystem::is_regular_file(source.path)) {
    throw UsageError("it is not a regular file");
  }
  const std::size_t bytes = std::filesystem::file_size(source.path);
  std::ifstream file(source.path, std::ios::binary);
  if (!file) {
    throw std::system_error(errno, std::generic_category());
  }
  if (bytes == 0) {
    throw UsageError("it is empty");
  }
  file.exceptions(std::ios::failbit | std::ios::badbit);

  const std::string start = read_start(file, std::min<std::size_t>(bytes, 4096));
  const std::string ending = boost::to_lower_copy(source.path.extension().string());
  const bool is_npy = !source.is_raw && (start.starts_with(npy_magic) || ending == ".npy");
  const bool is_raw = source.is_raw || ending == ".bin" || ending == ".raw";
  if (const char* format = other_format(start); format != nullptr && !source.is_raw) {
    throw UsageError(
        fmt::format("it is {}; save the keys as .npy or .csv, or give --raw if it is raw", format));
  }
  if (is_raw && !source.is_raw && start.find('\n') != std::string_view::npos &&
      start.find_first_not_of("0123456789+-.e,; \t\r\n") == std::string_view::npos) {
    throw UsageError("its name says raw binary, and its bytes text; rename it .txt, or give --raw");
  }
  if (!is_npy && !is_raw) {
    return read_text(file, bytes, source);
  }
  if (source.column) {
    throw UsageError("--column is for text, and this is binary");
  }
  const BinaryLayout layout =
      is_npy ? read_npy_header(file, bytes, source.type) : raw_layout(bytes, source.type);
  return {read_binary_keys(file, layout, source.type.value_or(layout.type)),
          is_npy ? "from NumPy" : "raw"};
}

}  // namespace

std::string KeyFile::describe() const {
  return fmt::format("{} key{} of {}{}, {}", keys.size(), keys.size() == 1 ? "" : "s",
                     name_of(keys.type), keys.rows > 1 ? fmt::format(" in {} rows", keys.rows) : "",
                     place);
}

std::string KeyFile::remarks() const {
  std::string lines;
  for (const auto& [line, text] : skipped) {
    lines += fmt::format("Skipped line {}: {}\n", line, quote(text));
  }
  return lines;
}

KeyFile read_keys(const KeySource& source) {
  const auto refusal = [&](const std::string& cause) {
    return UsageError(fmt::format("cannot read '{}': {}", printable(source.path.string()), cause));
  };
  try {
    return read_file(source);
  } catch (const UsageError& error) {
    throw refusal(error.what());
  } catch (const std::system_error& error) {
    throw refusal(error.code().message());
  } catch (const std::bad_alloc&) {
    throw refusal("it does not fit in memory");
  }
}

}  // namespace cubscope
