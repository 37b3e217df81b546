// Whether the process has code besides Falx's that can call a GPU's driver.
#pragma once

#include <atomic>
#include <span>
#include <string_view>

namespace falx::runtime::gpu {

class other_code {
public:
  /// `stem` is the name of the driver's library without its version, and the only copy of that text in Falx.
  /// The names of the driver's other libraries start with one of `parts`.
  constexpr other_code(std::string_view stem, std::span<const std::string_view> parts)
      : stem_(stem), parts_(parts) {}

  /// Such code could wait for the whole device, and would miss launches that Falx holds back. Where it cannot
  /// be ruled out, the answer is true. Once true, it stays so.
  bool is_present();

private:
  std::string_view stem_;
  std::span<const std::string_view> parts_;
  std::atomic<bool> is_found_{false};
  std::atomic<unsigned long long> searched_at_{0};
};

} // namespace falx::runtime::gpu
