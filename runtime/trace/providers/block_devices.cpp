#include "runtime/trace/providers/block_devices.h"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <sstream>

namespace dtq {
namespace {

constexpr int minor_bits = 20;

void look_up_driver(BlockDevices::Device& device) {
  std::ifstream file("/proc/devices");
  bool is_block = false;
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line);
    std::uint32_t number = 0;
    if (is_block && words >> number && number == device.major_number) {
      words >> device.driver;
    }
    is_block = is_block || line == "Block devices:";
  }
}

void look_up_name(BlockDevices::Device& device) {
  std::error_code error;
  const auto target = std::filesystem::read_symlink("/sys/dev/block/" + device.name, error);
  if (!error) {
    device.name = target.filename();
    device.path = "/dev/" + device.name;
  }
}

}  // namespace

const BlockDevices::Device& BlockDevices::operator[](std::uint32_t number) {
  const auto [entry, is_new] = devices_.try_emplace(number);
  Device& device = entry->second;
  if (is_new) {
    device.major_number = number >> minor_bits;
    device.minor_number = number & ((1U << minor_bits) - 1);
    device.driver = "<unknown>";
    device.name = fmt::format("{}:{}", device.major_number, device.minor_number);
    device.path = "/dev/block/" + device.name;
    if (is_live_) {
      look_up_driver(device);
      look_up_name(device);
    }
  }
  return device;
}

}  // namespace dtq
