#include "runtime/trace/formats/strace/shown_descriptors.h"

#include "runtime/trace/formats/strace/arguments.h"
#include "runtime/trace/formats/strace/scanning.h"
#include "runtime/trace/formats/strace/values.h"

namespace dtq::strace {
namespace {

// As /proc has it, from </dev/null<char 1:3>>, <pipe:[12]> or <TCP:[127.0.0.1:80]>. Empty for the
// name that -Y gives a process.
std::string link_of(std::string_view shown) {
  take(shown, "<");
  if (shown.starts_with('/')) {
    std::string path;
    append_unescaped(shown.substr(0, shown.find_first_of("<>")), path);
    return path;
  }
  if (shown.starts_with("pipe:[") || shown.starts_with("anon_inode:")) {
    return std::string(shown.substr(0, shown.find('>')));
  }
  return contains(shown, ":[") ? "socket:" : "";
}

}  // namespace

void ShownDescriptors::offer() {
  if (!probe_) {
    Signature signature = RowWriter::context(false);
    signature.fields.insert(signature.fields.end(),
                            {{"args->fd"}, {"args->path", FieldType::string}, {"args->is_new"}});
    probe_ = catalogue_->add(
        {{"snapshot", "", "", "descriptor"}, catalogue_->add_signature(std::move(signature))});
  }
}

void ShownDescriptors::start(ProbeFilter& filter) {
  if (probe_ && filter[*probe_].is_enabled) {
    writer_.emplace(filter);
  }
}

void ShownDescriptors::entering(const Event& event, const Thread& thread, Batch& batch) const {
  if (!contains(event.text->arguments, "<")) {
    return;
  }
  for (const Argument& argument :
       split_arguments(event.call->role, event.text->arguments, event.text->is_complete)) {
    const std::size_t start = argument.text.find('<');
    const bool is_shown = start != npos && argument.kind == Argument::Kind::scalar;
    if (const std::optional<Word> number = is_shown ? argument.number() : std::nullopt) {
      fire(*number, argument.text.substr(start), false, {event.time, thread}, batch);
    }
  }
}

void ShownDescriptors::returning(const Event& event, const Thread& thread, Batch& batch) const {
  fire(event.result, event.text->shown_result, true, {event.time, thread}, batch);
}

void ShownDescriptors::fire(Word number, std::string_view shown, bool is_new, const Moment& moment,
                            Batch& batch) const {
  const std::string link = link_of(shown);
  if (!link.empty() && writer_->fire(*probe_, moment, batch)) {
    const CapturePlan& plan = writer_->filter().plan();
    batch.set(plan.integer_column("args->fd"), number);
    batch.set_string(plan.string_column("args->path"), link);
    batch.set(plan.integer_column("args->is_new"), is_new ? 1 : 0);
  }
}

}  // namespace dtq::strace
