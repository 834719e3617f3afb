#include "bench/input/npy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "core/usage_error.hpp"
#include "reports/document/escape.hpp"

// Parses the header of a `.npy` file, and writes such files.

namespace cubscope {
namespace {

/// Ample for an array of numbers, in NumPy's 64 dimensions.
constexpr std::size_t most_header_bytes = 4096;

std::string take(std::istream& file, std::size_t file_bytes, std::size_t count) {
  if (static_cast<std::size_t>(file.tellg()) + count > file_bytes) {
    throw UsageError("it is cut short in its header");
  }
  std::string text(count, '\0');
  file.read(text.data(), static_cast<std::streamsize>(count));
  return text;
}

std::string take_dictionary(std::istream& file, std::size_t file_bytes) {
  if (take(file, file_bytes, std::min(npy_magic.size(), file_bytes)) != npy_magic) {
    throw UsageError("it does not begin as NumPy's files do");
  }
  const int version = static_cast<unsigned char>(take(file, file_bytes, 2).front());
  if (version < 1 || version > 3) {
    throw UsageError(fmt::format("it has version {} of NumPy's format; 1 to 3 are known", version));
  }
  const std::string length_bytes = take(file, file_bytes, version == 1 ? 2 : 4);
  std::size_t length = 0;
  std::memcpy(&length, length_bytes.data(), length_bytes.size());
  if (length > most_header_bytes) {
    throw UsageError(fmt::format("its header has more than {} bytes", most_header_bytes));
  }
  return take(file, file_bytes, length);
}

std::string field(const std::string& dictionary, const char* key, const char* pattern) {
  std::smatch match;
  if (!std::regex_search(dictionary, match,
                         std::regex(fmt::format(R"(['"]{}['"] *: *{})", key, pattern)))) {
    throw UsageError(fmt::format("its header has no valid '{}'", key));
  }
  return match[1];
}

KeyType stored_type(const std::string& descr, std::optional<KeyType> wanted) {
  // How NumPy saves the bfloat16 of ml_dtypes.
  if (descr.ends_with("V2") && wanted == KeyType::bf16) {
    return KeyType::bf16;
  }
  if (descr.ends_with("b1")) {
    return KeyType::u8;
  }
  std::smatch match;
  const std::optional<KeyType> type =
      std::regex_match(descr, match, std::regex("[<>|=]?([uif])([1248])"))
          ? from_name<KeyType>(concat(match[1], 8 * std::stoi(match[2])))
          : std::nullopt;
  if (!type) {
    throw UsageError(
        fmt::format("its dtype is {}, and keys are integers or floats of up to 64 bits",
                    descr.empty() ? "a structure" : shortened(printable(descr), 40)));
  }
  return *type;
}

}  // namespace

BinaryLayout read_npy_header(std::istream& file, std::size_t file_bytes,
                             std::optional<KeyType> wanted) {
  const std::string dictionary = take_dictionary(file, file_bytes);
  const std::string descr = field(dictionary, "descr", R"((?:\[|['"]([^'"]+)))");
  BinaryLayout layout{
      .type = stored_type(descr, wanted),
      .big_endian = descr.starts_with('>'),
      .first_index_fastest = field(dictionary, "fortran_order", "(True|False)") == "True",
  };
  const std::string shape =
      field(dictionary, "shape", R"(\(((?: *\d{1,18}L? *(?:,|(?=\))))*) *\))");
  const std::regex number(R"(\d+)");
  auto bytes = static_cast<double>(byte_width(layout.type));
  for (std::sregex_iterator match(shape.begin(), shape.end(), number);
       match != std::sregex_iterator(); ++match) {
    bytes *= static_cast<double>(layout.shape.emplace_back(std::stoull(match->str())));
  }
  const std::size_t present = file_bytes - static_cast<std::size_t>(file.tellg());
  if (bytes != static_cast<double>(present)) {
    throw UsageError(fmt::format("its shape ({}) takes {:.0f} bytes, and {} follow the header",
                                 shape, bytes, present));
  }
  return layout;
}

std::string to_npy(const KeyList& keys) {
  if (keys.type == KeyType::bf16) {
    KeyList wide(KeyType::f32, keys.size());
    wide.rows = keys.rows;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      wide.array().set_raw(i, keys.array().raw(i) << 16);
    }
    return to_npy(wide);
  }
  std::string dictionary = fmt::format(
      "{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({}), }}", name_of(keys.type).front(),
      byte_width(keys.type),
      keys.rows > 1 ? concat(keys.rows, ", ", keys.size() / keys.rows) : concat(keys.size(), ','));
  // With the ten bytes before it, the header is a multiple of 64.
  constexpr char length = 118;
  dictionary.resize(length - 1, ' ');
  return concat(npy_magic, '\1', '\0', length, '\0', dictionary, '\n')
      .append(keys.bytes.begin(), keys.bytes.end());
}

}  // namespace cubscope
