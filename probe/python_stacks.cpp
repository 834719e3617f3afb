#include "probe/python_stacks.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <filesystem>
#include <optional>

namespace cubscope {

/// Offsets in the structs of one minor version, on a 64-bit system and with the GIL.
struct PythonStacks::Layout {
  std::string_view version;
  /// In PyThreadState: the innermost frame, or up to 3.12 a _PyCFrame that has it.
  std::size_t thread_frame;
  std::optional<std::size_t> c_frame_frame;
  std::size_t frame_previous, frame_code, frame_instruction;
  /// Without it, frames are objects, and their instruction is a number and no pointer.
  std::optional<std::size_t> frame_owner;
  std::size_t code_file, code_name, code_first_line, code_lines;
  std::size_t code_size;  ///< From 3.11 the instructions follow.
  std::size_t string_letters;
};

namespace {

constexpr auto layouts = std::to_array<PythonStacks::Layout>({
    {"3.10.", 24, {}, 24, 32, 96, {}, 104, 112, 40, 120, 176, 48},
    {"3.11.", 56, 8, 48, 32, 56, 69, 112, 120, 72, 136, 184, 48},
    {"3.12.", 56, 0, 8, 0, 56, 70, 112, 120, 68, 136, 192, 40},
    {"3.13.", 72, {}, 8, 0, 56, 70, 112, 120, 68, 136, 200, 40},
    {"3.14.", 72, {}, 8, 0, 56, 74, 112, 120, 68, 136, 208, 40},
    {"3.15.", 72, {}, 8, 0, 56, 74, 112, 120, 68, 136, 208, 40},
});

// The same in all of those.
constexpr std::size_t object_type = 8;
constexpr std::size_t object_length = 16;
constexpr std::size_t type_size = 32;
constexpr std::size_t bytes_data = 32;
constexpr std::size_t string_state = 32;
constexpr unsigned string_is_compact = 1U << 5;
constexpr char first_owner_without_source = 3;

constexpr std::size_t most_frames = 128;

template <class T = const std::byte*>
T field(const std::byte* object, std::size_t offset) {
  T value;
  std::memcpy(static_cast<void*>(&value), object + offset, sizeof(value));
  return value;
}

template <class T>
bool find_symbol(T*& pointer, const char* name) {
  return (pointer = reinterpret_cast<T*>(dlsym(RTLD_DEFAULT, name))) != nullptr;
}

/// Python stands these in for bytes that are no UTF-8.
bool is_surrogate(char32_t letter) { return letter >> 11 == 0x1b; }

void mix(std::uint64_t& hash, std::uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15;
  hash ^= hash >> 29;
}

/// The count, and a few words from the end.
void mix(std::uint64_t& hash, const std::byte* bytes, std::size_t count) {
  mix(hash, count);
  std::size_t end = count;
  for (; end >= 8 && count - end < 24; end -= 8) {
    mix(hash, field<std::uint64_t>(bytes, end - 8));
  }
  for (; end != 0 && end < 8; --end) {
    mix(hash, field<std::uint8_t>(bytes, end - 1));
  }
}

}  // namespace

bool is_users_python(std::string_view file) {
  constexpr auto installed = std::to_array<std::string_view>(
      {"/site-packages/", "/dist-packages/", "/lib/python3.", "/lib64/python3.", "/torchinductor_",
       "/cubscope/torch.py", "/cubscope/_torch_kernels.py", "/cubscope/cupy.py"});
  return !file.starts_with("<frozen ") && !file.starts_with("<eval_with_key>") &&
         std::ranges::none_of(installed, [&](std::string_view part) {
           return file.find(part) != std::string_view::npos;
         });
}

std::vector<CodePlace> python_frames_of(std::string_view stack) {
  std::vector<CodePlace> frames;
  std::array<std::string_view, 3> parts;
  for (;;) {
    for (std::string_view& part : parts) {
      const std::size_t end = stack.find('\0');
      if (end == std::string_view::npos) {
        return frames;
      }
      part = stack.substr(0, end);
      stack.remove_prefix(end + 1);
    }
    CodePlace& frame =
        frames.emplace_back(CodePlace{std::string(parts[0]), 0, std::string(parts[2])});
    std::from_chars(parts[1].begin(), parts[1].end(), frame.line);
  }
}

PythonStacks::PythonStacks() {
  const char* (*get_version)() = nullptr;
  if (!find_symbol(get_version, "Py_GetVersion") ||
      !find_symbol(is_initialized_, "Py_IsInitialized")) {
    return;
  }
  if (const wchar_t* (*get_path)() = nullptr; is_initialized_() != 0 &&
                                              find_symbol(get_path, "Py_GetProgramFullPath") &&
                                              get_path() != nullptr) {
    const std::wstring_view wide = get_path();
    const std::u32string path(wide.begin(), wide.end());
    const std::filesystem::path program(std::ranges::any_of(path, is_surrogate) ? U"" : path);
    interpreter_ = program.filename().string().starts_with("python") ? program.string() : "";
  }
  const std::string_view version = get_version();
  const auto* const layout = std::ranges::find_if(
      layouts, [&](const Layout& one) { return version.starts_with(one.version); });
  // A build without the GIL has larger objects, and so fails the last of these.
  if (layout != layouts.end() && find_symbol(thread_state_, "PyGILState_GetThisThreadState") &&
      find_symbol(line_at_, "PyCode_Addr2Line") && find_symbol(letter_at_, "PyUnicode_ReadChar") &&
      find_symbol(code_type_, "PyCode_Type") &&
      field<std::size_t>(code_type_, type_size) == layout->code_size) {
    layout_ = layout;
  } else {
    unknown_version_ = version.substr(0, version.find_first_of("(|") - 1);
  }
}

const std::string& PythonStacks::current() {
  find_frames();
  if (frames_.empty()) {
    return *stacks_.begin();
  }
  if (constexpr std::size_t most_known = 1 << 16; by_hash_.size() == most_known) {
    by_hash_.clear();
  }
  const std::string*& known = by_hash_[hash_frames()];
  if (constexpr std::size_t most_stacks = 8192; known == nullptr) {
    std::string text = describe_frames();
    const bool has_room = stacks_.size() < most_stacks || stacks_.contains(text);
    known = &*stacks_.insert(has_room ? std::move(text) : "").first;
  }
  return *known;
}

void PythonStacks::find_frames() {
  frames_.clear();
  const std::byte* const thread =
      layout_ != nullptr && is_initialized_() != 0 ? thread_state_() : nullptr;
  const std::byte* frame = thread != nullptr ? field(thread, layout_->thread_frame) : nullptr;
  if (frame != nullptr && layout_->c_frame_frame) {
    frame = field(frame, *layout_->c_frame_frame);
  }
  for (; frame != nullptr && frames_.size() < most_frames;
       frame = field(frame, layout_->frame_previous)) {
    const std::optional<std::size_t> owner = layout_->frame_owner;
    if (owner && field<char>(frame, *owner) >= first_owner_without_source) {
      continue;
    }
    // From 3.14 a reference has tags in its lowest bits.
    const std::byte* code = field(frame, layout_->frame_code);
    code -= reinterpret_cast<std::uintptr_t>(code) % 4;
    if (code != nullptr && field(code, object_type) == code_type_) {
      frames_.push_back({code, owner ? static_cast<int>(field(frame, layout_->frame_instruction) -
                                                        (code + layout_->code_size))
                                     : 2 * field<int>(frame, layout_->frame_instruction)});
    }
  }
}

/// Finding a line takes too long for each launch. A notebook's next cell may lie where its last
/// lay, so an address alone does not tell the code.
std::uint64_t PythonStacks::hash_frames() const {
  std::uint64_t hash = 0;
  for (const auto& [code, instruction] : frames_) {
    auto of_frame = reinterpret_cast<std::uintptr_t>(code);
    mix(of_frame, (std::uint64_t{field<std::uint32_t>(code, layout_->code_first_line)} << 32) +
                      static_cast<std::uint32_t>(instruction));
    const std::byte* const lines = field(code, layout_->code_lines);
    const auto line_bytes = field<std::size_t>(lines, object_length);
    mix(of_frame, lines + bytes_data, line_bytes);
    mix(of_frame, lines + bytes_data, std::min<std::size_t>(line_bytes, 16));
    if (const std::byte* const file = field(code, layout_->code_file);
        (field<unsigned>(file, string_state) & string_is_compact) != 0) {
      mix(of_frame, file + layout_->string_letters, field<std::size_t>(file, object_length));
    }
    mix(hash, of_frame);
  }
  return hash;
}

std::string PythonStacks::describe_frames() const {
  // The innermost tell a framework's function. All must fit a table's longest text.
  constexpr std::size_t innermost = 6;
  constexpr std::size_t most_of_user = 6;
  std::string text;
  std::size_t kept = 0;
  std::size_t of_user = 0;
  for (const auto& [code, instruction] : frames_) {
    const int line = instruction >= 0 ? line_at_(code, instruction) : 0;
    const std::string file = text_of(field(code, layout_->code_file));
    const bool is_users = is_users_python(file);
    if (line > 0 && of_user < most_of_user && (is_users || (kept < innermost && of_user == 0))) {
      text += concat(file, '\0', line, '\0', text_of(field(code, layout_->code_name)), '\0');
      ++kept;
      of_user += is_users ? 1 : 0;
    }
  }
  return text;
}

std::string PythonStacks::text_of(const std::byte* string) const {
  std::u32string letters(field<std::size_t>(string, object_length), U'\uFFFD');
  for (std::size_t i = 0; i < letters.size(); ++i) {
    const char32_t letter = letter_at_(string, static_cast<std::ptrdiff_t>(i));
    letters[i] = letter == 0 || is_surrogate(letter) ? letters[i] : letter;
  }
  return std::filesystem::path(letters).string();
}

}  // namespace cubscope
