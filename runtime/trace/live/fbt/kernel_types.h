// The BTF of the running kernel, or of one of its modules.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "runtime/base/file_descriptor.h"

struct btf;
struct btf_dump;

namespace dtq::live::fbt {

class KernelTypes {
 public:
  // A module's types add to those of `core`, which outlives them. It is null for the core itself.
  KernelTypes(std::string module, const KernelTypes* core);
  KernelTypes(const KernelTypes&) = delete;
  KernelTypes& operator=(const KernelTypes&) = delete;

  // Null if the module was built without.
  const btf* get() const { return types_.get(); }
  const std::string& module() const { return module_; }
  // The first id that is not the core's.
  std::uint32_t first_own() const { return first_own_; }

  // As C has it: "struct file *file".
  std::string declaration(std::uint32_t type, const char* name);

  // The kernel's own copy, by which a program names a module's function. Throws Error.
  FileDescriptor open_in_kernel() const;

 private:
  std::string module_;
  std::unique_ptr<btf, void (*)(btf*)> types_;
  std::unique_ptr<btf_dump, void (*)(btf_dump*)> printer_;
  std::string printed_;
  std::uint32_t first_own_;
};

}  // namespace dtq::live::fbt
