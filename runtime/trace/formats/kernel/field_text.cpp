#include "runtime/trace/formats/kernel/field_text.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "runtime/base/input/scanning.h"

namespace dtq::kernel {
namespace {

constexpr std::size_t none = std::string_view::npos;

// By how the events' names begin. The first that fits counts.
constexpr auto hex_fields = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"mm_filemap_", "ino"},
    {"page_cache_", "ino"},
    {"mm_khugepaged_collapse_file", "addr"},
    {"set_migration_", "addr pte pmd"},
    {"remove_migration_", "addr pte pmd"},
    {"sched_skip_vma_numa", "numa_scan_offset vm_start vm_end"},
    {"jbd2_write_superblock", "write_flags"},
    {"xfs_trans_", "trans"},
    {"io_uring_task_add", "mask"},
    {"io_uring_req_failed", "addr3"},
    {"tcp_", "sock_cookie"},
    {"fib_table_lookup", "flags"},
    {"fib6_table_lookup", "flags"},
    {"neigh_", "flags type update_flags"},
    {"br_fdb_add", "nlh_flags ndm_flags"},
    {"mptcp_sendmsg_frag", "csum"},
    {"get_mapping_status", "csum"},
    {"dql_stall_detected", "hist"},
    {"dma_", "dma_addr phys_addr"},
    {"swiotlb_bounced", "dma_mask dev_addr"},
    {"x86_fpu_", "xfeatures xcomp_bv"},
    {"tmigr_", "groupmask active migrator childmask child_active group_active"},
    {"landlock_", "domain parent tracee_domain target_domain peer_domain"},
    {"kvm_cpuid", "func idx rax rbx rcx rdx"},
    {"kvm_hv_send_ipi", "vector format"},
    {"kvm_hv_timer_state", "vcpu_id hv_timer"},
    {"kvm_nested_intercepts", "cr_read cr_write excp intercepts"},
    {"kvm_vmgexit_", "exit_reason exit_info1 exit_info2 ghcb_gpa"},
    {"kvm_mmu_", "addr gpa gfn pfn pte spte pferr access used_pages"},
    {"kvm_tdp_mmu_", "gfn old_spte new_spte"},
    {"kvm_rmp_fault", "gpa"},
    {"kvm_", "apicid dst"},
    {"mark_mmio_spte", "gfn access gen"},
    {"check_mmio_spte", "spte kvm_gen gen"},
    {"handle_mmio_page_fault", "gfn access"},
    {"fast_page_fault", "gva new"},
});

struct Key {
  std::size_t begin = none;
  std::string_view name = {};
  std::size_t value_begin = none;
};

// The next "name=" or "name = " that begins a word.
Key find_key(std::string_view text, std::size_t from) {
  for (std::size_t sign = text.find('=', from); sign != none; sign = text.find('=', sign + 1)) {
    std::string_view before = text.substr(from, sign - from);
    std::string_view after = text.substr(sign + 1);
    if (after.starts_with(' ') && take_suffix(before, " ")) {
      after.remove_prefix(1);
    }
    const std::string_view name = take_suffix_while(before, is_word_character);
    const std::size_t begin = from + before.size();
    const bool begins_word = begin == 0 || contains(" \t,[(", text.substr(begin - 1, 1));
    if (!name.empty() && is_word_start(name[0]) && begins_word && !after.starts_with('=')) {
      return {begin, name, text.size() - after.size()};
    }
  }
  return {};
}

// A process may well be called "7" or "true".
bool is_name(std::string_view field) {
  return field.ends_with("comm") || field.ends_with("name");
}

// %p has no "0x", but always all its digits.
bool is_pointer(std::string_view text) {
  constexpr std::size_t digits = 16;
  return text.size() == digits && std::ranges::all_of(text, is_hex_digit) &&
         (text[0] == '0' || !std::ranges::all_of(text, is_digit));
}

std::optional<Word> guess_number(std::string_view field, std::string_view text) {
  if (text == "true" || text == "false") {
    return text == "true" ? 1 : 0;
  }
  if (field == "dev") {
    return parse_device(text);
  }
  const std::string_view first = take_word(text);
  // The `fields` option prints "0xfffffffe (-2)", and a unit is written "320327 [ns]".
  if (first.starts_with("0x") && take(text, " (") && take_suffix(text, ")")) {
    const std::optional<Word> decimal = parse_word(text);
    return decimal ? decimal : parse_word(first);
  }
  if (!text.empty() && !(text.starts_with(" [") && text.ends_with(']'))) {
    return std::nullopt;
  }
  if (is_pointer(first)) {
    return parse_word(first, 16);
  }
  return parse_word(first, first.starts_with('0') && field.ends_with("mode") ? 8 : 10);
}

Value value_of(std::string_view name, std::string_view text) {
  if (text.size() >= 2 && text.starts_with('"') && text.ends_with('"')) {
    return {name, Value::Type::text, {}, text.substr(1, text.size() - 2)};
  }
  if (is_name(name)) {
    return {name, Value::Type::text, {}, text};
  }
  return {name, Value::Type::guessed, guess_number(name, text), text};
}

// Words in pairs. The first value must look like a number, or any sentence would have fields.
void find_pairs(std::string_view text, std::vector<Value>& values) {
  for (bool is_first = true;; is_first = false) {
    std::string_view name = take_word(text);
    std::string_view value = take_word(text);
    take_suffix(name, ":");
    take_suffix(value, ",");
    if (value.empty() || name.empty() || !is_word_start(name[0]) ||
        !std::ranges::all_of(name, is_word_character) || (is_first && !is_digit(value[0]))) {
      return;
    }
    values.push_back(value_of(name, value));
  }
}

// Removes what stands between a value and the next key, or closes a bracket before its own key.
std::string_view without_punctuation(std::string_view value, char before_key, bool is_last) {
  if (!is_last && !take_suffix(value, "[")) {
    take_suffix(value, "(");
  }
  take_suffix_while(value, is_blank);
  if (!is_last && !take_suffix(value, ",")) {
    take_suffix(value, " ==>");
  }
  if (before_key == '[' || before_key == '(') {
    take_suffix(value, before_key == '[' ? "]" : ")");
  }
  return value;
}

}  // namespace

std::optional<Word> parse_device(std::string_view text) {
  constexpr int minor_bits = 20;
  if (take(text, "(")) {
    take_suffix(text, ")");
  }
  const std::size_t separator = text.find_first_of(",:");
  if (separator == none) {
    return parse_word(text);
  }
  const auto high = parse_as<std::uint16_t>(text.substr(0, separator));
  const auto low = parse_as<std::uint32_t>(text.substr(separator + 1));
  return high && low ? std::optional((Word{*high} << minor_bits) | *low) : std::nullopt;
}

std::string_view hex_fields_of(std::string_view event) {
  const auto* found = std::ranges::find_if(
      hex_fields, [&](const auto& row) { return event.starts_with(row.first); });
  return found == hex_fields.end() ? "" : found->second;
}

void read_as_hex(std::string_view fields, std::vector<Value>& values) {
  while (!fields.empty()) {
    const auto value = std::ranges::find(values, take_word(fields), &Value::name);
    if (value != values.end() && value->type == Value::Type::guessed) {
      value->number = parse_word(value->text, 16);
    }
  }
}

void find_fields(std::string_view text, std::vector<Value>& values) {
  Key key = find_key(text, 0);
  find_pairs(text.substr(0, key.begin), values);
  while (key.begin != none) {
    const bool is_quoted = text.substr(key.value_begin).starts_with('"');
    const std::size_t quote = is_quoted ? text.find('"', key.value_begin + 1) : none;
    const Key next = find_key(text, quote == none ? key.value_begin : quote);
    const std::string_view value = text.substr(0, next.begin).substr(key.value_begin);
    const char before_key = key.begin == 0 ? ' ' : text[key.begin - 1];
    values.push_back(
        value_of(key.name, without_punctuation(value, before_key, next.begin == none)));
    key = next;
  }
}

}  // namespace dtq::kernel
