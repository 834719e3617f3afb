#include "checker/intrusions/cupti_handover.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <span>
#include <string_view>

#include "probe/cupti.hpp"

// It points those libraries' imports of the functions that subscribe here. Preloading would do the
// same, but only under the command, and for every process that the program starts.

namespace cubscope {
namespace {

bool (*before_subscribing)() = nullptr;

bool is_in_our_copy(void* function) {
  Dl_info theirs{};
  Dl_info ours{};
  return dladdr(function, &theirs) != 0 &&
         dladdr(reinterpret_cast<void*>(cupti().finalize), &ours) != 0 &&
         theirs.dli_fbase == ours.dli_fbase;
}

/// Stands in for one of CUPTI's functions, which has `More` parameters after the usual three.
template <class... More>
struct Subscription {
  using Function = CUptiResult(CUpti_SubscriberHandle*, CUpti_CallbackFunc, void*, More...);

  static inline Function* imported = nullptr;

  static CUptiResult instead(CUpti_SubscriberHandle* subscriber, CUpti_CallbackFunc callback,
                             void* data, More... more) {
    // A copy that was loaded after the checker's is another library, and the first keeps the
    // driver until it ends.
    if (before_subscribing() && !is_in_our_copy(reinterpret_cast<void*>(imported)) &&
        cupti().finalize() != CUPTI_SUCCESS) {
      return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
    }
    return imported(subscriber, callback, data, more...);
  }
};

// NOLINTBEGIN(performance-no-int-to-ptr): the loader's tables hold addresses as integers.

class LoadedObject {
 public:
  explicit LoadedObject(const dl_phdr_info& info)
      : base_(info.dlpi_addr), segments_(info.dlpi_phdr, info.dlpi_phnum) {}

  [[nodiscard]] bool has(ElfW(Word) segment_type, ElfW(Addr) address) const {
    return std::ranges::any_of(segments_, [&](const ElfW(Phdr) & segment) {
      return segment.p_type == segment_type && address - base_ - segment.p_vaddr < segment.p_memsz;
    });
  }

  /// Where it keeps the address of the function that it imports by this name; 0 if it does not.
  [[nodiscard]] ElfW(Addr) import_of(std::string_view name) const {
    const auto* symbols = reinterpret_cast<const ElfW(Sym)*>(entry(DT_SYMTAB));
    const auto* names = reinterpret_cast<const char*>(entry(DT_STRTAB));
    for (const auto& [table, bytes] :
         {std::pair(DT_JMPREL, DT_PLTRELSZ), std::pair(DT_RELA, DT_RELASZ)}) {
      for (const ElfW(Rela) & relocation :
           std::span(reinterpret_cast<const ElfW(Rela)*>(entry(table)),
                     entry(bytes) / sizeof(ElfW(Rela)))) {
        const std::size_t index = ELF64_R_SYM(relocation.r_info);
        if (index != 0 && symbols[index].st_shndx == SHN_UNDEF &&
            names + symbols[index].st_name == name) {
          return base_ + relocation.r_offset;
        }
      }
    }
    return 0;
  }

 private:
  [[nodiscard]] ElfW(Addr) entry(ElfW(Sxword) tag) const {
    const auto dynamic = std::ranges::find(segments_, ElfW(Word){PT_DYNAMIC}, &ElfW(Phdr)::p_type);
    for (const auto* item = dynamic == segments_.end()
                                ? nullptr
                                : reinterpret_cast<const ElfW(Dyn)*>(base_ + dynamic->p_vaddr);
         item != nullptr && item->d_tag != DT_NULL; ++item) {
      if (item->d_tag == tag) {
        return item->d_un.d_ptr;
      }
    }
    return 0;
  }

  ElfW(Addr) base_;
  std::span<const ElfW(Phdr)> segments_;
};

template <class Stand>
void redirect(const LoadedObject& object, std::string_view name) {
  const ElfW(Addr) address = object.import_of(name);
  const auto page_bytes = static_cast<ElfW(Addr)>(getpagesize());
  void* const page = reinterpret_cast<void*>(address / page_bytes * page_bytes);
  auto* const slot = reinterpret_cast<Stand::Function**>(address);
  // A weak import may be null. The page stays writable: where it is shared with data, it was so
  // before.
  if (address != 0 && *slot != nullptr && *slot != Stand::instead &&
      mprotect(page, page_bytes, PROT_READ | PROT_WRITE) == 0) {
    Stand::imported = Stand::imported != nullptr ? Stand::imported : *slot;
    *slot = Stand::instead;
  }
}

int redirect_imports(dl_phdr_info* info, std::size_t /*size*/, void* /*data*/) {
  if (const LoadedObject object(*info);
      !object.has(PT_LOAD, reinterpret_cast<ElfW(Addr)>(&redirect_imports))) {
    redirect<Subscription<>>(object, "cuptiSubscribe");
    redirect<Subscription<void*>>(object, "cuptiSubscribe_v2");
  }
  return 0;
}

// NOLINTEND(performance-no-int-to-ptr)

}  // namespace

void hand_over_cupti_on_request(bool (*step_back)()) {
  before_subscribing = step_back;
  dl_iterate_phdr(redirect_imports, nullptr);
}

}  // namespace cubscope
