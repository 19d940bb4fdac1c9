// Turns the records of ftrace's ring buffers into events, by the formats that libtraceevent holds.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <traceevent/event-parse.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/trace/formats/kernel/decoder_channel.h"

namespace dtq::trace_dat {

class RecordDecoder {
 public:
  RecordDecoder(tep_handle* parser, kernel::Sender& sender);

  void take(tep_record& record);

 private:
  enum class Style : std::uint8_t { plain, message, kernel_stack, user_stack };

  struct Type {
    tep_event* event;
    Style style = Style::plain;
    // Those that may hold an address of the kernel's code.
    std::vector<const tep_format_field*> code_fields = {};
  };

  const Type& type_of(int id);
  void send_message(tep_record& record, const Type& type, const kernel::Event& event);
  void send_stack(tep_record& record, const Type& type, kernel::Event event);
  void name_addresses(std::string_view payload, const Type& type);
  Symbol symbol_at(std::uint64_t address) const;
  std::uint64_t read_long(std::string_view payload, std::size_t offset) const;

  tep_handle* parser_;
  kernel::Sender* sender_;
  std::size_t long_size_;
  boost::unordered_flat_map<int, Type> types_;
  boost::unordered_flat_set<std::uint64_t> named_addresses_;
};

}  // namespace dtq::trace_dat
