#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "runtime/trace/symbols/elf_file.h"
#include "runtime/trace/symbols/frame_rule.h"

namespace dtq::symbols {

// A binary's .eh_frame and .debug_frame, read by libdw. It holds no file open.
class CallFrames {
 public:
  // Throws Error if libdw cannot be loaded.
  CallFrames(ElfFile file, std::optional<ElfFile> debug_file);
  ~CallFrames();

  // `address` is as the file is linked.
  std::optional<FrameRule> rule_at(std::uint64_t address) const;

 private:
  struct Tables;

  ElfFile file_;
  std::optional<ElfFile> debug_file_;
  std::unique_ptr<Tables> tables_;
};

}  // namespace dtq::symbols
