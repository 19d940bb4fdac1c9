#include "runtime/trace/providers/row_writer.h"

#include <algorithm>
#include <iterator>

namespace dtq {

RowWriter::RowWriter(const SourceContext& source, const Contents& contents)
    : source_(source),
      contents_(&contents),
      signatures_({source.catalogue.add_signature({.has_memory = contents.info.is_live})}) {}

void RowWriter::widen(const Field& field) {
  if (context().find(field.name) != nullptr) {
    return;
  }
  const auto place = std::ssize(context().fields);
  for (Signature* signature : signatures_) {
    signature->fields.insert(signature->fields.begin() + place, field);
  }
}

Signature* RowWriter::add_signature(const Signature& own) {
  Signature signature = {context().fields, own.argument_types,
                         context().has_memory || own.has_memory};
  std::ranges::copy(own.fields, std::back_inserter(signature.fields));
  return signatures_.emplace_back(source_.catalogue.add_signature(std::move(signature)));
}

ProbeId RowWriter::offer(ProbeName name, const Signature* signature) {
  return source_.catalogue.add({std::move(name), signature != nullptr ? signature : &context()});
}

const Column& RowWriter::column(std::string name, FieldType type) {
  const auto [entry, is_new] = columns_.try_emplace({std::move(name), type});
  if (is_new && is_started()) {
    entry->second = plan().column(entry->first.first, type);
  }
  return entry->second;
}

void RowWriter::start(ProbeFilter& filter) {
  filter_ = &filter;
  for (auto& [field, column] : columns_) {
    column = plan().column(field.first, field.second);
  }
  for (std::size_t index = 0; index < arguments_.size(); ++index) {
    arguments_[index] = plan().argument_column(static_cast<int>(index));
  }
  cpu_ = plan().integer_column("cpu");
  ppid_ = plan().integer_column("ppid");
  vtimestamp_ = plan().integer_column("vtimestamp");
  has_context_ = cpu_ || ppid_ || vtimestamp_;
}

bool RowWriter::enables(const char* provider, const char* name) const {
  for (ProbeId probe = 0; probe < source_.catalogue.size(); ++probe) {
    if (is_enabled(probe) &&
        pattern_matches({provider, "", "", name}, source_.catalogue[probe].name)) {
      return true;
    }
  }
  return false;
}

}  // namespace dtq
