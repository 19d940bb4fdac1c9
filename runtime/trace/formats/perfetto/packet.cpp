#include "runtime/trace/formats/perfetto/packet.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "runtime/base/input/scanning.h"
#include "runtime/base/look_up.h"
#include "runtime/trace/formats/perfetto/message.h"

namespace dtq::perfetto {
namespace {

enum Envelope : std::uint8_t {
  timestamp_field = 8,
  sequence_field = 10,
  interned_field = 12,
  flags_field = 13,
  cleared_field = 41,
  dropped_field = 42,
  clock_field = 58,
  defaults_field = 59,
  machine_field = 98,
};

// The configuration, markers, the service's own events, descriptors of extensions, and metadata.
constexpr auto kinds_without_events =
    std::to_array<std::uint32_t>({33, 36, 48, 51, 67, 69, 72, 89, 90, 124, 126, 134});

constexpr auto unread_kinds = std::to_array<std::pair<std::uint32_t, std::string_view>>({
    {4, "inode_file_map"},
    {5, "chrome_events"},
    {7, "sys_stats"},
    {9, "process_stats"},
    {37, "profile_packet"},
    {38, "battery"},
    {39, "android_log"},
    {40, "power_rails"},
    {46, "trigger"},
    {47, "packages_list"},
    {49, "perfetto_metatrace"},
    {52, "gpu_counter_event"},
    {53, "gpu_render_stage_event"},
    {56, "heap_graph"},
    {57, "graphics_frame_event"},
    {62, "vulkan_memory_event"},
    {63, "gpu_log"},
    {64, "deobfuscation_mapping"},
    {65, "vulkan_api_event"},
    {68, "smaps_packet"},
    {70, "initial_display_state"},
    {71, "gpu_mem_total_event"},
    {73, "memory_tracker_snapshot"},
    {74, "streaming_allocation"},
    {75, "streaming_free"},
    {76, "frame_timeline_event"},
    {77, "android_energy_estimation_breakdown"},
    {78, "ui_state"},
    {82, "translation_table"},
    {83, "android_game_intervention_list"},
    {84, "statsd_atom"},
    {86, "android_system_property"},
    {88, "network_packet"},
    {91, "entity_state_residency"},
    {92, "network_packet_bundle"},
    {95, "etw_events"},
    {99, "v8_js_code"},
    {100, "v8_internal_code"},
    {101, "v8_wasm_code"},
    {102, "v8_reg_exp_code"},
    {103, "v8_code_move"},
    {107, "remote_clock_sync"},
    {109, "chrome_trigger"},
    {110, "pixel_modem_events"},
    {111, "pixel_modem_token_database"},
    {113, "clone_snapshot_trigger"},
    {115, "kernel_wakelock_data"},
    {117, "generic_kernel_task_state_event"},
    {118, "generic_kernel_cpu_freq_event"},
    {119, "cpu_per_uid_data"},
    {120, "generic_kernel_task_rename_event"},
    {122, "generic_kernel_process_tree"},
    {123, "user_list"},
    {125, "protovms"},
    {127, "android_aflags"},
    {128, "gpu_info"},
    {129, "generic_gpu_frequency_event"},
    {130, "interrupt_info"},
    {131, "art_process_metadata"},
    {132, "journald_event"},
    {135, "stack_sample"},
});

// OTLP's messages and pprof's also begin with a field 1, within which is no field above 3.
bool is_telling(const Packet& packet) {
  using enum PacketKind;
  constexpr std::uint32_t cpu_field = 1;
  if (packet.kind == ftrace_events) {
    const std::optional<ProtoField> cpu = Message(packet.data).find(cpu_field);
    return cpu && !cpu->has_bytes();
  }
  constexpr std::array kinds = {clock_snapshot, track_event, deflated_packets, track_descriptor,
                                zstd_packets};
  return std::ranges::count(kinds, packet.kind) != 0 ||
         (packet.kind != none && (packet.sequence != 0 || packet.timestamp));
}

bool is_text(std::string_view bytes) {
  return std::ranges::none_of(bytes, [](char c) { return c >= 0 && c < ' ' && !is_space(c); });
}

}  // namespace

Packet Packet::parse(std::string_view bytes) {
  Packet packet;
  visit_fields(bytes, [&](const ProtoField& field) {
    switch (field.tag) {
      case timestamp_field:
        packet.timestamp = field.number;
        break;
      case sequence_field:
        packet.sequence = int32_of(field);
        break;
      case interned_field:
        packet.interned = field.bytes;
        break;
      case flags_field:
        packet.clears_state |= (field.number & 1) != 0;
        packet.needs_state = (field.number & 2) != 0;
        break;
      case cleared_field:
        packet.clears_state |= field.number != 0;
        break;
      case dropped_field:
        packet.follows_loss = field.number != 0;
        break;
      case clock_field:
        packet.clock = int32_of(field);
        break;
      case defaults_field:
        packet.defaults = field.bytes;
        break;
      case machine_field:
        packet.machine = int32_of(field);
        break;
      default:
        if (field.has_bytes()) {
          packet.kind = PacketKind{field.tag};
          packet.data = field.bytes;
        }
    }
  });
  return packet;
}

std::string name_of(PacketKind kind) {
  const auto id = static_cast<std::uint32_t>(kind);
  if (kind == PacketKind::none || std::ranges::count(kinds_without_events, id) != 0) {
    return "";
  }
  const std::optional<std::string_view> name = look_up(unread_kinds, id);
  return name ? std::string(*name) : fmt::format("packet #{}", id);
}

// Each packet is field 1 of a Trace, and so begins as a blank line does.
bool begins_with_packets(std::string_view head, bool is_whole) {
  constexpr int most_packets = 64;
  try {
    for (int count = 0; count < most_packets && take(head, "\n") && !head.empty(); ++count) {
      const std::uint64_t size = take_varint(head);
      if (size > head.size()) {
        return false;
      }
      const std::string_view bytes = head.substr(0, size);
      head.remove_prefix(size);
      if (is_telling(Packet::parse(bytes)) && !is_text(bytes)) {
        return head.empty() ? is_whole : head.starts_with('\n');
      }
    }
  } catch (const Damage&) {
    return false;
  }
  return false;
}

}  // namespace dtq::perfetto
