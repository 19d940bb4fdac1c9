#include "runtime/trace/live/fbt/function_programs.h"

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/base/spelling.h"
#include "runtime/trace/live/fbt/kernel_types.h"

namespace dtq::live::bpf {
namespace {

// The verifier gives its reason in the line before its figures.
std::string reason_in(std::string_view log, int error) {
  log = log.substr(0, log.rfind("\nprocessed "));
  log = log.substr(log.rfind('\n') + 1);
  return log.empty() || log.starts_with("processed ") || error == ENOSPC ? std::strerror(error)
                                                                         : std::string(log);
}

}  // namespace

// How libbpf loaded the program. It tells that only to the handler of the program's section.
struct FunctionPrograms::Original {
  const bpf_program* program = nullptr;
  bpf_prog_load_opts options = {};
  int handler = -1;
};

FunctionPrograms::FunctionPrograms(std::span<const FunctionSite> sites, RecipeBook& recipes,
                                   Settings& settings)
    : sites_(sites), original_(std::make_unique<Original>()) {
  settings.has_functions = 1;
  for (const FunctionSite& site : sites) {
    recipes_.push_back(recipes.add(site.capture, site.places));
    settings.function_words = std::max(settings.function_words, static_cast<__u8>(site.words));
  }
  libbpf_prog_handler_opts options = {};
  options.sz = sizeof options;
  options.cookie = reinterpret_cast<long>(original_.get());
  options.prog_prepare_load_fn = [](bpf_program* program, bpf_prog_load_opts* how, long cookie) {
    auto* original = reinterpret_cast<Original*>(cookie);  // NOLINT(performance-no-int-to-ptr)
    original->program = program;
    original->options = *how;
    return 0;
  };
  original_->handler = libbpf_register_prog_handler("dtq_function", BPF_PROG_TYPE_TRACEPOINT,
                                                    bpf_attach_type{}, &options);
}

FunctionPrograms::~FunctionPrograms() {
  libbpf_unregister_prog_handler(original_->handler);
}

std::optional<std::string> FunctionPrograms::attach(std::size_t index, Programs& programs) {
  const FunctionSite& site = sites_[index];
  const FileDescriptor module =
      site.module != nullptr ? site.module->open_in_kernel() : FileDescriptor();
  std::string log(1 << 16, '\0');
  bpf_prog_load_opts options = original_->options;
  options.sz = sizeof options;
  options.expected_attach_type = site.is_return ? BPF_TRACE_FEXIT : BPF_TRACE_FENTRY;
  options.attach_btf_id = site.type_id;
  options.attach_btf_obj_fd = module ? module.get() : 0;
  options.log_buf = log.data();
  options.log_size = log.size();
  FileDescriptor copy(bpf_prog_load(BPF_PROG_TYPE_TRACING, name, "Dual MIT/GPL",
                                    bpf_program__insns(original_->program),
                                    bpf_program__insn_cnt(original_->program), &options));
  if (!copy) {
    return reason_in(options.log_buf, errno);
  }
  bpf_link_create_opts link_options = {};
  link_options.sz = sizeof link_options;
  link_options.tracing.cookie = (recipes_[index] << 32) | index;
  FileDescriptor link(bpf_link_create(copy.get(), 0, options.expected_attach_type, &link_options));
  if (!link) {
    return std::strerror(errno);
  }
  programs.keep(std::move(link));
  copies_.push_back(std::move(copy));
  return std::nullopt;
}

// No task is traced yet, so the order does not matter.
void FunctionPrograms::attach(Programs& programs, TraceReport& report) {
  std::string example;
  for (std::size_t index = 0; index < sites_.size(); ++index) {
    if (const std::optional<std::string> cause = attach(index, programs);
        cause && example.empty()) {
      example = fmt::format("{} ({})", sites_[index].name, *cause);
    }
  }
  if (copies_.empty()) {
    throw Error(fmt::format("the kernel refuses to attach a BPF program to {}", example));
  }
  if (copies_.size() < sites_.size()) {
    report.add_notice(Notice::gap("functions-refused",
                                  "{} will not fire, since the kernel refuses them; one is {}",
                                  counted(sites_.size() - copies_.size(), "fbt probe"), example));
  }
}

std::uint64_t FunctionPrograms::count_skipped_runs() const {
  std::uint64_t count = 0;
  for (const FileDescriptor& copy : copies_) {
    count += bpf::count_skipped_runs(copy.get());
  }
  return count;
}

}  // namespace dtq::live::bpf
