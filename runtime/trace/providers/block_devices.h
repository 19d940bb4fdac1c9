#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace dtq {

// The names of block devices, which tracepoints give only by number.
class BlockDevices {
 public:
  struct Device {
    std::uint32_t major_number;
    std::uint32_t minor_number;
    // "virtblk", "sd".
    std::string driver;
    // "vda", or "254:0".
    std::string name;
    std::string path;
  };

  // The numbers in a recording say nothing about this machine's devices.
  explicit BlockDevices(bool is_live) : is_live_(is_live) {}

  // `number` is as the kernel keeps it, with 20 bits for the minor.
  const Device& operator[](std::uint32_t number);

 private:
  bool is_live_;
  std::map<std::uint32_t, Device> devices_;
};

}  // namespace dtq
