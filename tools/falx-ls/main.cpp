// falx-ls: lists the devices that SYCL programs see, and says why they see no others.
#include "check.hpp"
#include "listing.hpp"

#include "support/version.hpp"

#include <array>
#include <iostream>

#include <getopt.h>

namespace {

constexpr std::string_view usage = R"(usage: falx-ls [--all] [--verbose] [--json | --check]

Lists the devices that SYCL programs see, the best first, as [backend:type:index].

  -a, --all      also list hidden devices and absent back ends, with reason and remedy
  -v, --verbose  add each device's properties
      --json     print all of that as JSON
      --check    run small kernels on each device; say what is missing, and how to get it
      --version  print Falx's version
  -h, --help     print this text
)";

template <class T> void print_value(const T& value) { std::cout << ' ' << value; }

template <class T> void print_value(const std::vector<T>& values) {
  for (const T& value : values) print_value(value);
}

void print_absences(const falx::ls::listing& found) {
  if (!found.absences.empty()) std::cout << "\nNot available:\n";
  for (const auto& missing : found.absences) std::cout << "  " << to_string(missing) << '\n';
}

void print(const falx::ls::listing& found, bool all, bool verbose) {
  for (const auto& device : found.devices) {
    std::cout << device.label << ' ' << device.name << ", " << device.platform
              << (device.is_default ? " (default)\n" : "\n");
    if (!verbose) continue;
    for (const auto& [name, value] : device.properties) {
      std::cout << "    " << name << ':';
      std::visit([](const auto& held) { print_value(held); }, value);
      std::cout << '\n';
    }
  }
  if (found.devices.empty()) std::cout << "No device is available.\n";
  if (all || found.devices.empty()) print_absences(found);
}

} // namespace

int main(int argc, char** argv) {
  constexpr std::array<option, 7> options{{{"all", no_argument, nullptr, 'a'},
                                           {"verbose", no_argument, nullptr, 'v'},
                                           {"json", no_argument, nullptr, 'j'},
                                           {"check", no_argument, nullptr, 'c'},
                                           {"version", no_argument, nullptr, 'V'},
                                           {"help", no_argument, nullptr, 'h'},
                                           {}}};
  bool all = false;
  bool verbose = false;
  bool json = false;
  bool check = false;
  for (int letter = 0; (letter = getopt_long(argc, argv, "avh", options.data(), nullptr)) != -1;) {
    switch (letter) {
    case 'a': all = true; break;
    case 'v': verbose = true; break;
    case 'j': json = true; break;
    case 'c': check = true; break;
    case 'V': std::cout << "falx-ls (Falx) " << falx::version() << '\n'; return 0;
    case 'h': std::cout << usage; return 0;
    default: std::cerr << usage; return 2;
    }
  }
  if (optind < argc) {
    std::cerr << "falx-ls: unexpected argument '" << argv[optind] << "'\n" << usage;
    return 2;
  }
  if (json && check) {
    std::cerr << "falx-ls: --check has no JSON form\n" << usage;
    return 2;
  }

  try {
    const falx::ls::listing found = falx::ls::list_devices();
    if (check) {
      const bool works = falx::ls::check_devices(std::cout);
      print_absences(found);
      return works ? 0 : 1;
    }
    if (json)
      std::cout << falx::ls::to_json(found) << '\n';
    else
      print(found, all, verbose);
    return 0;
  } catch (const std::exception& failure) {
    std::cerr << "falx-ls: " << failure.what() << '\n';
    return 1;
  }
}
