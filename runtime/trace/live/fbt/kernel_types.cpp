#include "runtime/trace/live/fbt/kernel_types.h"

#include <bpf/bpf.h>
#include <bpf/btf.h>
#include <fmt/core.h>

#include <array>
#include <cstdio>
#include <utility>

#include "runtime/base/error.h"

namespace dtq::live::fbt {

KernelTypes::KernelTypes(std::string module, const KernelTypes* core)
    : module_(std::move(module)),
      types_(nullptr, btf__free),
      printer_(nullptr, btf_dump__free),
      first_own_(core != nullptr ? btf__type_cnt(core->get()) : 1) {
  const std::string path = "/sys/kernel/btf/" + module_;
  types_.reset(btf__parse_raw_split(path.c_str(), core != nullptr ? core->types_.get() : nullptr));
}

std::string KernelTypes::declaration(std::uint32_t type, const char* name) {
  const auto print = [](void* text, const char* format, va_list arguments) {
    std::array<char, 256> piece = {};
    if (std::vsnprintf(piece.data(), piece.size(), format, arguments) > 0) {
      *static_cast<std::string*>(text) += piece.data();
    }
  };
  if (!printer_) {
    printer_.reset(btf_dump__new(get(), print, &printed_, nullptr));
  }
  btf_dump_emit_type_decl_opts options = {};
  options.sz = sizeof options;
  options.field_name = name;
  btf_dump__emit_type_decl(printer_.get(), type, &options);
  return std::exchange(printed_, "");
}

FileDescriptor KernelTypes::open_in_kernel() const {
  for (__u32 id = 0; bpf_btf_get_next_id(id, &id) == 0;) {
    FileDescriptor object(bpf_btf_get_fd_by_id(id));
    std::array<char, 64> name = {};
    bpf_btf_info info = {};
    info.name = reinterpret_cast<std::uintptr_t>(name.data());
    info.name_len = name.size();
    __u32 size = sizeof info;
    if (object && bpf_obj_get_info_by_fd(object.get(), &info, &size) == 0 && info.kernel_btf != 0 &&
        name.data() == module_) {
      return object;
    }
  }
  throw Error(fmt::format("probes in the module {} need it to stay loaded, and need CAP_SYS_ADMIN",
                          module_));
}

}  // namespace dtq::live::fbt
